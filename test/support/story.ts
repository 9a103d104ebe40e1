// Builds a shift's events by hand, for tests of the pure layers. Each builder returns a list of new events.

import { eventSchemas } from '../../src/events/vocabulary.js'
import { fold } from '../../src/projections/projection.js'
import { shiftProjection } from '../../src/projections/shift/fold.js'
import { nextSteps } from '../../src/rules/shift/next-steps.js'
import { pendingWork } from '../../src/rules/shift/pending-work.js'

export const start = Date.parse('2026-11-04T08:30:00Z')
export const iso = (ms) => new Date(ms).toISOString()
export const host = 'laptop'
export const holder = (pid = 1) => ({ host, pid, start: '1', boot: 'b' })
export const timing = { grace: 120_000, timeout: 5_400_000, stall: 1_200_000, late: 2_700_000, kill: 10_000 }
export const agent = { name: 'worker', kind: 'command', model: null }
export const event = (type, data = {}) => ({ type, data })

export const briefOf = (fields = {}) => ({
  ...shiftProjection.initial().brief,
  dispatched: iso(start),
  reviewAt: iso(start + 3 * 3_600_000),
  lanes: ['any'],
  maxWorkers: 2,
  maxSessions: 6,
  tokenBudget: null,
  ...fields,
})

export const taskOf = (id, fields = {}) => ({
  id,
  path: `draft/${id}.md`,
  title: `Task ${id}`,
  type: null,
  target: null,
  repos: ['app'],
  themes: [],
  epic: null,
  phase: null,
  priority: 'normal',
  status: null,
  autonomy: null,
  unattended: 'ready',
  blockedBy: [],
  tier: 'glance',
  witness: '`true`',
  reviewMinutes: 3,
  lane: 'any',
  text: `# Task ${id}\n`,
  ...fields,
})

export const entryOf = (id, fields = {}) => ({
  id,
  path: `draft/${id}.md`,
  source: 'named',
  eligible: true,
  code: 'named',
  reason: 'named in the brief',
  minutes: 3,
  ...fields,
})

/** An open shift whose named tasks are all eligible, with the tick `t` holding the lock. */
export const opened = (fields = {}, settings = {}) => [
  event('shift.opened', { slot: 'slot', mind: 'mind', briefPath: 'batches/slot.md', brief: briefOf(fields) }),
  event('tick.started', { tick: 't', holder: holder() }),
  event('host.configured', { host, lanes: ['any', 'local-dev'], timing, heart: false, fingerprint: 'f', ...settings }),
  event('plan.made', { host, entries: (fields.tasks ?? []).map((id) => entryOf(id)), unlisted: 0 }),
]

/** The same, under the policy that asks for evidence. */
export const openedForEvidence = (fields, settings) => {
  const [first, ...rest] = opened(fields, settings)
  return [event(first.type, { ...first.data, policy: 2 }), ...rest]
}

export const recorded = (task, fields = {}) => {
  const document = taskOf(task, fields)
  return [
    event('task.recorded', { task, document, repos: document.repos, source: 'named', reason: 'named in the brief' }),
  ]
}

export const granted = (task, lease, fields = {}) => [
  event('lease.granted', {
    task,
    lease,
    role: 'work',
    cause: 'first',
    host,
    tick: 't',
    agent,
    reservedTokens: 0,
    heads: [],
    remark: null,
    ...fields,
  }),
]

export const spawned = (task, lease) => [
  event('lease.accepted', { task, lease, supervisor: holder(2) }),
  event('worker.spawned', {
    task,
    lease,
    process: holder(3),
    folder: `/worktrees/${task}`,
    checkouts: [{ repo: 'app', path: `/worktrees/${task}/app`, branch: `shiftledger/${task}`, start: 'base' }],
  }),
]

export const said = (task, lease, line, offset = 0) => [
  event('worker.reported', { task, lease, line, offset, end: offset + 10 }),
]

export const exitOf = (fields = {}) => ({
  code: 0,
  signal: null,
  ending: null,
  trouble: null,
  denials: [],
  output: '',
  ...fields,
})
export const exited = (task, lease, fields = {}) => [event('worker.exited', { task, lease, ...exitOf(fields) })]

export const reaped = (task, lease, outcome, fields = {}) => [
  event('lease.reaped', { task, lease, outcome, reason: outcome, verdict: null, ...fields }),
]

/** Recorded, leased and spawned, under the lease `TASK1`. */
export const working = (task, fields = {}) => [
  ...recorded(task, fields),
  ...granted(task, `${task}1`),
  ...spawned(task, `${task}1`),
]

export const finished = (task, fields = {}) => [
  ...working(task, fields),
  ...said(task, `${task}1`, { kind: 'done' }),
  ...exited(task, `${task}1`),
  ...reaped(task, `${task}1`, 'released'),
]

