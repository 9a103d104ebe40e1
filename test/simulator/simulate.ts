import { hour, limits, minute } from '../../src/limits.js'
import { diceOf } from './dice.js'
import { configText } from './documents.js'
import { openRepo } from './git.js'
import { holdInquest } from './inquest.js'
import { openKernel } from './kernel.js'
import { openMachine } from './machine.js'
import { review } from './morning.js'
import { beginNight, keepWatch } from './night.js'
import { plainTask } from './plain.js'
import { portsOf } from './ports/index.js'
import { openMind } from './ports/mind.js'
import { programs } from './programs.js'
import { judgeProgress } from './progress.js'
import { openReferee } from './referee.js'

/** Faults are few, so a shift that needs more than this for each host and each three tasks is in a loop. */
const most = { calls: 100_000, events: 1200, ticks: 250 }
const routine = /^(tick\.|change\.seen|repo\.surveyed|packet\.polled|heart\.read|host\.seen)/
const hosts = ['laptop', 'tower', 'gateway']
const idAt = (index) => (index < 26 ? '' : 'z') + 'abcdefghijklmnopqrstuvwxyz'[index % 26]

/** `met` is what has befallen a task, from its workers' behaviours to the person's choices. */
const taskNamed = (id, task, blockers = []) => ({ ...structuredClone(task), id, blockers, met: [] })

function tasksOf({ tasks }) {
  const blockersOf = ({ isBlocked, isBlockedTwice, blockedBy }, index) =>
    blockedBy?.split(', ') ??
    [isBlocked && index - 1, isBlockedTwice && index - 2].filter((it) => it !== false && it >= 0).map(idAt)
  return new Map(tasks.map((task, index) => [idAt(index), taskNamed(idAt(index), task, blockersOf(task, index))]))
}

/** Follow-ups and workers' drafts are tasks too, once the person has pulled them. */
function adoptDrafts({ tasks, mind }) {
  for (const { id, repos, tier, type } of mind.tasks) {
    if (!tasks.has(id)) tasks.set(id, taskNamed(id, plainTask({ repos: repos ?? [], tier, type, night: Number.NaN })))
  }
}

/** A reading that one host records serves the ticks that are under way on the others. */
function shareHeart({ machines }, { machine, knows }) {
  const others = [...machines.values()].flatMap((other) => (other === machine ? [] : other.all()))
  for (const proc of others) proc.knows.heart = knows.heart
}

function watchEvent(sim, proc, { seq, at, type, data }, file) {
  const { night, referee, kernel, scale } = sim
  if (!routine.test(type)) sim.busyAt = kernel.time
  if (type.endsWith('.reserved')) proc.knows.intendedAt = kernel.calls
  if (type.endsWith('.reserved') || type === 'lease.granted') proc.knows.decidedAt = Date.parse(at)
  if (type === 'lease.granted') proc.knows.isRecheck = proc.name === 'recheck' || proc.name === 'merge'
  // What a person has asked for is theirs, even if the watcher had queued it already.
  if (type === 'merge.requested') sim.repos.get(data.repo).commits.get(data.head).isWanted = true
  if (type === 'heart.read') shareHeart(sim, proc)
  if (type === 'lease.reaped') referee.declaredOver(proc, data.lease)
  if (type === 'lease.granted' || type === 'lease.refused') referee.leaseDecided(data)
  if (type === 'merge.refused' && (data.code === 'in-line' || !data.waiting)) referee.leaseDecided(data)
  if (type === 'shift.closed' && file === night.ledger) night.closedAt = kernel.calls
  if (seq > most.events * scale) sim.fail('progress', `the ledger grew to ${seq} events`)
  if (type === 'tick.ended' && ++night.ticks > most.ticks * scale) sim.fail('progress', `it took ${night.ticks} ticks`)
}

