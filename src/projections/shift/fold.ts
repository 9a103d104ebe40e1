import type { Brief } from '../../events/brief.js'
import type { EventType } from '../../events/vocabulary.js'
import { comments } from '../comments/fold.js'
import { evidence } from '../evidence/fold.js'
import { hosts, noPeers } from '../hosts/fold.js'
import { leases } from '../lease/fold.js'
import { packets } from '../lease/packets.js'
import { tasks } from '../lease/tasks.js'
import { changes } from '../merge/fold.js'
import { stacks } from '../merge/stack-fold.js'
import { train } from '../merge/train-fold.js'
import { mind } from '../mind/fold.js'
import { evolveBy, type Projection } from '../projection.js'
import { followUps } from '../review/follow-up.js'
import { lifecycle } from './lifecycle.js'
import { pushes } from './pushes.js'
import type { Shift } from './state.js'

const never = '1970-01-01T00:00:00.000Z'

const noGrant: Brief = {
  dispatched: never,
  reviewAt: never,
  issue: null,
  packet: false,
  heartAck: [],
  expectedEffects: [],
  reviewMinutesActual: null,
  goals: [],
  tasks: [],
  backlog: 'none',
  scoped: { epics: [], tags: [], tiers: [] },
  exclude: { paths: [], epics: [], tags: [] },
  lanes: [],
  reviewMinutes: null,
  maxWorkers: 0,
  maxSessions: 0,
  mergeCap: 0,
  tokenBudget: 0,
  ralAllowance: null,
  shadow: false,
  workerMode: null,
  workerBackend: null,
}

/** Events that never cause a commit to the Mind. */
const bookkeeping = new Set<EventType>([
  'policy.required',
  'tick.started',
  'tick.ended',
  'host.configured',
  'host.seen',
  'brief.read',
  'plan.made',
  'blocker.seen',
  'change.seen',
  'repo.surveyed',
  'heart.read',
  'task.reread',
  'task.seen',
  'packet.polled',
  'ledger.repaired',
  'mind.committed',
  'mind.failed',
  'digest.reserved',
  'digest.posted',
  'digest.failed',
])

const evolveParts = evolveBy(
  hosts,
  lifecycle,
  leases,
  tasks,
  evidence,
  changes,
  train,
  comments,
  stacks,
  pushes,
  packets,
  mind,
  followUps,
)

export const shiftProjection: Projection<Shift> = {
  name: 'shift',
  isAtRest: ({ closed }) => !!closed,
  initial: () => ({
    head: { seq: 0, hash: '0'.repeat(64) },
    at: never,
    news: 0,
    milestone: 0,
    slot: '',
    mind: '',
    briefPath: '',
    brief: noGrant,
    policy: 1,
    requiredPolicy: 1,
    openedAt: null,
    stop: null,
    resumedSeq: 0,
    closing: null,
    closed: null,
    revoked: [],
    hosts: new Map(),
    company: noPeers(),
    sleeps: [],
    tasks: new Map(),
    refusals: new Map(),
    launched: new Set(),
    blockers: new Map(),
    leases: new Map(),
    live: new Set(),
    heart: null,
    merging: new Map(),
    mergesInDoubt: new Map(),
    merges: [],
    builtAfter: new Map(),
    replying: new Set(),
    pushes: new Map(),
    packets: new Map(),
    drafts: new Map(),
    notes: [],
    committed: null,
    commitFailure: null,
    overwrites: [],
    post: { intent: null, url: null, failure: null },
    postFailure: null,
    reviewMinutes: null,
  }),
  evolve(shift, event) {
    shift.head = { seq: event.seq, hash: event.hash }
    shift.at = event.at
    if (!bookkeeping.has(event.type)) shift.news = event.seq
    evolveParts(shift, event)
  },
}
