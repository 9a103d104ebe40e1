// One shift: its brief, and what keeps it going from outside, which is a timer and a person who looks in now and then.
import { hour, minute, second } from '../../src/limits.js'
import { addressOf } from '../../src/store/postgres/address.js'
import { briefText, store, taskText } from './documents.js'
import { faultInjector } from './faults.js'
import { epoch } from './machine.js'
import { homePath } from './ports/home.js'
import { ledgerFile } from './ports/log.js'
import { handIn } from './ports/mind.js'

/** A long shift has time for everything, but is shorter where hosts beat all through it. A short one expires with work under way. */
const windowsOf = ({ hosts }) => ({ long: (hosts > 1 ? 4 : 100) * hour, short: 5 * second })

/** The person writes a brief, which names every task so far but those of the backlog. */
export function beginNight(sim, { brief, faults, forgetsToPull }) {
  const index = sim.nights.length
  const slot = index === 0 ? 'night' : `night${index + 1}`
  const tasks = [...sim.tasks.values()].filter((task) => task.night <= index)
  const isShared = sim.scenario.hosts > 1
  const night = {
    slot,
    briefPath: `batches/${slot}.md`,
    issue: `https://github.com/example/mind/issues/${index + 1}`,
    began: epoch + Math.floor(sim.kernel.time / minute) * minute,
    ledger: ledgerFile(sim, isShared ? addressOf(store, slot) : `${homePath}/${slot}/leases/ledger.jsonl`),
    tasks: tasks.map(({ id }) => id),
    named: tasks.flatMap(({ id, isPicked }) => (isPicked ? [] : id)),
    inject: faultInjector(sim, faults),
    /** Each brief as it was saved, in order. */
    saved: [],
    /** The kinds of the faults that have struck. */
    struck: [],
    /** What had landed by its start. */
    landed: [...sim.repos.values()].flatMap(({ base }) => base.map((landing) => ({ ...landing }))),
    notices: [],
    merges: 0,
    ticks: 0,
    calls: 0,
    reviewAt: ({ window }) => night.began + windowsOf(sim.scenario)[window],
    amend(fields) {
      night.brief = { ...night.brief, ...fields }
      night.saved.push(night.brief)
      night.wasShort ||= night.brief.window === 'short'
      const text = briefText(night, night.brief)
      sim.briefs.set(text, night.brief)
      sim.mind.checkout.set(night.briefPath, text)
    },
  }
  Object.assign(sim, { night, ledger: night.ledger, isCalm: false, busyAt: sim.kernel.time })
  sim.nights.push(night)
  sim.briefs.clear()
  night.amend(brief)
  const drafts = tasks.filter((task) => task.night === index).map((task) => [`draft/${task.id}.md`, taskText(task)])
  handIn(sim.mind, [[night.briefPath, briefText(night, brief)], ...drafts], { pulls: !forgetsToPull })
}

const isAtWork = (sim, machine) =>
  machine.all().some(({ name, frozenUntil }) => name === 'run' && frozenUntil <= sim.kernel.time)

/** Only a person can lift a stop by command or a lost login, and their `resume` may have crashed. */
function needsResume({ night: { ledger, slot } }, { stops }) {
  const isHold = ({ type, data }) => type === 'shift.stopped' || (type === 'agent.paused' && data.until === null)
  const last = ledger.lines.findLast(({ event }) => isHold(event) || event.type === 'shift.resumed')
  return stops.has(slot) || (last !== undefined && isHold(last.event))
}

/** A host is done with a shift that it has released, or that faults kept it from opening until it had expired. */
function isDone(sim, machine) {
  const { night } = sim
  const said = ledgerFile(sim, `${machine.home}/ledger.jsonl`).lines.filter(
    ({ event }) => event.data.slot === night.slot,
  )
  const has = (type) => said.some(({ event }) => event.type === type)
  if (has('shift.claimed')) return has('shift.released')
  return machine.all().length === 0 && machine.now() >= night.reviewAt(night.brief)
}

export function keepWatch(sim, machine, rounds = 300 * sim.scale) {
  const { watcher } = sim.scenario
  if (isDone(sim, machine)) return
  if (rounds === 0) return sim.fail('progress', `the shift never closed on ${machine.host}`)
  if (machine.downUntil <= sim.kernel.time) {
    if (watcher !== 'timer' && !isAtWork(sim, machine)) sim.start(machine, ['run'])
    if (watcher !== 'run') sim.start(machine, ['tick'], sim.dice.below(20))
    if (sim.idleFor() > minute && needsResume(sim, machine)) sim.start(machine, ['resume'])
  }
  // A round that has changed nothing is followed by a longer wait.
  const wait = () => (sim.idleFor() > 2 * second ? sim.slack(8) : 0)
  sim.kernel.after(1.5 * second, () => sim.kernel.after(wait(), () => keepWatch(sim, machine, rounds - 1)))
}
