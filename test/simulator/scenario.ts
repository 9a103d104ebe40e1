// What one seed stands for. It is plain data, so fast-check can shrink it: the first choice of each kind is the mildest.
import fc from 'fast-check'
import { courses, manners } from './evidence.js'
import { faults } from './faults.js'
import { behaviours, verdicts } from './workers.js'

const oneOf = fc.constantFrom
const upTo = (max) => fc.integer({ min: 0, max })
const rarely = oneOf(false, false, false, true)
const record = (fields) => fc.record(fields, { noNullPrototype: true })

/** Calls around which a fault does most harm, each with how many times a shift tends to make it. */
const points = {
  '': 1500,
  'log.sync': 60,
  'log.append tick.started': 6,
  'log.append lease.granted': 5,
  'log.append worker.spawned': 5,
  'log.append worker.reported': 5,
  'log.append worker.exited': 5,
  'log.append lease.reaped': 5,
  'log.append merge.reserved': 1,
  'log.append push.reserved': 1,
  'log.append packet.reserved': 1,
  'log.append shift.closing': 1,
  'log.append shift.closed': 1,
  'processes.detach': 5,
  'processes.startGated': 5,
  'worktrees.seal': 2,
  'worktrees.inspect': 2,
  'log.append evidence.found': 2,
  'forge.publish': 2,
  'forge.look': 6,
  'forge.update': 1,
  'forge.merge': 1,
  'forge.withdraw': 1,
  'forge.reply': 1,
  'log.append reply.reserved': 1,
  'log.append merge.queued': 1,
  'mind.push': 4,
  'tracker.comment': 1,
  notify: 1,
  'cluster.submit': 1,
}

const commonFaults = [
  'crash',
  'crash',
  'pause',
  'lost reply',
  'failed call',
  'concurrent tick',
  'STOP file',
  'retry',
  'recheck',
  'review comment',
]

/** It strikes the process that makes the `nth` call at `point` ('' is any), `later` calls on. */
const fault = record({
  kind: oneOf(...Object.keys(faults), ...commonFaults, ...commonFaults),
  point: oneOf('', '', '', ...Object.keys(points), 'log.append merge.reserved', 'forge.merge'),
  nth: upTo(9999),
  later: oneOf(0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 8, 12),
  /** How long, how far or which one, as the kind has it. */
  size: upTo(11),
  /** The process waits there a moment, so that the fault has its whole effect first. */
  lingers: fc.boolean(),
})
  .map((it) => (it.kind === 'power cut after a slow sync' ? { ...it, point: 'log.sync', later: 0 } : it))
  .map((it) => ({ ...it, nth: it.nth % points[it.point] }))

const someCourses = fc.array(oneOf('answer', 'answer', 'answer', ...courses), { maxLength: 2 })
const commonBehaviours = ['finishes', 'finishes', 'finishes', 'crashes', 'changes nothing', ...Object.keys(manners)]

const task = record({
  type: oneOf('bug', 'feature', 'refactor'),
  repos: oneOf(['app'], ['app'], ['app'], ['lib'], ['lib'], ['lib'], ['app', 'lib'], []),
  tier: oneOf('glance', 'glance', 'glance', 'glance', 'notify', 'notify', 'judge'),
  witness: oneOf('command', 'agent'),
  sharesFile: rarely,
  isBlocked: rarely,
  isPicked: rarely,
  attempts: fc.array(oneOf(...commonBehaviours, ...Object.keys(behaviours)), { maxLength: 2 }),
  // One failure alone is a flaky run. It takes two to call for a repair.
  verdicts: fc
    .array(oneOf('pass', 'pass', 'pass', 'pass', ['fail', 'fail'], ...verdicts), { maxLength: 2 })
    .map((it) => it.flat()),
  controls: someCourses,
  hunks: someCourses,
  review: someCourses,
})

const brief = record({
  window: oneOf('long', 'long', 'long', 'short'),
  maxWorkers: oneOf(2, 1, 3),
  maxSessions: oneOf(8, 8, 5, 3, 2),
  mergeCap: oneOf(1, 1, 1, 2, 2, 3, 0),
  tokenBudget: oneOf(null, null, null, null, 3000, 1000),
  costBudget: oneOf(null, null, null, null, 3, 0.9),
  packets: oneOf(0, 1, 2),
  issue: fc.boolean(),
  stack: fc.boolean(),
})

export const shapes = {
  brief,
  tasks: fc.array(task, { minLength: 1, maxLength: 3 }),
  watcher: oneOf('run', 'run', 'timer', 'both'),
  heart: fc.boolean(),
  reviewer: rarely,
  mergeQueue: rarely,
  queueTakes: oneOf(1500, 20_000, 25 * 60_000),
  dice: fc.noShrink(fc.integer()),
  redBase: rarely,
}

export const scenarios = record({ ...shapes, faults: fc.array(fault, { maxLength: 12, size: 'max' }) })

/** Looking for held state slows a shift, so only some seeds do. */
export const settingsOf = (seed) => ({ watchesState: seed % 5 === 0 })

export const scenarioOf = (seed) => ({
  ...fc.sample(scenarios, { seed, numRuns: 1, unbiased: true })[0],
  ...settingsOf(seed),
})
