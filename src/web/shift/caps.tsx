import type { Caps as CapsState, Meter } from '../../projections/shift/counters.js'
import { compact, dollars, dotted, percent } from '../format.js'
import { Panel } from '../parts/panel.js'
import type { ShiftView } from './view.js'

const names: Record<keyof CapsState, string> = {
  workers: 'Workers',
  sessions: 'Sessions',
  merges: 'Unattended merges',
  tokens: 'Tokens',
  costUsd: 'Cost',
  packets: 'Packets',
  cpuHours: 'CPU-hours',
}

function Cap({ cap, used, limit, isUnknown }: Meter & { cap: keyof CapsState; isUnknown: boolean }) {
  const figure = cap === 'costUsd' ? dollars : compact
  const tone = limit === null || used < limit ? 'busy' : used > limit ? 'bad' : 'yours'
  return (
    <div class={`cap ${tone}`}>
      <dt>{names[cap]}</dt>
      <dd>
        <b>{isUnknown ? '–' : figure(used)}</b> {limit === null ? 'no limit' : `of ${figure(limit)}`}
        <span class="meter" aria-hidden="true">
          <span style={{ width: percent(limit ? used / limit : 0) }} />
        </span>
      </dd>
    </div>
  )
}

export function Caps({ shiftView: { status, shift } }: { shiftView: ShiftView }) {
  const { caps, counters } = status
  const shown = ['workers', 'sessions', 'merges', 'tokens'] as const
  const cost = (counters.costUsd ?? caps.costUsd.limit) === null ? [] : (['costUsd'] as const)
  const cluster = shift.brief.ralAllowance ? (['packets', 'cpuHours'] as const) : []
  const reserved = caps.tokens.used - (counters.tokens ?? 0)
  const reservedUsd = caps.costUsd.used - (counters.costUsd ?? 0)
  const remarks = [
    reserved > 0 && `${compact(reserved)} of the tokens are reserved`,
    counters.tokens === null && counters.sessions > 0 && 'no tokens were measured',
    reservedUsd > 0 && `${dollars(reservedUsd)} of the cost is reserved`,
  ]
  return (
    <Panel title="Caps" aside={dotted(remarks)}>
      <dl class="caps">
        {[...shown, ...cost, ...cluster].map((cap) => (
          <Cap
            key={cap}
            cap={cap}
            {...caps[cap]}
            isUnknown={cap === 'tokens' && counters.tokens === null && reserved === 0}
          />
        ))}
      </dl>
    </Panel>
  )
}
