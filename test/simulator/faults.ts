// What can befall a shift. Each gets the simulation, the process that is about to make a call, and a size from 0 to 11.
// One that finds nothing to act on returns false.

import { hour, minute, second } from '../../src/limits.js'
import { say, stranger, strangersWords } from './comments.js'
import { acknowledged } from './documents.js'
import { dataOf } from './plain.js'
import { placeStop } from './ports/home.js'
import { cutPower } from './ports/log.js'
import { unlandedUnder } from './stacks.js'

const pick = (choices, size) => choices[size % choices.length]
/** Past the grace, past a supervisor's start-up, and past a tick's claim. */
const spans = [300, 2 * second, 40 * second, 11 * minute]

const doom = (kind) => (_sim, proc) => {
  proc.doom = kind
}

const command =
  (...args) =>
  (sim, { machine }) =>
    sim.start(machine, args)

/** As on the command line, it goes to the latest shift that has the task. */
const onTask =
  (name, ...flags) =>
  (sim, { machine }, size) => {
    const task = pick(sim.night.tasks, size)
    if (!task) return false
    const hasIt = (night) => dataOf(night, 'task.recorded').some((it) => it.task === task)
    sim.start(machine, [name, task, ...flags], 0, sim.nights.findLast(hasIt)?.slot)
  }

const stopWith =
  (...args) =>
  (sim, { machine }, size) => {
    sim.start(machine, args)
    sim.kernel.after(pick(spans, size), () => sim.start(machine, ['resume']))
  }

/** Acts on one of the branches that the forge has open. */
const onBranch = (act) => (sim, proc, size) => {
  const open = [...sim.repos.values()].flatMap((repo) =>
    [...repo.branches.values()]
      .filter(({ published, closed }) => published && !closed && !repo.landingOf(published))
      .map((branch) => ({ repo, branch })),
  )
  return open.length > 0 && act(pick(open, size), proc.machine.now())
}

function spoil(pathIn) {
  return ({ mind: { checkout }, kernel, night }, _proc, size) => {
    const path = pathIn(night)
    const whole = checkout.get(path)
    if (whole.length < 60) return false
    const part = whole.slice(0, 12 + 2 * size)
    checkout.set(path, part)
    kernel.after(pick(spans, size), () => checkout.get(path) === part && checkout.set(path, whole))
  }
}

/** Hosts that share a ledger all go by its clock. */
const jump =
  (sign) =>
  ({ machines }, { machine }, size) => {
    if (machines.size > 1) return false
    machine.skew += sign * pick(spans, size)
  }

