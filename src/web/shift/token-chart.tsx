import { compact, percent } from '../format.js'
import type { Scale } from './scale.js'
import type { ShiftView } from './view.js'

/** About one for every few pixels, however many readings there are. */
const mostPoints = 300

export function TokenChart({ shiftView, scale }: { shiftView: ShiftView; scale: Scale }) {
  const { tokens } = shiftView.history.timeline
  const budget = shiftView.shift.brief.tokenBudget
  const total = tokens.at(-1)?.total ?? 0
  const top = Math.max(total, budget ?? 0, 1)
  const count = Math.min(tokens.length, mostPoints)
  const line = Array.from({ length: count }, (_, index) => tokens[Math.ceil(((index + 1) * tokens.length) / count) - 1])
    .flatMap((point) => (point ? `H${scale.place(point.at) * 100}V${100 - (point.total / top) * 100}` : []))
    .join('')
  const spent = shiftView.status.counters.tokens
  return (
    <li class="lane tokens">
      <div class="name">
        <span>Tokens</span>
        <span class="soft">{spent === null ? 'not measured' : compact(spent)}</span>
      </div>
      <div class="track">
        <svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label={`${total} tokens in all`}>
          <path class="area" d={`M0 100${line}H100V100Z`} />
          <path class="edge" d={`M0 100${line}H100`} />
        </svg>
        {budget !== null && (
          <span class="budget" style={{ top: percent(1 - budget / top) }}>
            budget {compact(budget)}
          </span>
        )}
      </div>
    </li>
  )
}
