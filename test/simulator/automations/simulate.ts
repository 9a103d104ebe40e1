import { inspect } from 'node:util'
import { minute, second } from '../../../src/limits.js'
import { diceOf } from '../dice.js'
import { faultInjector } from '../faults.js'
import { openKernel } from '../kernel.js'
import { openMachine } from '../machine.js'
import { homePath } from '../ports/home.js'
import { ledgerFile } from '../ports/log.js'
import { openMind } from '../ports/mind.js'
import { programs, runAgent, timerWorldOf } from './programs.js'
import { holdInquest, openReferee } from './referee.js'
import { configText, faults, manifestText, scenarioOf } from './scenario.js'

const mostCalls = 200_000

function openSimulation(scenario, { tally, log }) {
  let ids = 0
  const sim = {
    scenario,
    jobs: scenario.jobs.map((job, index) => ({ ...job, slug: 'abc'[index], version: 1 })),
    dice: diceOf(scenario.dice),
    ledgers: new Map(),
    outages: new Map(),
    briefs: new Map(),
    mind: openMind(new Map([['shiftledger.yaml', configText('agent')]])),
    runAgent,
    slack: () => 0,
    newId: () => `${++ids}`.padStart(26, '0'),
    count: (group, name) => tally?.set(`${group}: ${name}`, (tally.get(`${group}: ${name}`) ?? 0) + 1),
    trace: (proc, text) => log?.(`${(sim.kernel.time / second).toFixed(3)} ${proc.name}[${proc.id.pid}] ${text}`),
    fail(rule, message) {
      sim.failure ??= { rule, message }
    },
    saveManifest: (job) => sim.mind.checkout.set(`automations/${job.slug}.md`, manifestText(job)),
    start: (machine, [name, ...args], delay = 0) =>
      machine.spawn(name, (proc) => programs[name](timerWorldOf(sim, proc), args), delay),
    onEvent(proc, { seq, type, data }) {
      if (data.status) sim.count('run', data.status)
      if (type === 'session.reflected') sim.count('idle', 'reflected')
      if (log) sim.trace(proc, `#${seq} ${type} ${JSON.stringify(data).replaceAll(/"0{10,}|"/g, '')}`.slice(0, 200))
    },
  }
  const inject = faultInjector(sim, scenario.faults, faults)
  const onCall = (proc, point) => {
    if (sim.kernel.calls > mostCalls) sim.fail('progress', `it took over ${mostCalls} calls, the last ${point}`)
    if (sim.failure) proc.alive = false
    else inject(proc, point)
  }
  sim.kernel = openKernel({ dice: sim.dice, onCall })
  sim.referee = openReferee(sim)
  sim.home = ledgerFile(sim, `${homePath}/ledger.jsonl`)
  sim.jobs.forEach(sim.saveManifest)
  return sim
}

/** Runs commands side by side, and waits until no process has anything left to do. */
async function together(sim, machine, commands) {
  for (const command of commands) sim.start(machine, command)
  await sim.kernel.run(() => sim.failure)
}

/** The timer fires each minute, as several dispatchers at once. Then the schedules are turned off, so that all ends. */
function keepTime(sim, machine, minutes, timers) {
  for (let round = 1; round <= minutes; round++) {
    sim.kernel.after(round * minute, () => {
      for (let timer = 0; timer < timers; timer++) sim.start(machine, ['dispatch'], sim.dice.below(5))
    })
  }
  sim.kernel.after((minutes + 0.5) * minute, () => {
    sim.isCalm = true
    for (const job of sim.jobs) sim.saveManifest(Object.assign(job, { isOff: true }))
  })
  return sim.kernel.run(() => sim.failure)
}

/** Minutes of faults; then a person mends what is blocked, and it runs on in peace; then a pass with nothing to do. */
export async function simulateTimer(seed, options = {}) {
  const sim = openSimulation(scenarioOf(seed), options)
  const machine = openMachine(sim, 'laptop')
  const each = (verb, jobs = sim.jobs) =>
    together(
      sim,
      machine,
      jobs.map(({ slug }) => [verb, slug]),
    )
  sim.isCalm = true
  await together(sim, machine, [['init']])
  await each(
    'approve',
    sim.jobs.filter(({ isApproved }) => isApproved),
  )
  sim.isCalm = false
  await keepTime(sim, machine, 5, sim.scenario.timers)

  sim.isCalm = true
  // A clock that was set back has caught up by now.
  machine.skew += 120 * minute
  await together(sim, machine, [['dispatch']])
  await each('kill')
  sim.mind.checkout.set('shiftledger.yaml', configText('agent'))
  for (const job of sim.jobs) sim.saveManifest(Object.assign(job, { isOff: false }))
  await each('approve')
  const calmFrom = sim.home.lines.length
  await keepTime(sim, machine, 6, 1)
  if (!sim.failure) holdInquest(sim, calmFrom)

  await together(sim, machine, [['dispatch']])
  const { length } = sim.home.lines
  await keepTime(sim, machine, 2, 2)
  if (sim.home.lines.length > length) sim.fail('idle', 'a pass with nothing to do grew the ledger')
  return sim
}

/** Tells one seed step by step. */
export async function replayTimer(seed) {
  const { scenario, failure } = await simulateTimer(seed, { log: console.log })
  console.log(inspect(scenario, { depth: null, breakLength: 160, compact: 2 }))
  console.log(failure ? `Seed ${seed} breaks "${failure.rule}": ${failure.message}` : `Seed ${seed} breaks nothing.`)
  return failure ? [seed] : []
}
