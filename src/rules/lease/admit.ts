import { isDeepStrictEqual } from 'node:util'
import { baseTask } from '../../events/evidence.js'
import type { Grant } from '../../events/lease.js'
import type { Task } from '../../events/task.js'
import type { NewEvent } from '../../events/vocabulary.js'
import { isBaseCheck } from '../../projections/evidence/base.js'
import { parentHeadsOf } from '../../projections/merge/stack.js'
import { sessionsOf } from '../../projections/shift/counters.js'
import { refusalOn, startedTask } from '../../projections/shift/lookups.js'
import type { Shift } from '../../projections/shift/state.js'
import { commentsFor } from '../comments/answer.js'
import { openingRequest } from '../evidence/base.js'
import { idleRequests } from '../evidence/idle.js'
import { isKeptByPeer } from '../hosts/peers.js'
import { movesOf } from '../merge/moves.js'
import type { Earlier, Planned } from '../plan/eligibility.js'
import { dispatchOrder } from '../plan/plan.js'
import { carry, isCarried, parentsAtStart, recordForeignParents, whyNoParent } from '../plan/stack.js'
import { refuseAction } from '../shift/grant.js'
import { holdsLock } from '../shift/tick-lock.js'
import { reservationsOf } from './budget.js'
import { type Cast, chooseAgent } from './choice.js'
import { type Request, refuseLease } from './guards.js'
import { resumptionOf } from './resume.js'

interface Admission {
  host: string
  tick: string
  /** The id for the lease, should one be granted. */
  lease: string
  plan: Planned[]
  earlier: Map<string, Earlier>
  agents: Cast
  /** Tasks whose spawn this tick has already seen refused. */
  tried: Set<string>
  /** The repos that have a `check`. */
  checked?: string[]
}

interface Candidate {
  request: Request
  task: Task
  /** Set for work that comes from the plan. */
  entry?: Planned
}

const pausesBeforeYielding = 3

function workCandidates(shift: Shift, { plan, earlier }: Admission): Candidate[] {
  return dispatchOrder(shift, plan).flatMap((entry) => {
    // A parent may have been sent back since the plan was made.
    if (!startedTask(shift, entry.id) && entry.parents?.some((id) => whyNoParent(shift, earlier, id, entry.repos)))
      return []
    const { cause, remark } = shift.tasks.get(entry.id)?.due ?? { cause: 'first', remark: null }
    const inherited = cause === 'first' ? (earlier.get(entry.id)?.remark ?? null) : remark
    const request: Request = { task: entry.id, role: 'work', cause, remark: inherited, heads: [], session: true }
    return entry.task ? { request, task: entry.task, entry } : []
  })
}

/** An error that is taken for an outage may be this task's alone, and must not keep the agent from the others. */
function keepsPausing(shift: Shift, id: string): boolean {
  if (shift.tasks.get(id)?.due.cause !== 'again') return false
  const last = [...shift.leases.values()].filter(({ task }) => task === id).slice(-pausesBeforeYielding)
  return last.filter(({ exit }) => exit?.trouble?.kind === 'outage').length === pausesBeforeYielding
}

/**
 * Finished work goes before new work, so that it lands. But a witness or a repair takes no session that a named task
 * still needs: the person asked for that task, and can judge the other by hand.
 */
function candidatesOf(shift: Shift, admission: Admission, now: number): Candidate[] {
  const work = workCandidates(shift, admission).filter(({ task }) => !isKeptByPeer(shift, task.id, admission.host, now))
  const promised = work.filter(({ task, entry }) => entry?.source === 'named' || shift.tasks.has(task.id))
  // The order of dispatch puts them first.
  const picks = work.slice(promised.length)
  const closeOut = movesOf(shift, admission.host, now).flatMap(({ task, move }) =>
    move.kind === 'lease' ? { request: move.request, task: task.document } : [],
  )
  const hasSpareSession = shift.brief.maxSessions - sessionsOf(shift).length > promised.length
  const first = closeOut.filter(({ request }) => !request.session || hasSpareSession)
  const all = [...first, ...promised, ...closeOut.filter((candidate) => !first.includes(candidate)), ...picks]
  const yielding = all.filter(({ task }) => keepsPausing(shift, task.id))
  const lastTried = ({ task }: Candidate): number =>
    shift.leases.get(shift.tasks.get(task.id)?.workLease ?? '')?.seq ?? 0
  return [...all.filter((it) => !yielding.includes(it)), ...yielding.sort((a, b) => lastTried(a) - lastTried(b))]
}

