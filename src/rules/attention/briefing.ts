import type { NewEvent } from '../../events/vocabulary.js'
import type { Signal } from '../../projections/attention/signal.js'
import type { Desk } from '../../projections/attention/state.js'
import { since } from '../time.js'

interface Occasion {
  mind: string
  signals: Signal[]
  cooldown: number
  force: boolean
}

/** Whether the signals differ from those last shown. What is told only once is no news by its absence. */
function hasChanged({ shown }: Desk, signals: Signal[]): boolean {
  const standing = signals.filter(({ once }) => !once)
  if (!shown || standing.length < signals.length) return true
  return standing.length !== shown.marks.size || standing.some(({ name, mark }) => shown.marks.get(name) !== mark)
}

/** Claims a briefing if it is due. Otherwise it notes only the shown signals that have cleared, each once. */
export function decideBriefing(desk: Desk, { mind, signals, cooldown, force }: Occasion, now: number): NewEvent[] {
  const isRested = !desk.shown || since(desk.shown.at, now) >= cooldown
  if (signals.length > 0 && (force || (isRested && hasChanged(desk, signals)))) {
    return [{ type: 'briefing.shown', data: { mind, signals: signals.filter(({ once }) => !once) } }]
  }
  const cleared = [...(desk.shown?.marks ?? [])]
    .filter(([name, mark]) => mark !== null && !signals.some((signal) => signal.name === name))
    .map(([name]) => name)
  return cleared.length > 0 ? [{ type: 'briefing.cleared', data: { mind, signals: cleared } }] : []
}
