// What one seed stands for, as plain data.
import { diceOf } from './dice.js'
import { courses, manners } from './evidence.js'
import { faults, hostFaults } from './faults.js'
import { choices } from './morning.js'
import { plainScenario } from './plain.js'
import { behaviours, verdicts } from './workers.js'

/** Calls around which a fault does most harm, each with how many times a shift of three tasks tends to make it. */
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
  'worktrees.buildCandidate': 1,
  'log.append candidate.built': 1,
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
  'review comment',
  'outage',
  'merge',
]

/** It strikes the process that makes the `nth` call at `point` ('' is any), `later` calls on. */
function faultOf({ oneOf, oneIn, below }, { scale, hosts }) {
  const kind =
    hosts > 1 && oneIn(4)
      ? oneOf(...Object.keys(hostFaults))
      : oneOf(...Object.keys(faults), ...commonFaults, ...commonFaults)
  const isAtSync = kind === 'power cut after a slow sync'
  const point = isAtSync
    ? 'log.sync'
    : oneOf('', '', '', ...Object.keys(points), 'log.append merge.reserved', 'forge.merge')
  return {
    kind,
    point,
    // Early calls are the likelier, since a fault that waits for a call that is never made shows nothing.
    nth: below(1 + below(point.includes(' shift.') ? 1 : points[point] * scale)),
    later: isAtSync ? 0 : oneOf(0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 8, 12),
    /** How long, how far or which one, as the kind has it. */
    size: below(12),
    /** The process waits there a moment, so that the fault has its whole effect first. */
    lingers: oneIn(2),
  }
}

function reviewFaultOf({ oneOf, below }, { tasks }) {
  const kind = oneOf('crash', 'crash', 'failed call', 'lost reply', 'torn write and crash')
  const point = oneOf('', '', 'log.sync', 'forge.merge', 'forge.look', 'forge.revert', 'mind.push')
  return { kind, point, nth: below(point === '' ? 60 * tasks : tasks), later: below(4) }
}

const commonBehaviours = ['finishes', 'finishes', 'finishes', 'crashes', 'changes nothing', ...Object.keys(manners)]

function troublesOf({ oneOf, upTo }) {
  const someCourses = () => upTo(2, () => oneOf('answer', 'answer', 'answer', ...courses))
  return {
    attempts: upTo(2, () => oneOf(...commonBehaviours, ...Object.keys(behaviours))),
    // One failure alone is a flaky run. It takes two to call for a repair.
    verdicts: upTo(2, () => oneOf('pass', 'pass', 'pass', 'pass', ['fail', 'fail'], ...verdicts)).flat(),
    controls: someCourses(),
    hunks: someCourses(),
    review: someCourses(),
  }
}

function taskOf(dice, { repos, troubled, blocked, nights }, index) {
  const { oneOf, oneIn, below } = dice
  return {
    type: oneOf('bug', 'feature', 'refactor'),
    repos: oneOf(...repos),
    tier: oneOf('glance', 'glance', 'glance', 'glance', 'notify', 'notify', 'judge'),
    witness: oneOf('command', 'agent'),
    sharesFile: oneIn(4),
    isBlocked: oneIn(blocked),
    isBlockedTwice: oneIn(4 * blocked),
    isPicked: oneIn(4),
    /** The first night for which it is written. */
    night: index > 0 && oneIn(3) ? below(nights) : 0,
    /** What the person would do with it on each morning. */
    mornings: Array.from({ length: nights - 1 }, () => (oneIn(2) ? choices[0] : oneOf(...choices))),
    ...(oneIn(troubled) && troublesOf(dice)),
  }
}

/** Caps are in proportion to the tasks. */
function briefOf({ oneOf, oneIn }, { scale, stacks }) {
  const budget = (...amounts) => (oneIn(3) ? scale * oneOf(...amounts) : null)
  return {
    window: oneOf('long', 'long', 'long', 'short'),
    maxWorkers: oneOf(1, 2, 3) + Math.floor(scale / 2),
    maxSessions: scale * oneOf(12, 12, 8, 5, 3, 2),
    mergeCap: scale * oneOf(1, 1, 2, 3, 3, 3, 0),
    tokenBudget: budget(3000, 1000),
    costBudget: budget(3, 1),
    packets: oneOf(0, 1, 2),
    issue: oneIn(2),
    stack: stacks,
  }
}

/** What a seed has much or little of. Were each task drawn alone, few shifts would have a long line or a tall stack. */
function traitsOf({ oneOf, oneIn, below }) {
  const tasks = oneIn(50) ? 9 + below(22) : oneIn(8) ? 4 + below(5) : 1 + below(3)
  const mixed = [['app'], ['app'], ['app'], ['lib'], ['lib'], ['lib'], ['app', 'lib'], []]
  return {
    tasks,
    scale: Math.ceil(tasks / 3),
    repos: oneOf(mixed, mixed, [['app']], [['app']], [['lib']]),
    troubled: oneOf(1, 1, 2, 5),
    blocked: oneOf(8, 4, 4, 1.3),
    stacks: oneIn(2),
    hosts: oneIn(6) ? oneOf(2, 2, 3) : 1,
    nights: oneIn(4) ? oneOf(2, 2, 3) : 1,
  }
}

export function scenarioOf(seed) {
  const dice = diceOf(Math.imul(seed, 0x2c1b3c6d))
  const { oneOf, oneIn, below, upTo } = dice
  const traits = traitsOf(dice)
  // Hosts that share a ledger beat all through a wait, which is slow to simulate.
  const isShared = traits.hosts > 1
  const night = () => ({ brief: briefOf(dice, traits), faults: upTo(12, () => faultOf(dice, traits)) })
  // With no fault and no cap in the way, nothing that earlier nights left has an excuse for staying stuck.
  const ample = { maxWorkers: 3, maxSessions: 40 * traits.scale, mergeCap: 3 * traits.scale, stack: traits.stacks }
  const isCalm = (index) => index === traits.nights - 2 && !oneIn(3)
  return plainScenario({
    ...night(),
    tasks: Array.from({ length: traits.tasks }, (_, index) => taskOf(dice, traits, index)),
    later: Array.from({ length: traits.nights - 1 }, (_, index) => ({
      ...(isCalm(index) ? { brief: ample } : night()),
      reviewFaults: upTo(3, () => reviewFaultOf(dice, traits)),
      forgetsToPull: oneIn(4),
    })),
    hosts: traits.hosts,
    watcher: oneOf('run', 'run', 'both', isShared ? 'run' : 'timer'),
    heart: oneIn(2),
    reviewer: oneIn(4),
    mergeQueue: oneIn(4),
    queueTakes: oneOf(1500, 20_000, isShared ? 1500 : 25 * 60_000),
    redBase: oneIn(12),
    dice: below(2 ** 31),
    // Looking for held state slows a shift, so only some do.
    watchesState: traits.scale === 1 && oneIn(8),
  })
}