function openSimulation(scenario, { scheduler, tally, log }) {
  const tasks = tasksOf(scenario)
  let ids = 0
  const sim = {
    scenario,
    tasks,
    scale: scenario.hosts * Math.max(1, Math.ceil(tasks.size / 3)),
    dice: diceOf(scenario.dice),
    machines: new Map(),
    ledgers: new Map(),
    repos: new Map(['app', 'lib'].map((name) => [name, openRepo(name)])),
    mind: openMind(new Map([['shiftledger.yaml', configText(scenario)]])),
    /** The last of them is `night`, and its ledger is `ledger`. */
    nights: [],
    heart: { verdict: 'GREEN', reasons: [] },
    comments: [],
    jobs: [],
    /** The time of the last fault, or of the last event that is not routine. */
    busyAt: 0,
    faultAt: Number.NEGATIVE_INFINITY,
    /** By port, the time until which every call to it fails. */
    outages: new Map(),
    /** What each text of tonight's brief that was ever saved really says. */
    briefs: new Map(),

    newId: () => `${++ids}`.padStart(26, '0'),
    nextVerdict(id) {
      const { verdicts, met } = tasks.get(id)
      met.push(verdicts.shift() ?? 'pass')
      return met.at(-1)
    },
    idleFor: () => Math.min(sim.kernel.time - sim.busyAt, 15 * hour),
    /** How long a watcher may be left asleep: some times the idle time, but not until other hosts give it up. */
    slack: (times) => Math.min(times * sim.idleFor(), scenario.hosts > 1 ? 0.45 * limits.hostTimeoutMs : Infinity),
    anyMachine: () => sim.machines.get(hosts[sim.dice.below(scenario.hosts)]),
    count: (group, name) => tally?.set(`${group}: ${name}`, (tally.get(`${group}: ${name}`) ?? 0) + 1),
    trace: (proc, text) =>
      log?.(`${(sim.kernel.time / 1000).toFixed(3)} ${proc.name}[${proc.id.pid}@${proc.id.host[0]}] ${text}`),
    fail(rule, message) {
      sim.failure ??= { rule, message }
    },
    start(machine, [name, ...args], delay = 0, slot = sim.night.slot) {
      if (['drop', 'revert', 'retry'].includes(name)) tasks.get(args[0]).met.push(name)
      const proc = machine.spawn(name, () => programs[name](portsOf(sim, proc), args, proc), delay)
      return Object.assign(proc, { night: sim.nights.find((night) => night.slot === slot) })
    },
    /** Runs until every process has ended. */
    async settle() {
      await sim.kernel.run(() => sim.failure)
      for (const machine of sim.machines.values())
        for (const { name } of machine.all()) sim.fail('progress', `${name} never ended`)
    },
    onEvent(proc, event, file) {
      const shown = () => JSON.stringify(event.data).replaceAll(/"0{10,}|"/g, '')
      if (log) sim.trace(proc, `#${event.seq} ${event.type} ${shown().slice(0, 200)}`)
      watchEvent(sim, proc, event, file)
    },
  }
  sim.repos.get('app').isRed = !!scenario.redBase
  const onCall = (proc, point) => {
    const { night } = sim
    if (++night.calls > most.calls * sim.scale) sim.fail('progress', `it took ${night.calls} calls, the last ${point}`)
    if (sim.failure) proc.alive = false
    else night.inject(proc, point)
  }
  sim.kernel = openKernel({ dice: sim.dice, scheduler, onCall })
  sim.referee = openReferee(sim)
  for (const host of hosts.slice(0, scenario.hosts)) sim.machines.set(host, openMachine(sim, host))
  return sim
}

/** The faults are over, and the person looks at what has become of the night's changes. */
async function dawn(sim) {
  sim.isCalm = true
  sim.outages.clear()
  for (const machine of sim.machines.values()) machine.skew = Math.max(machine.skew, 0)
  for (const { slot } of sim.nights) sim.start(sim.anyMachine(), ['refresh'], hour, slot)
  await sim.settle()
  if (sim.ledger.lines.length === 0) sim.count('outcome', 'expired before it opened')
  else if (!sim.failure) judgeProgress(sim)
}

/** By the next evening, on a whole minute, Heart is well and every clock is right. */
async function passDay(sim, { reviewFaults }) {
  await review(sim, reviewFaults)
  sim.kernel.time = Math.ceil(sim.kernel.time / minute) * minute + 12 * hour
  sim.heart = { verdict: 'GREEN', reasons: [] }
  for (const machine of sim.machines.values()) machine.skew = 0
}

/**
 * Runs a scenario's shifts, with the person's review between them, and returns the simulation: its `failure` is the
 * first thing that went wrong. `tally` counts what was reached, `log` gets a line for all that happens, and `also`
 * may start more in the first night.
 */
export async function simulate(scenario, options = {}) {
  const sim = openSimulation(scenario, options)
  for (const night of [scenario, ...scenario.later]) {
    if (night !== scenario) await passDay(sim, night)
    if (sim.failure) return sim
    beginNight(sim, night)
    adoptDrafts(sim)
    for (const machine of sim.machines.values()) keepWatch(sim, machine)
    if (night === scenario) options.also?.(sim, sim.machines.get(hosts[0]))
    await sim.settle()
    await dawn(sim)
  }
  if (!sim.failure) holdInquest(sim)
  return sim
}
