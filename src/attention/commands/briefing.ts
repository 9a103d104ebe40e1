import { actorOf, type Ports } from '../../commands/ports.js'
import type { Config } from '../../documents/config.js'
import { Failure, messageOf } from '../../failure.js'
import { limits } from '../../limits.js'
import { oneLine } from '../../text/printable.js'
import { chainNews } from '../projections/pending-groups.js'
import { markOf, quote, type Signal, signalsOf } from '../projections/signal.js'
import { inboxOf } from '../projections/state.js'
import { decideBriefing } from '../rules/cooldowns.js'
import { attentionOf, inboxNow, type MindContext, mindContextAt } from './context.js'
import { pendingGroupsOf } from './pending-groups.js'

type OwnSignal = Config['attention']['signals'][number]

/** As `grep` does, a command may exit with 1 to say that it found nothing. */
async function look({ ports, mind }: MindContext, { glob, command }: OwnSignal): Promise<string[]> {
  if (!command) return ports.files.glob(mind.root, glob ?? '')
  const options = {
    cwd: mind.root,
    env: { SHIFTLEDGER_AUTOMATION: 'attention' },
    timeout: limits.signalMs,
    group: true,
  }
  const { exitCode, stdout, stderr, error } = await ports.exec(command, options)
  const foundNothing = exitCode === 1 && stderr === '' && /^0?$/.test(stdout.trim())
  if (error !== undefined && !foundNothing) throw new Failure('signal-failed', ports.mask(error))
  return stdout.split('\n').flatMap((line) => line.trim() || [])
}

function signalFrom({ name, threshold, action, glob }: OwnSignal, found: string[]): Signal[] {
  const count = !glob && /^\d{1,15}$/.test(found.join('\n')) ? Number(found[0]) : found.length
  if (count < threshold) return []
  const headline = oneLine(`${name}: ${count}${glob && !action ? `, in ${glob}` : ''}`)
  return [{ name: `own:${name}`, count, mark: markOf(found), headline, command: action ?? null, items: [] }]
}

/** One that fails is itself a signal, and keeps no other from showing. */
function failedSignal({ name }: OwnSignal, reason: string): Signal[] {
  const items = [{ text: quote(reason), command: null }]
  const headline = oneLine(`Your signal ${name} failed`)
  const failure = `${headline}: ${reason}`
  return [{ name: `own:${name}`, count: 1, mark: 'failed', headline, command: null, items, failure }]
}

/** The signals that the person has configured. `trusted` is false for a Mind whose commands may not be run. */
export async function ownSignals(mindContext: MindContext, trusted: boolean): Promise<Signal[]> {
  const looks = mindContext.settings.signals
    .filter(({ threshold }) => threshold > 0)
    .map((signal) =>
      signal.command && !trusted
        ? failedSignal(signal, 'a hook runs commands only for a registered Mind; run shiftledger init there')
        : look(mindContext, signal).then(
            (found) => signalFrom(signal, found),
            (error) => failedSignal(signal, messageOf(error)),
          ),
    )
  return (await Promise.all(looks)).flat()
}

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
  ports: Ports,
  { root, config, force, trusted }: BriefingRequest,
): Promise<Briefing> {
  const mindContext = await mindContextAt(ports, root, config)
  const { mind, settings, configStamp } = mindContext
  const inboxState = await inboxNow(ports, mind)
  const [groups, own] = await Promise.all([
    pendingGroupsOf(mindContext, inboxState, configStamp),
    ownSignals(mindContext, trusted),
  ])
  // That threshold counts the times that one idea came up, and has been applied.
  const thresholds = { ...settings.thresholds, promote: Math.min(settings.thresholds.promote, 1) }
  const standing = [...signalsOf(groups, thresholds), ...own]
  const cooldown = settings.cooldowns.briefing
  let signals: Signal[] = []
  const events = await attentionOf(ports).transact(actorOf(ports, 'person'), (attention, now) => {
    const latest = inboxOf(attention, root)
    signals = [...standing, ...chainNews(latest)]
    return decideBriefing(latest, { mind: root, signals, cooldown, force }, now)
  })
  const shown = events.some(({ type }) => type === 'briefing.shown')
  return { mind: root, shown, signals }
}