function recordTask(shift: Shift, { task, entry }: Candidate, { earlier }: Admission): NewEvent[] {
  const known = shift.tasks.get(task.id)
  if (!entry || (known && isDeepStrictEqual([known.document, known.repos], [task, entry.repos]))) return []
  const { repos, source, reason } = entry
  const { decisions = [], undone, returned } = earlier.get(task.id) ?? {}
  const inherited = {
    ...(decisions.length > 0 && { decisions }),
    ...(undone && { undone }),
    ...(returned && { returned }),
  }
  const parents = startedTask(shift, task.id) ? [] : parentsAtStart(shift, earlier, task.id, entry.parents)
  const data = { task: task.id, document: task, repos, source, reason, ...inherited }
  return [
    ...recordForeignParents(shift, earlier, task.id, parents),
    { type: 'task.recorded', data: { ...data, ...(parents.length > 0 && { parents }) } },
  ]
}

/** The heads that a worker's task is stacked on. */
function parentsFor(shift: Shift, { request, entry }: Candidate, { earlier }: Admission): Pick<Grant, 'parents'> {
  const known = startedTask(shift, request.task)
  if (request.role !== 'work') return {}
  const parents = known ? parentHeadsOf(shift, known) : parentsAtStart(shift, earlier, request.task, entry?.parents)
  return parents.length > 0 ? { parents } : {}
}

/** Stacked work that an earlier shift finished takes no lease, and so no place under a cap. */
function carryOver(shift: Shift, admission: Admission, now: number): NewEvent[] {
  const { earlier, host } = admission
  if (refuseAction(shift, host, now)) return []
  const candidate = workCandidates(shift, admission).find(({ task }) => isCarried(shift, earlier, task.id))
  return candidate ? [...recordTask(shift, candidate, admission), ...carry(earlier, candidate.task.id, host)] : []
}

/** Grants the first lease that every guard allows. When there is none, it records the refusals that are news. */
export function admit(shift: Shift, admission: Admission, now: number): NewEvent[] {
  const { host, tick, lease, agents, tried } = admission
  // Another host may have begun the close. To record that as a refusal would hide what had held each task.
  if (!holdsLock(shift, host, tick, now) || shift.closing) return []
  const carried = carryOver(shift, admission, now)
  if (carried.length > 0) return carried
  const refusals: NewEvent[] = []
  for (const candidate of candidatesOf(shift, admission, now).filter(({ task }) => !tried.has(task.id))) {
    const { session, ...request } = candidate.request
    const agent = session ? chooseAgent(shift, agents, { ...candidate, host }, now) : null
    const refused = refuseLease(shift, { ...candidate, host, agent }, now)
    if (!refused && !(agent && 'code' in agent)) {
      // A task asks for its base's check, and is told of a refusal, but the result is every task's.
      const grant = {
        ...request,
        ...commentsFor(shift, candidate.request, admission.earlier.get(request.task)),
        ...parentsFor(shift, candidate, admission),
        task: isBaseCheck(request) ? baseTask : request.task,
        lease,
        host,
        tick,
        agent,
        ...(session ? reservationsOf(shift) : { reservedTokens: 0 }),
        ...resumptionOf(
          shift,
          { ...request, host, agent },
          candidate.task,
          admission.earlier.get(request.task)?.resumable,
        ),
      }
      return [...recordTask(shift, candidate, admission), { type: 'lease.granted', data: grant }]
    }
    if (refused && !isDeepStrictEqual(refused, refusalOn(shift, host, request.task))) {
      refusals.push({ type: 'lease.refused', data: { task: request.task, host, ...refused } })
    }
  }
  const planned = admission.plan.flatMap(({ eligible, repos }) => (eligible ? repos : []))
  const bases = admission.checked?.filter((repo) => planned.includes(repo)) ?? []
  const idle =
    openingRequest(shift, host, bases, now) ?? idleRequests(shift, host, now).find(({ task }) => !tried.has(task))
  if (!idle) return refusals
  const { session: _none, ...request } = idle
  return [{ type: 'lease.granted', data: { ...request, lease, host, tick, agent: null, reservedTokens: 0 } }]
}
