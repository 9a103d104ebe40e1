import type { Gathers } from '../../events/evidence.js'
import type { Role } from '../../events/lease.js'
import type { LedgerEvent } from '../../events/vocabulary.js'
import { evolveBy, type Projection } from '../projection.js'
import { stampOf } from './lookups.js'
import type { Stamp } from './state.js'

/** One lease, from its grant to its end. */
export interface Span {
  role: Role
  gathers?: Gathers
  from: Stamp
  to: Stamp | null
  failed: boolean
}

export interface Mark extends Stamp {
  kind: 'death' | 'question' | 'merge' | 'revert' | 'push' | 'stop' | 'resume' | 'close'
}

export interface Lane {
  /** By lease. */
  spans: Map<string, Span>
  marks: Mark[]
}

/** When things happened in a shift, which its state does not keep. */
export interface Timeline {
  /** By task, in the order of their first leases. */
  lanes: Map<string, Lane>
  /** What concerns the whole shift. */
  marks: Mark[]
  /** The running total, at each change. */
  tokens: { at: string; total: number }[]
  /** By lease: an agent's meter gives its total so far, which replaces the last. */
  metered: Map<string, number>
}

function laneOf({ lanes }: Timeline, task: string): Lane {
  const lane: Lane = lanes.get(task) ?? { spans: new Map(), marks: [] }
  lanes.set(task, lane)
  return lane
}

function markTask(timeline: Timeline, event: Stamp & { data: { task: string } }, kind: Mark['kind']): void {
  laneOf(timeline, event.data.task).marks.push({ kind, ...stampOf(event) })
}

function markShift(kind: Mark['kind']): (timeline: Timeline, event: Stamp) => void {
  return ({ marks }, event) => marks.push({ kind, ...stampOf(event) })
}

function spend({ tokens }: Timeline, at: string, more: number): void {
  if (more !== 0) tokens.push({ at, total: (tokens.at(-1)?.total ?? 0) + more })
}

function endSpan(timeline: Timeline, event: LedgerEvent<'lease.reaped'>): void {
  const { task, lease, outcome, verdict } = event.data
  const span = timeline.lanes.get(task)?.spans.get(lease)
  if (!span) return
  const died = outcome === 'dead' || outcome === 'runaway'
  span.to = stampOf(event)
  span.failed = died || outcome === 'refused' || verdict?.passed === false
  if (died) markTask(timeline, event, 'death')
  if (outcome === 'parked') markTask(timeline, event, 'question')
}

export const timelineProjection: Projection<Timeline> = {
  name: 'timeline',
  initial: () => ({ lanes: new Map(), marks: [], tokens: [], metered: new Map() }),
  evolve: evolveBy<Timeline>({
    'lease.granted'(timeline, event) {
      const { task, lease, role, gathers } = event.data
      if (gathers === 'base') return
      laneOf(timeline, task).spans.set(lease, { role, gathers, from: stampOf(event), to: null, failed: false })
    },
    'lease.reaped': endSpan,
    'worker.reported'(timeline, { data: { line }, at }) {
      if (line.kind === 'usage') spend(timeline, at, line.tokens)
    },
    'worker.metered'(timeline, { data: { lease, tokens }, at }) {
      spend(timeline, at, (tokens ?? 0) - (timeline.metered.get(lease) ?? 0))
      timeline.metered.set(lease, tokens ?? 0)
    },
    'merge.landed': (timeline, event) => markTask(timeline, event, 'merge'),
    'merge.reverted': (timeline, event) => markTask(timeline, event, 'revert'),
    'push.sent': markShift('push'),
    'shift.stopped': markShift('stop'),
    'shift.resumed': markShift('resume'),
    'shift.closed': markShift('close'),
  }),
}
