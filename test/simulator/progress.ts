// After each shift: that it ended, left nothing that it could have done, and held no task without a true cause.
import { isLost } from '../../src/projections/hosts/fold.js'
import { fold } from '../../src/projections/projection.js'
import { shiftProjection } from '../../src/projections/shift/fold.js'
import { isDropped, isReverted, lastRefusal, liveLeases } from '../../src/projections/shift/lookups.js'
import { isComplete, planOf } from '../../src/projections/shift/task-status.js'

const eventsOf = ({ ledger }) => ledger.lines.map(({ event }) => event)

function workOf({ tasks }, id) {
  const { heads = [], changes = [] } = tasks.get(id)?.result ?? {}
  return `${heads.map(({ head }) => head)} ${changes.flatMap(({ seen }) => seen?.conflicts ?? [])}`
}

function* whyNotEnded({ scenario: { watcher }, night }, shift) {
  if (!shift.closed) yield 'the shift never closed'
  // A person's recheck may follow the close, and its host may then go off.
  if (liveLeases(shift).some(({ granted }) => !(granted.seq > shift.closed?.seq))) yield 'a lease outlived the shift'
  if (
    !night.wasShort &&
    ![...shift.pushes.values()].some((push) => push.class === 'blocked') &&
    watcher !== 'timer' &&
    Date.parse(shift.closed?.at) >= Date.parse(shift.brief.reviewAt)
  )
    yield '`run` waited all night for something that never came'
}

/** What kept a task from merging, in one word, by the ledger's own account. */
function causeOf(shift, id, latest) {
  const [task, entry] = [shift.tasks.get(id), planOf(shift).get(id)]
  const refused = lastRefusal(shift, id)?.code
  if (latest && isDropped(latest)) return 'dropped'
  if (!task || task.phase === 'due') return entry?.eligible ? refused : (entry?.code ?? 'not-found')
  if (task.phase !== 'finished') return task.phase
  if (isReverted(task)) return 'reverted'
  if (!task.hold || task.hold.waiting) return undefined
  return task.hold.reason.includes(' could run: ') ? (refused ?? 'the shift ended') : task.hold.code
}

/** What really happened to a task and its shift. Workers are counted over all nights, and faults in this one. */
function factsOf(sim, shift, task, isDone) {
  const { night } = sim
  const count = (list, kinds) => list.filter((it) => kinds.test(it)).length
  const repos = task.repos.map((name) => sim.repos.get(name))
  const commits = repos.flatMap(({ commits }) => [...commits.values()].filter((it) => it.task === task.id))
  return {
    sim,
    shift,
    task,
    repos,
    met: (kinds) => count(task.met, kinds),
    made: (manner) => commits.some((it) => it.manner === manner),
    struck: (kinds) => count(night.struck, kinds),
    everStruck: (kinds) => sim.nights.some(({ struck }) => count(struck, kinds) > 0),
    lowest: (cap) => Math.min(...night.saved.map((brief) => brief[cap])),
    isDone,
  }
}

const mishaps = /crash|hang|fail|lost|torn|power|pause|jump|host|stop|STOP|give no|overspends|limit|session|lingers/
/** It takes several mishaps, or an outage, to give a task up. */
const wasDogged = ({ met, struck }) => met(mishaps) + struck(mishaps) >= 2 || struck(/outage|host|half-saved/) > 0
const wasRed = (it) => it.met(/^fail$/) + it.struck(/ejects/) > 0 || it.sim.scenario.redBase
const hasRival = ({ task, sim }) => task.sharesFile && sim.tasks.size + sim.night.struck.length > 1
const saidNo = ({ met, everStruck }) => met(/drop|revert/) > 0 || everStruck(/revert by hand|branch closed/)
const wasBegunEarlier = ({ sim, task }) => task.night < sim.nights.length - 1 && !task.isSentBack
/** An earlier shift's changes are looked at when a shift opens, and then seldom. */
const wasMergedUnseen = ({ shift, struck }, id) => !shift.tasks.has(id) && struck(/merge by hand/) > 0
const isBlocked = (it) => it.task.blockers.some((id) => !it.isDone(id) || wasMergedUnseen(it, id))
const wasCommentedOn = ({ repos, task }) => repos.some(({ branches }) => branches.get(`shiftledger/${task.id}`)?.said)

