import { chainNews } from '../../projections/attention/desk-signals.js'
import { type Signal, signalsOf } from '../../projections/attention/signal.js'
import { deskOf } from '../../projections/attention/state.js'
import { decideBriefing } from '../../rules/attention/briefing.js'
import { actorOf, type World } from '../world.js'
import { attentionOf, deskNow, sceneAt } from './desk.js'
import { ownSignals } from './own-signals.js'
import { pilesOf } from './piles.js'

export interface BriefingRequest {
  root: string
  config: string | null
  force: boolean
  /** Whether the commands in its configuration may be run. */
  trusted: boolean
}

export interface Briefing {
  mind: string
  shown: boolean
  /** All that waits, shown or not. */
  signals: Signal[]
}

/** Looks at what waits in a Mind, and claims a briefing of it if one is due. Of two at once, one is shown. */
export async function claimBriefing(
  world: World,
  { root, config, force, trusted }: BriefingRequest,
): Promise<Briefing> {
  const scene = await sceneAt(world, root, config)
  const { mind, settings, configStamp } = scene
  const desk = await deskNow(world, mind)
  const [piles, own] = await Promise.all([pilesOf(scene, desk, configStamp), ownSignals(scene, trusted)])
  // That threshold counts the times that one idea came up, and has been applied.
  const thresholds = { ...settings.thresholds, promote: Math.min(settings.thresholds.promote, 1) }
  const standing = [...signalsOf(piles, thresholds), ...own]
  const cooldown = settings.cooldowns.briefing
  let signals: Signal[] = []
  const events = await attentionOf(world).transact(actorOf(world, 'person'), (attention, now) => {
    const latest = deskOf(attention, root)
    signals = [...standing, ...chainNews(latest)]
    return decideBriefing(latest, { mind: root, signals, cooldown, force }, now)
  })
  const shown = events.some(({ type }) => type === 'briefing.shown')
  return { mind: root, shown, signals }
}
