import { traitsOf } from '../../events/refusals.js'
import { busyWorkers, hostOf, refusalOn } from '../../projections/shift/lookups.js'
import type { Shift, TaskRecord } from '../../projections/shift/state.js'
import { idleRequests } from '../evidence/idle.js'
import { decideLosses } from '../hosts/loss.js'
import { awaitsPeer, isKeptByPeer } from '../hosts/peers.js'
import { isLeased, pausesOn, refuseFailedStarts } from '../lease/guards.js'
import { isPacketDue } from '../lease/packet.js'
import { abandon, isPastLate, reap } from '../lease/reap.js'
import { staleDescriptions } from '../merge/describe.js'
import { refuseUnlogged } from '../merge/guards.js'
import { recordHolds } from '../merge/holds.js'
import { type Act, isAct, type Move, movesOf } from '../merge/moves.js'
import { dueWithdrawals } from '../merge/withdraw.js'
import { isIssueDue } from '../plan/issues.js'
import { isExpired, refuseAction, refuseGrant } from './grant.js'
import { pendingWork, queuedTasks, unknownBlocked, type Wait } from './pending-work.js'
import { awaitedAnswers, dueAlerts } from './push.js'
import { isRetryDue } from './retry.js'

export type Step =
  | { kind: 'withdraw' | 'reap' | 'dispatch' | 'push' | 'packets' | 'commit' | 'hold' | 'issues' }
  | { kind: 'close-out'; task: string; act: Act }
  | { kind: 'describe'; task: string; repo: string }
  | { kind: 'close'; reason: string }

/** What the ledger cannot show. */
export interface Facts {
  host: string
  /** The plan may be out of date. */
  mustPlan?: boolean
  /** The supervisor of a live lease is gone. */
  hasOrphans?: boolean
  /** The configuration does not read, or is another branch's. */
  lacksConfig?: boolean
  /** The shift is to close once nothing more can happen without a person, and not only at `review-at`. */
  closeWhenDone?: boolean
}

export interface NextSteps {
  /** What can be done now, the most urgent first. A free place is filled before anything slow. */
  steps: Step[]
  waits: Wait[]
}

/** Whether what last held a task back, if anything did, is over. */
function couldLease(shift: Shift, host: string, task: string, now: number): boolean {
  const { code, reason } = refusalOn(shift, host, task) ?? {}
  if (code === 'leased') return !isLeased(shift, task)
  if (code === 'max-workers') return busyWorkers(shift) < shift.brief.maxWorkers
  if (code === 'agent-paused') return !pausesOn(shift, host, now).some((pause) => pause.reason === reason)
  if (code === 'spawn-refused') return !refuseFailedStarts(shift, host, task, now)
  return code === undefined || (traitsOf(code).transient === true && traitsOf(code).next === 'watcher')
}

function isDispatchDue(shift: Shift, facts: Facts, moves: { task: TaskRecord; move: Move }[], now: number): boolean {
  const { host } = facts
  if (refuseGrant(shift, host, now)) return false
  if (facts.mustPlan || idleRequests(shift, host, now).length > 0) return true
  const { plan } = hostOf(shift, host)
  const isAskingDue = [...shift.blockers.values()].every(({ failure }) => isRetryDue(failure, now))
  if (isAskingDue && unknownBlocked(shift, plan).length > 0) return true
  const requests = [
    ...queuedTasks(shift).filter((id) => plan.get(id)?.eligible && !isKeptByPeer(shift, id, host, now)),
    ...moves.filter(({ move }) => move.kind === 'lease').map(({ task }) => task.id),
  ]
  return !refuseAction(shift, host, now) && requests.some((id) => couldLease(shift, host, id, now))
}

function isReapDue(shift: Shift, { host, hasOrphans }: Facts, now: number): boolean {
  return !!hasOrphans || [reap(shift, host, now), abandon(shift), decideLosses(shift, host, now)].flat().length > 0
}