export const seen = (task, fields = {}) => [
  event('change.seen', {
    task,
    repo: 'app',
    state: 'open',
    head: `${task}-head`,
    behind: false,
    conflicts: [],
    checks: 'green',
    detail: '',
    labels: [],
    mindFiles: [],
    merge: null,
    ...fields,
  }),
]

/** Sealed and pushed at the commit `TASK-head`. */
export const published = (task, fields = {}) => {
  const head = `${task}-head`
  const size = { files: 1, insertions: 2, deletions: 1 }
  const change = { repo: 'app', branch: `shiftledger/${task}`, base: 'main', from: 'base', head, ...size }
  return [
    event('work.sealed', {
      task,
      heads: [{ repo: 'app', head }],
      changes: [{ ...change, checkedBy: 'forge', ...fields }],
    }),
    {
      ...event('branch.pushed', { task, repo: 'app', head, remote: 'origin', pullRequest: null }),
      // Its checks have had their time to settle.
      at: start - timing.grace,
    },
  ]
}

/** A lease for a witness, a check, the controls, the hunks or the review, granted and spawned. */
export const gathering = (
  task,
  kind,
  { head = `${task}-head`, lease = `${task}-${kind}`, cause = 'close-out' } = {},
) => [
  ...granted(task, lease, {
    ...(['witness', 'check'].includes(kind) ? { role: kind } : { role: 'check', gathers: kind }),
    cause,
    agent: kind === 'review' ? agent : null,
    heads: [{ repo: 'app', head }],
  }),
  ...spawned(task, lease),
]

/** A plain witness or check, or a review, from its grant to its verdict, under the lease `TASK-ROLE`. */
export const judged = (task, role, passed = true, head = `${task}-head`, { lease = `${task}-${role}`, tests } = {}) => [
  ...gathering(task, role, { head, lease }),
  ...exited(task, lease, { code: passed ? 0 : 1, ...(tests && { tests }) }),
  ...reaped(task, lease, 'released', {
    reason: `its ${role} ${passed ? 'passed' : 'failed'}`,
    verdict: { passed, output: passed ? 'ok' : 'not ok' },
  }),
]

/** A change of one file of code, in a repo with a `check`. */
export const inspected = (task, fields = {}) => [
  event('change.inspected', {
    task,
    repo: 'app',
    head: `${task}-head`,
    from: 'base',
    guarded: [],
    oldTests: [],
    weakened: [],
    newTests: 0,
    codeFiles: 1,
    controls: ['old-code'],
    hasCheck: true,
    ...fields,
  }),
]

/** The candidate `TASK-candidate`, on the base. */
export const built = (task, fields = {}) => [
  event('candidate.built', {
    task,
    repo: 'app',
    head: `${task}-head`,
    commit: `${task}-candidate`,
    onto: 'base',
    after: null,
    conflicts: [],
    ...fields,
  }),
]

export const found = (task, lease, kind, passed, fields = {}) => [
  event('evidence.found', { task, lease, kind, passed, output: passed ? 'ok' : 'not ok', ...fields }),
]

/** The controls, from their grant to their reap. `results` says of each kind whether its commands passed. */
export const controlled = (task, results = { 'old-code': false }, { head, lease = `${task}-controls`, tests } = {}) => [
  ...gathering(task, 'controls', { head, lease }),
  ...Object.entries(results).flatMap(([kind, passed]) => found(task, lease, kind, passed, tests && { tests })),
  ...exited(task, lease),
  ...reaped(task, lease, 'released'),
]

export const ran = (passed, failed = 0, skipped = 0) => ({ tests: { passed, failed, skipped } })

/** Finished, published, witnessed and green: nothing about the task itself keeps it from merging. */
export const mergeable = (task, fields = {}) => [
  ...finished(task, fields),
  ...published(task),
  ...seen(task),
  ...judged(task, 'witness'),
  ...seen(task),
]

export const reserved = (task) => [
  event('merge.reserved', {
    task,
    repo: 'app',
    head: `${task}-head`,
    tick: 't',
    holder: holder(),
    witness: `${task}-witness`,
    heart: null,
  }),
]

export const landed = (task, by = 'watcher') => [
  event('merge.landed', { task, repo: 'app', head: `${task}-head`, commit: `${task}-merge`, by }),
]

/** The events with envelopes, all at the shift's start unless one has its own `at`. They are not chained. */
export const eventsOf = (...parts) =>
  parts.flat().map(({ type, data, at = start }, index) => ({
    v: 1,
    seq: index + 1,
    id: `id${index + 1}`,
    at: iso(at),
    type,
    actor: `watcher@${host}`,
    data: eventSchemas[type].parse(data),
    hash: `hash${index + 1}`,
  }))

export const given = (...parts) => fold(shiftProjection, eventsOf(...parts))

export const hasPendingWork = (shift) => pendingWork(shift).length > 0
export const hasSteps = (shift, host, now) => nextSteps(shift, { host }, now).steps.length > 0
