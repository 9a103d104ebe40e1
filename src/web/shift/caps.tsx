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

function Cap({ name, used, limit, isUnknown }: Meter & { name: string; isUnknown: boolean }) {
  const tone = limit === null || used < limit ? 'busy' : used > limit ? 'bad' : 'yours'
  return (
    <div class={`cap ${tone}`}>
      <dt>{name}</dt>
      <dd>
        <b>{isUnknown ? '–' : compact(used)}</b> {limit === null ? 'no limit' : `of ${compact(limit)}`}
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
  const cluster = shift.brief.ralAllowance ? (['packets', 'cpuHours'] as const) : []
  const reserved = caps.tokens.used - (counters.tokens ?? 0)
  const remarks = [
    reserved > 0 && `${compact(reserved)} of the tokens are reserved`,
    counters.tokens === null && counters.sessions > 0 && 'no tokens were measured',
    counters.costUsd !== null && `${dollars(counters.costUsd)} spent`,
  ]
  return (
    <Panel title="Caps" aside={dotted(remarks)}>
      <dl class="caps">
        {[...shown, ...cluster].map((cap) => (
          <Cap
            key={cap}
            name={names[cap]}
            {...caps[cap]}
            isUnknown={cap === 'tokens' && counters.tokens === null && reserved === 0}
          />
        ))}
      </dl>
    </Panel>
  )
}