/** The close makes a commit of its own. */
function isCommitDue({ milestone, committed, commitFailure, closing }: Shift, now: number): boolean {
  return !closing && (!!commitFailure || milestone > (committed?.head.seq ?? 0)) && isRetryDue(commitFailure, now)
}

/** The grant is over, and so is either the work or the late window. */
function isOver(shift: Shift, host: string, now: number): boolean {
  const timing = hostOf(shift, host).settings?.timing
  return isExpired(shift.brief, now) && (shift.live.size === 0 || !timing || isPastLate(shift, timing, now))
}

function whyClose(shift: Shift, facts: Facts, { steps, waits }: NextSteps, now: number): string | undefined {
  if (shift.closing) return shift.closing.reason
  if (isOver(shift, facts.host, now)) return 'review-at came'
  // A poll is always about to be due, so it is no cause to go on.
  const isIdle =
    waits.length === 0 && steps.every((step) => step.kind === 'close-out' && ['poll', 'survey'].includes(step.act.kind))
  const isDone = facts.closeWhenDone && isIdle && !refuseGrant(shift, facts.host, now)
  return isDone ? 'nothing more could happen without a person' : undefined
}

/** The one answer to what a shift does next. A tick takes its steps, `run` sleeps until it has one, `explain` reads it. */
export function nextSteps(shift: Shift, facts: Facts, now: number): NextSteps {
  const { host } = facts
  const when = (isDue: boolean, step: Step): Step[] => (isDue ? [step] : [])
  const withdraw = when(dueWithdrawals(shift, now).length > 0, { kind: 'withdraw' })
  if (shift.stop && !shift.closing) return { steps: withdraw, waits: [{ task: null, what: '`resume`', until: null }] }
  const moves = movesOf(shift, host, now)
  const commit = when(isCommitDue(shift, now), { kind: 'commit' })
  const hold = when(recordHolds(shift, host, now, moves).length > 0, { kind: 'hold' })
  // The next merge waits for the last one's row. And a merge has each change polled that is not known to be at rest.
  const [isRowOwed, isMergeNext] = [!!refuseUnlogged(shift), moves.some(({ move }) => move.kind === 'merge')]
  const configured: Step[] = [
    ...when(isDispatchDue(shift, facts, moves, now), { kind: 'dispatch' }),
    ...when(dueAlerts(shift).length > 0, { kind: 'push' }),
    ...when(isIssueDue(shift), { kind: 'issues' }),
    ...(isRowOwed ? commit : []),
    ...(isMergeNext ? hold : []),
    ...moves.flatMap(({ task, move }): Step[] =>
      isAct(move) ? [{ kind: 'close-out', task: task.id, act: move }] : [],
    ),
    ...when(isPacketDue(shift, host, now), { kind: 'packets' }),
    ...(isRowOwed ? [] : commit),
    ...(isMergeNext ? [] : hold),
    ...staleDescriptions(shift, host).map((on): Step => ({ kind: 'describe', ...on })),
  ]
  const steps = [
    ...withdraw,
    ...when(isReapDue(shift, facts, now), { kind: 'reap' }),
    ...(facts.lacksConfig ? [] : configured),
  ]
  const waits = [
    ...pendingWork(shift),
    ...awaitedAnswers(shift).map((task) => ({ task, what: 'your answer', until: null })),
    ...(awaitsPeer(shift, host) ? [{ task: null, what: 'another host', until: null }] : []),
  ]
  const reason = whyClose(shift, facts, { steps, waits }, now)
  return { steps: reason === undefined ? steps : [...steps, { kind: 'close', reason }], waits }
}

/** As of the ledger's last event, so that a ledger file reads the same on any machine and any day. */
export function waitsOfTask(shift: Shift, task: string): Wait[] {
  const [host = ''] = shift.hosts.keys()
  const { waits } = nextSteps(shift, { host }, Date.parse(shift.at))
  return shift.closed ? [] : waits.filter((wait) => (wait.task ?? task) === task)
}
