import { createLogUpdate } from 'log-update'
import type { ShiftContext } from '../../commands/shift/context.js'
import type { RunOptions } from '../../commands/shift/run.js'
import { type EventType, isKnown, type StoredEvent } from '../../events/vocabulary.js'
import { describeEvent } from '../../projections/explain/describe.js'
import { statusOf } from '../../projections/shift/status.js'
import { oneLine } from '../../text/printable.js'
import { localTimes } from './local-time.js'
import { statusView } from './status.js'

const routine = new Set<EventType>([
  'policy.required',
  'tick.started',
  'tick.ended',
  'plan.made',
  'host.configured',
  'host.seen',
  'task.recorded',
  'task.reread',
  'lease.accepted',
  'worker.spawned',
  'worker.metered',
  'worker.exited',
  'change.seen',
  'repo.surveyed',
  'candidate.built',
  'change.inspected',
  'worktree.removed',
  'packet.polled',
  'merge.reserved',
  'mind.committed',
  'shift.closing',
])

/** A step that the line before or after it already tells is left to `log`. */
function isWorthALine(event: StoredEvent): boolean {
  if (!isKnown(event)) return true
  switch (event.type) {
    case 'worker.reported':
      return !['proof', 'usage', 'witness'].includes(event.data.line.kind)
    case 'lease.granted':
      return event.data.agent !== null
    case 'lease.reaped':
      return event.data.verdict !== null || !['released', 'parked'].includes(event.data.outcome)
    case 'pull.described':
      return event.data.failure !== null
    case 'branch.pushed':
      return event.data.remote !== null
    case 'lease.refused':
      return event.data.code !== 'max-workers'
    case 'merge.refused':
      return !event.data.waiting
    default:
      return !routine.has(event.type)
  }
}

/** A terminal has the person's own time, and a log UTC. */
function lineOf(event: StoredEvent): string {
  if (!process.stderr.isTTY) return `${event.at.slice(11, 19)}Z  ${describeEvent(event)}`
  return `${new Date(event.at).toTimeString().slice(0, 8)}  ${localTimes(describeEvent(event))}`
}

/** `run`'s view, on standard error: a line for each event that matters and, in a terminal, the live status below. */
export function progressView(after: number): { onProgress: NonNullable<RunOptions['onProgress']>; end(): void } {
  const { stderr } = process
  const live = stderr.isTTY ? createLogUpdate(stderr, { showCursor: true }) : undefined
  let [shown, waitingFor] = [after, '']
  const say = (line: string): void => {
    live?.clear()
    stderr.write(`${line}\n`)
  }
  async function show({ journal }: ShiftContext): Promise<void> {
    const shift = await journal.state()
    if (shift.head.seq <= shown) return
    for await (const event of journal.log.read({ after: shown })) {
      if (isWorthALine(event)) say(lineOf(event))
      shown = event.seq
    }
    live?.(`\n${statusView(statusOf(shift), stderr.columns)}`)
  }
  return {
    async onProgress({ refusal }, context) {
      if (context) return show(context)
      const isWaiting = refusal?.code === 'not-yet' || (waitingFor !== '' && refusal?.code === 'bad-brief')
      if (isWaiting && refusal.reason !== waitingFor) say(`Waiting: ${oneLine(refusal.reason)}.`)
      waitingFor = refusal?.reason ?? ''
    },
    end: () => live?.clear(),
  }
}
