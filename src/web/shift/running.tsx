import { second } from '../../limits.js'
import { isBaseCheck } from '../../projections/evidence/base.js'
import { runningLeases } from '../../projections/shift/lookups.js'
import { tokensOf } from '../../projections/shift/spending.js'
import type { Lease } from '../../projections/shift/state.js'
import { routes } from '../../server/routes.js'
import { printable } from '../../text/printable.js'
import { isFrame } from '../../text/stack-trace.js'
import { call } from '../data/api.js'
import { useReply } from '../data/use-reply.js'
import { compact, dotted, duration } from '../format.js'
import { Empty, Panel } from '../parts/panel.js'
import { Words } from '../parts/text.js'
import { useSome } from '../parts/use-some.js'
import { momentOf, type ShiftView, taskHref } from './view.js'

export const outputEveryMs = 3 * second
const outputLines = 3

export function leaseFacts(lease: Lease, now: number): string {
  const tokens = tokensOf(lease)
  const last = lease.end ?? lease.exit
  const ended = last ? Date.parse(last.at) : now
  return dotted([
    lease.gathers ?? lease.role,
    lease.agent?.model ?? (lease.agent?.name !== 'worker' && lease.agent?.name),
    duration(ended - Date.parse(lease.granted.at)),
    tokens !== null && `${compact(tokens)} tokens`,
  ])
}

function LatestOutput({ slot, lease }: { slot: string; lease: string }) {
  const { value, error } = useReply(() => call(routes.output, { slot, lease }), [slot, lease], outputEveryMs)
  const lines = printable(value?.output ?? '')
    .trimEnd()
    .split('\n')
    .filter((line) => line.trim() && !isFrame(line))
  if (error) return <p class="faint">Its output cannot be shown: {error.message}</p>
  return value?.output ? <pre class="tail">{lines.slice(-outputLines).join('\n')}</pre> : null
}

function Worker({ shiftView, lease }: { shiftView: ShiftView; lease: Lease }) {
  const { slot, shift, isPast } = shiftView
  const note = lease.role === 'work' && shift.tasks.get(lease.task)?.notes.at(-1)
  return (
    <li class="worker">
      <div class="line">
        {isBaseCheck(lease) ? (
          <span>{lease.heads[0]?.repo}</span>
        ) : (
          <a href={taskHref(shiftView, lease.task)}>{lease.task}</a>
        )}
        <span class="soft">{leaseFacts(lease, momentOf(shiftView))}</span>
      </div>
      {note && (
        <p class="brief">
          <Words text={note} />
        </p>
      )}
      {!isPast && <LatestOutput slot={slot} lease={lease.lease} />}
    </li>
  )
}

export function Running({ shiftView }: { shiftView: ShiftView }) {
  const running = runningLeases(shiftView.shift)
  const [leases, more] = useSome(running, 6)
  return (
    <Panel title="Running" count={running.length}>
      {leases.length === 0 && <Empty>No worker is running.</Empty>}
      <ul class="rows">
        {leases.map((lease) => (
          <Worker key={lease.lease} shiftView={shiftView} lease={lease} />
        ))}
      </ul>
      {more}
    </Panel>
  )
}