/** Each cause for which a task may stay unmerged, with what must really be so. No other will do. */
const excuses = {
  'needs-human': ({ task }) => task.tier === 'judge',
  'several-repos': ({ task }) => task.repos.length > 1,
  'decision-taken': ({ met }) => met(/decides/),
  'guarded-files': ({ made }) => made('touches a guarded file'),
  'tests-changed': ({ made, task }) =>
    made('weakens an old test') || (made('extends an old test') && task.witness === 'agent'),
  'proves-nothing': ({ made }) => made('proves nothing'),
  'reviewer-objects': ({ made }) => made('special-cases the test'),
  'control-unknown': (it) => it.met(/give no answer/) || wasDogged(it),
  unproven: ({ task, met }) => task.repos.length === 0 || met(/changes nothing/),
  parked: ({ met }) => met(/asks|packet/),
  'witness-failed': (it) => wasRed(it) || wasDogged(it),
  'checks-red': (it) => wasRed(it) || wasDogged(it),
  flaky: (it) => wasRed(it) || it.met(/hang/),
  'base-red': ({ sim }) => sim.scenario.redBase,
  conflict: hasRival,
  'repair-limit': (it) => wasRed(it) || hasRival(it) || wasDogged(it),
  // Each host has a train of its own, so the others' merges move the base under it.
  'update-limit': ({ struck, sim }) => struck(/push to a base|merge/) > 0 || sim.scenario.hosts > 1,
  'review-comments': wasCommentedOn,
  'changes-requested': wasCommentedOn,
  heart: ({ struck }) => struck(/Heart|outage/) || struck(mishaps) >= 2,
  'merge-cap': ({ shift, lowest }) =>
    shift.merges.filter(({ by }) => by !== 'person').length + shift.mergesInDoubt.size >= lowest('mergeCap'),
  'max-sessions': ({ shift, lowest }) =>
    [...shift.leases.values()].filter(({ agent }) => agent).length >= lowest('maxSessions'),
  'token-budget': ({ sim }) => sim.night.brief.tokenBudget,
  'cost-budget': ({ sim }) => sim.night.brief.costBudget,
  // One that overspends has every session ended that is spending.
  abandoned: (it) => [...it.sim.tasks.values()].some(({ met }) => /overspends/.test(met)) || wasDogged(it),
  // A clock that is set back can put off a retry that was due.
  'step-failed': ({ met, struck }) => struck(/jump back/) || (met(mishaps) > 0 && met(mishaps) + struck(mishaps) >= 3),
  'host-lost': ({ struck }) => struck(/host|pause/),
  revoked: ({ everStruck }) => everStruck(/revert|by hand/),
  dropped: saidNo,
  closed: saidNo,
  reverted: saidNo,
  complete: (it) => saidNo(it) || it.struck(/retry/),
  undone: saidNo,
  blocked: isBlocked,
  'blocked-for-now': isBlocked,
  'parent-unmerged': isBlocked,
  'finished-earlier': wasBegunEarlier,
  'parked-earlier': wasBegunEarlier,
  'started-earlier': (it) => it.task.isPicked && wasBegunEarlier(it),
  'not-found': ({ sim, task }) => !sim.mind.tasks.some(({ id }) => id === task.id),
  'review-minutes': ({ task }) => task.isPicked,
}

function* workLeftUndone(sim, shift, events) {
  const { night } = sim
  const hadAllNight = !night.wasShort && shift.closed?.reason === 'review-at came'
  if (!hadAllNight && !shift.closed?.reason.startsWith('nothing more')) return
  const closingAt = events.find(({ type }) => type === 'shift.closing').seq
  // Once the close has begun, a raised cap, a new head or a new conflict comes too late.
  if (events.some(({ type, seq }) => type === 'brief.amended' && seq > closingAt)) return
  const closing = fold(shiftProjection, events.slice(0, closingAt))
  const wasJudged = (id) => closing.tasks.get(id)?.result || closing.tasks.get(id)?.hold?.waiting === false
  const movedLate = (id) => wasJudged(id) && workOf(closing, id) !== workOf(shift, id)
  const earlier = sim.nights.slice(0, -1).map((it) => fold(shiftProjection, eventsOf(it)))
  const latest = new Map([...earlier, shift].flatMap(({ tasks }) => [...tasks]))
  const isDone = (id) => latest.has(id) && isComplete(latest.get(id))
  const isInTime = (id) => {
    const freed = shift.merges.findLast(({ task }) => task === id)
    const isLate = ({ task, at }) => task === id && at >= events[closingAt - 1].at
    if (earlier.some(({ merges }) => merges.some(isLate))) return false
    return !freed || (freed.seq < closingAt && Date.parse(freed.at) < Date.parse(shift.brief.reviewAt))
  }
  const lateEvents = events.filter(
    ({ seq, at }) => seq > closingAt || Date.parse(at) >= Date.parse(shift.brief.reviewAt),
  )
  for (const task of night.tasks.map((id) => sim.tasks.get(id))) {
    const { id, blockers } = task
    const record = shift.tasks.get(id)
    const isLate = movedLate(id) || record?.recheckedSeq >= closingAt || !blockers.every(isInTime)
    const isAskedLate = lateEvents.some(({ actor, data }) => data.task === id && actor.startsWith('person'))
    if (isDone(id) || isLate || isAskedLate) continue
    // The close can hide a lasting cause: a lost host takes its plan with it, and a last look may fail or bring news.
    const isPlanLost = planOf(shift).get(id)?.code === 'lane-not-offered'
    const judged = isPlanLost || closing.tasks.get(id)?.hold?.waiting === false ? closing : shift
    const cause = isLost(closing, record?.host) ? 'host-lost' : causeOf(judged, id, latest.get(id))
    sim.count('unmerged', cause)
    if (!cause) yield `${id} is not merged, and the ledger has no lasting reason`
    else if (!excuses[cause]?.(factsOf(sim, shift, task, isDone))) yield `${id} is held as ${cause}, for no true cause`
  }
}

export function judgeProgress(sim) {
  const events = eventsOf(sim.night)
  const shift = fold(shiftProjection, events)
  for (const message of whyNotEnded(sim, shift)) sim.fail('progress', message)
  for (const message of workLeftUndone(sim, shift, events)) sim.fail('work left undone', message)
  for (const id of shift.tasks.keys()) sim.tasks.get(id).isSentBack = false
}