export const faults = {
  'concurrent tick': command('tick'),
  'concurrent run': command('run'),
  crash: (_sim, proc) => proc.machine.kill(proc),
  'crash of another process': (_sim, { machine }, size) => machine.kill(pick(machine.all(), size)),
  pause(sim, proc, size) {
    proc.frozenUntil = sim.kernel.time + pick(spans, size)
  },
  'pause past the claim, and a rival tick'(sim, proc) {
    proc.frozenUntil = sim.kernel.time + 10 * minute + 2 * second
    sim.kernel.after(10 * minute + second + sim.dice.below(second), () => sim.start(proc.machine, ['tick']))
  },
  'failed call': doom('failed call'),
  'lost reply': doom('lost reply'),
  'torn write': doom('torn write'),
  'torn write and crash': doom('torn write and crash'),
  outage(sim, _proc, size) {
    sim.outages.set(pick(['log', 'forge', 'mind', 'worktrees'], size), sim.kernel.time + pick(spans.slice(0, 3), size))
  },
  'long outage'(sim, _proc, size) {
    const port = pick(['forge', 'mind', 'forge', 'tracker', 'heart', 'notify', 'cluster', 'log', 'worktrees'], size)
    sim.outages.set(port, sim.kernel.time + spans.at(-1))
  },
  'power cut'(sim, { machine }) {
    machine.reboot()
    for (const file of sim.ledgers.values()) if (file.name.startsWith(`${machine.home}/`)) cutPower(sim, file)
  },
  'power cut after a slow sync'(sim, proc) {
    proc.frozenUntil = sim.kernel.time + hour
    sim.kernel.after(700, () => faults['power cut'](sim, proc))
  },
  'clock jump forward': jump(1),
  'clock jump back': jump(-1),
  'STOP file'(sim, { machine }, size) {
    const which = size % 3 < 2 ? sim.night.slot : ''
    placeStop(sim, machine, which)
    sim.kernel.after(pick(spans, size), () => machine.stops.delete(which))
  },
  stop: stopWith('stop'),
  'stop --kill': stopWith('stop', '--kill'),
  close: command('close'),
  commit: command('commit'),
  'cap lowered'(sim, _proc, size) {
    const [cap, least] = pick(Object.entries({ maxWorkers: 1, maxSessions: 2, mergeCap: 0 }), size)
    sim.night.amend({ [cap]: Math.max(least, Math.floor(sim.night.brief[cap] / 2)) })
  },
  'cap raised'(sim, _proc, size) {
    const cap = pick(['maxWorkers', 'maxSessions', 'mergeCap'], size)
    sim.night.amend({ [cap]: sim.night.brief[cap] + 1 })
  },
  'review-at moved'(sim) {
    sim.night.amend({ window: sim.night.brief.window === 'long' ? 'short' : 'long' })
  },
  'brief half-saved': spoil(({ briefPath }) => briefPath),
  'configuration half-saved': spoil(() => 'shiftledger.yaml'),
  'Heart changes'(sim, _proc, size) {
    const readings = [
      { verdict: 'RED', reasons: ['main is broken'] },
      { verdict: 'YELLOW', reasons: [acknowledged] },
      { verdict: 'YELLOW', reasons: [acknowledged, 'coverage fell'] },
    ]
    sim.heart = pick(readings, size)
  },
  'push to the Mind'({ mind: { commits } }) {
    commits.push({ ...commits.at(-1), commit: `mind-${commits.length}`, anchors: [] })
  },
  'push to a base'(sim, _proc, size) {
    const { base } = pick([...sim.repos.values()], size)
    base.push({ commit: `other-${base.length}`, file: pick(['other', 'other', 'shared'], size) })
  },
  'push to a branch': onBranch(({ repo, branch }) => {
    branch.published = repo.commit({ ...repo.commits.get(branch.published), diff: Symbol() })
  }),
  'branch closed': onBranch(({ branch }) => {
    branch.closed = true
  }),
  'queue ejects': onBranch(({ branch }) => {
    if (!branch.inQueue) return false
    Object.assign(branch, { inQueue: undefined, ejected: branch.published })
  }),
  'review required': (sim, proc, size) =>
    onBranch(({ branch }) => {
      branch.awaits = 'a required review'
      sim.kernel.after(pick(spans, size), () => (branch.awaits = undefined))
    })(sim, proc, size),
  'review comment': (sim, proc, size) =>
    onBranch(({ branch }) => void say(branch, { path: pick(['a.js', 'a.js', undefined], size), body: 'Rename it.' }))(
      sim,
      proc,
      size,
    ),
  'comment by a stranger': onBranch(
    ({ branch }) => void say(branch, { author: stranger, path: 'a.js', body: strangersWords }),
  ),
  'changes requested': (sim, proc, size) =>
    onBranch(({ branch }) => {
      say(branch, { verdict: 'changes', body: 'Not like this.' })
      sim.kernel.after(pick(spans, size), () => say(branch, { verdict: 'approved', body: '' }))
    })(sim, proc, size),
  'merge by hand': onBranch(
    ({ repo, branch }, now) =>
      unlandedUnder(repo, branch.published).length === 0 && repo.land(branch.published, 'person', now),
  ),
  'revert by hand'(sim, _proc, size) {
    const landed = [...sim.repos.values()].flatMap(({ base }) => base.filter(({ head }) => head))
    if (landed.length === 0) return false
    pick(landed, size).revertedBy ??= 'a-revert'
  },
  refresh: (sim, { machine }, size) => sim.start(machine, ['refresh'], 0, pick(sim.nights, size).slot),
  answer(sim, { machine }) {
    for (const task of sim.night.tasks) sim.start(machine, ['answer', task])
  },
  retry: onTask('retry'),
  merge: onTask('merge'),
  recheck: onTask('recheck'),
  revert: onTask('revert'),
  drop: onTask('drop'),
  'merge --stack': onTask('merge', '--stack'),
}

export const hostFaults = {
  'host sleeps'(sim, { machine }, size) {
    machine.downUntil = sim.kernel.time + pick(spans.slice(2), size)
    for (const proc of machine.all()) proc.frozenUntil = Math.max(proc.frozenUntil, machine.downUntil)
  },
  'host cut off'(sim, { machine }, size) {
    machine.cutOffUntil = sim.kernel.time + pick(spans.slice(1), size)
  },
  'host off for an hour'(sim, proc) {
    faults['power cut'](sim, proc)
    proc.machine.downUntil = sim.kernel.time + hour
  },
}

/** The kernel's `onCall`: sets off each of the planned faults once, at its moment. */
export function faultInjector(sim, planned, kinds = { ...faults, ...hostFaults }) {
  const seen = new Map()
  const waiting = new Map()
  for (const fault of planned) waiting.set(fault.point, [...(waiting.get(fault.point) ?? []), fault])

  function arm(proc, point) {
    const faultsHere = waiting.get(point)
    if (!faultsHere) return
    const nth = seen.get(point) ?? 0
    seen.set(point, nth + 1)
    for (const fault of faultsHere) if (fault.nth === nth) proc.armed = [...(proc.armed ?? []), { ...fault }]
  }

  return (proc, point) => {
    if (sim.isCalm) return
    arm(proc, point)
    arm(proc, '')
    if (!proc.armed) return
    for (const { kind, size, lingers } of proc.armed.filter((fault) => fault.later-- === 0)) {
      if (!proc.alive) return
      sim.busyAt = sim.faultAt = sim.kernel.time
      sim.trace(proc, `FAULT before ${point}: ${kind} (${size})`)
      if (lingers) proc.frozenUntil = Math.max(proc.frozenUntil, sim.kernel.time + 600)
      if (kinds[kind](sim, proc, size) === false) continue
      sim.count('fault', kind)
      sim.night?.struck.push(kind)
    }
  }
}
