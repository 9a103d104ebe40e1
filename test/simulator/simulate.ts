import { hour } from '../../src/limits.js'
import { diceOf } from './dice.js'
import { briefPath, briefText, configText, slot, taskText } from './documents.js'
import { faultInjector } from './faults.js'
import { openRepo } from './git.js'
import { holdInquest } from './inquest.js'
import { openKernel } from './kernel.js'
import { openMachine } from './machine.js'
import { keepWatch } from './night.js'
import { homePath } from './ports/home.js'
import { portsOf } from './ports/index.js'
import { ledgerFile } from './ports/log.js'
import { openMind } from './ports/mind.js'
import { programs } from './programs.js'
import { openReferee } from './referee.js'

/** Faults are few, so a shift that needs more than this is in a loop. */
const most = { calls: 100_000, events: 1200, ticks: 250 }
const routine = /^(tick\.|change\.seen|repo\.surveyed|packet\.polled|heart\.read)/

function tasksOf(scenario) {
  const tasks = scenario.tasks.map((task, index) => ({
    ...structuredClone(task),
    id: 'abcdefgh'[index],
    blockedBy: task.isBlocked ? 'abcdefgh'[index - 1] : task.blockedBy,
  }))
  return new Map(tasks.map((task) => [task.id, task]))
}

function openSimulation(scenario, { scheduler, tally, log }) {
  const tasks = tasksOf(scenario)
  const named = [...tasks.values()].filter(({ isPicked }) => !isPicked).map(({ id }) => id)
  let [ids, ticks] = [0, 0]
  const sim = {
    scenario,
    tasks,
    dice: diceOf(scenario.dice),
    machines: new Map(),
    ledgers: new Map(),
    repos: new Map(['app', 'lib'].map((name) => [name, openRepo(name)])),
    heart: { verdict: 'GREEN', reasons: [] },
    comments: [],
    jobs: [],
    /** The time of the last fault, or of the last event that is not routine. */
    busyAt: 0,
    faultAt: Number.NEGATIVE_INFINITY,
    /** By port, the time until which every call to it fails. */
    outages: new Map(),
    /** What each text of the brief that was ever saved really says. */
    briefs: new Map(),
    /** Each brief as it was saved, in order. */
    saved: [],

    newId: () => `${++ids}`.padStart(26, '0'),
    nextVerdict: (task) => tasks.get(task).verdicts.shift() ?? 'pass',
    idleFor: () => Math.min(sim.kernel.time - sim.busyAt, 15 * hour),
    isReleased: () => sim.home.lines.some(({ event }) => event.type === 'shift.released'),
    /** Faults can keep a short shift from opening until it has expired. */
    neverOpens: () =>
      sim.wasShort && sim.home.lines.length < 3 && sim.home.lines.at(-1)?.event.data.reason?.includes('review-at)'),
    count: (group, name) => tally?.set(`${group}: ${name}`, (tally.get(`${group}: ${name}`) ?? 0) + 1),
    trace: (proc, text) => log?.(`${(sim.kernel.time / 1000).toFixed(3)} ${proc.name}[${proc.id.pid}] ${text}`),
    fail(rule, message) {
      sim.failure ??= { rule, message }
    },
    saveBrief(brief) {
      sim.brief = brief
      sim.saved.push(brief)
      sim.wasShort ||= brief.window === 'short'
      sim.briefs.set(briefText(brief, named), brief)
      sim.mind.checkout.set(briefPath, briefText(brief, named))
    },
    start(machine, [name, ...args], delay = 0) {
      return machine.spawn(name, (proc) => programs[name](portsOf(sim, proc), args, proc), delay)
    },
    onEvent(proc, { seq, at, type, data }) {
      if (log)
        sim.trace(
          proc,
          `#${seq} ${type} ${JSON.stringify(data)
            .replaceAll(/"0{10,}|"/g, '')
            .slice(0, 200)}`,
        )
      if (!routine.test(type)) sim.busyAt = sim.kernel.time
      if (type.endsWith('.reserved')) proc.knows.intendedAt = sim.kernel.calls
      if (type.endsWith('.reserved') || type === 'lease.granted') proc.knows.decidedAt = Date.parse(at)
      if (type === 'lease.granted') proc.knows.isRecheck = proc.name === 'recheck'
      if (type === 'lease.reaped') sim.referee.declaredOver(data.lease)
      if (type === 'lease.granted' || type === 'lease.refused') sim.referee.leaseDecided(data)
      if (type === 'shift.closed') sim.referee.declaredClosed()
      if (seq > most.events) sim.fail('progress', `the ledger grew past ${most.events} events`)
      if (type === 'tick.ended' && ++ticks > most.ticks) sim.fail('progress', `it took over ${most.ticks} ticks`)
    },
  }
  sim.repos.get('app').isRed = !!scenario.redBase
  const inject = faultInjector(sim)
  const onCall = (proc, point) => {
    if (sim.kernel.calls > most.calls) sim.fail('progress', `it took over ${most.calls} calls, the last ${point}`)
    if (sim.failure) proc.alive = false
    else inject(proc, point)
  }
  sim.kernel = openKernel({ dice: sim.dice, scheduler, onCall })
  sim.referee = openReferee(sim)
  sim.home = ledgerFile(sim, `${homePath}/ledger.jsonl`)
  sim.ledger = ledgerFile(sim, `${homePath}/${slot}/leases/ledger.jsonl`)
  sim.mind = openMind(
    new Map([
      ['shiftledger.yaml', configText(scenario)],
      [briefPath, briefText(scenario.brief, named)],
      ...[...tasks.values()].map((task) => [`draft/${task.id}.md`, taskText(task)]),
    ]),
  )
  sim.saveBrief(scenario.brief)
  return sim
}

/**
 * Runs one shift, then the person's `refresh` on the morning after, and returns the simulation: its `failure` is the
 * first thing that went wrong. `tally` counts what was reached, `log` gets a line for all that happens, and `also`
 * may start more.
 */
export async function simulate(scenario, options = {}) {
  const sim = openSimulation(scenario, options)
  const machine = openMachine(sim, 'laptop')
  sim.machines.set(machine.host, machine)
  keepWatch(sim, machine)
  options.also?.(sim, machine)
  await sim.kernel.run(() => sim.failure)
  for (const { name } of machine.all()) sim.fail('progress', `${name} never ended`)
  sim.isCalm = true
  sim.outages.clear()
  machine.skew = Math.max(machine.skew, 0)
  sim.start(machine, ['refresh'], hour)
  await sim.kernel.run(() => sim.failure)
  if (sim.ledger.lines.length === 0) sim.count('outcome', 'expired before it opened')
  else if (!sim.failure) holdInquest(sim)
  return sim
}
