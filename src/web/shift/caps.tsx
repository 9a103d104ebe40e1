import type { Caps as CapsState, Meter } from '../../projections/shift/counters.js'
import type { Status } from '../../projections/shift/status.js'
import { compact, dollars, dotted, percent } from '../format.js'
import { Panel } from '../parts/panel.js'
import type { ShiftView } from './view.js'

type CapName = keyof CapsState

const names: Record<CapName, string> = {
  workers: 'Workers',
  sessions: 'Sessions',
  merges: 'Unattended merges',
  tokens: 'Tokens',
  costUsd: 'Cost',
  packets: 'Cluster jobs',
  cpuHours: 'CPU-hours',
}

function Cap({ cap, used, limit }: Meter & { cap: CapName }) {
  const figure = cap === 'costUsd' ? dollars : compact
  const tone = limit === null || used < limit ? 'busy' : used > limit ? 'bad' : 'yours'
  return (
    <div class={`cap ${tone}`}>
      <dt>{names[cap]}</dt>
      <dd>
        <b>{figure(used)}</b> {limit === null ? 'no limit' : `of ${figure(limit)}`}
        <span class="meter" aria-hidden="true">
          <span style={{ width: percent(limit ? used / limit : 0) }} />
        </span>
      </dd>
    </div>
  )
}

/** Tokens and cost are left out where they are neither measured nor capped. */
export function Meters({ status: { caps, counters }, only }: { status: Status; only: CapName[] }) {
  const isKnown = (cap: CapName) =>
    (cap !== 'tokens' && cap !== 'costUsd') || (counters[cap] ?? caps[cap].limit) !== null
  return (
    <dl class="caps">
      {only.filter(isKnown).map((cap) => (
        <Cap key={cap} cap={cap} {...caps[cap]} />
      ))}
    </dl>
  )
}

export function Caps({ shiftView: { status, shift } }: { shiftView: ShiftView }) {
  const { caps, counters } = status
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
      <Meters status={status} only={['workers', 'sessions', 'merges', 'tokens', 'costUsd', ...cluster]} />
    </Panel>
  )
}
