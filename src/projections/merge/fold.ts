import type { SealedChange } from '../../events/merge.js'
import type { FailureCause } from '../../events/values.js'
import type { LedgerEvent } from '../../events/vocabulary.js'
import { sameHeads } from '../evidence/lookups.js'
import { isLost } from '../hosts/fold.js'
import { another } from '../lease/tasks.js'
import type { Handlers } from '../projection.js'
import { changeOf, stamped, stampOf } from '../shift/lookups.js'
import type { Change, Merge, MergeIntent, RetriedStep, Shift } from '../shift/state.js'

function newChange(sealed: SealedChange): Change {
  return Object.assign({}, sealed, {
    publishedAt: null,
    remote: null,
    pullRequest: null,
    seen: null,
    stale: true,
    seenOpen: sealed.landed === false,
    updates: 0,
    inspection: null,
    check: null,
    reservation: null,
    merge: null,
  })
}

export function countFailure(shift: Shift, task: string, step: RetriedStep, at: string, cause: FailureCause): void {
  const setbacks = shift.tasks.get(task)?.setbacks
  setbacks?.set(step, another(setbacks.get(step), at, cause))
}

export function clearFailures(shift: Shift, task: string, step: RetriedStep): void {
  shift.tasks.get(task)?.setbacks.delete(step)
}

function markUndone(shift: Shift, id: string, how: string): void {
  const task = shift.tasks.get(id)
  if (task) task.undone = `${how} in ${shift.slot}`
}

function moveHead(shift: Shift, task: string, change: Change, head: string, at: string): void {
  const result = shift.tasks.get(task)?.result
  if (!result || head === change.head) return
  result.heads = result.heads.map((it) => (it.repo === change.repo ? { repo: it.repo, head } : it))
  change.head = head
  change.publishedAt = at
  change.check = null
  delete change.candidate
  change.updatedFrom &&= []
}

function intend(
  shift: Shift,
  event: LedgerEvent<'merge.reserved' | 'merge.requested'>,
  by: 'watcher' | 'person',
): void {
  const { task, repo, head, holder } = event.data
  const tick = event.type === 'merge.reserved' ? event.data.tick : null
  shift.merging.set(repo, {
    task,
    head,
    holder,
    by,
    queued: false,
    queuedSeq: 0,
    withdrawal: null,
    tick,
    ...stampOf(event),
  })
  const change = changeOf(shift, event.data)
  if (change) change.stale = true
}

function settle(shift: Shift, { task, repo }: { task: string; repo: string }): void {
  if (shift.merging.get(repo)?.task === task) shift.merging.delete(repo)
}

function isOpenAt({ seen }: Change, head: string | undefined): boolean {
  return seen?.state === 'open' && seen.head === head
}

/** A queue may have let go of a pull request in order to merge it, and a lost host may only be asleep. */
function mayYetLand(shift: Shift, change: Change, { by, head, holder, queued }: MergeIntent): boolean {
  const mayBeQueued = !!change.pullRequest && (queued || change.seen?.queued !== false)
  return by === 'watcher' && isOpenAt(change, head) && (mayBeQueued || isLost(shift, holder.host))
}

export const changes: Handlers<Shift> = {
  'work.sealed'(shift, { data, seq }) {
    const task = shift.tasks.get(data.task)
    if (!task) return
    task.result = {
      heads: data.heads,
      changes: data.changes.map(newChange),
      ...(data.leftOut && { leftOut: data.leftOut }),
      needsProof: shift.policy >= 2,
      evidence: [],
      witness: null,
    }
    clearFailures(shift, data.task, 'seal')
    shift.milestone = seq
  },
  'worktree.removed'(shift, { data }) {
    const task = shift.tasks.get(data.task)
    // Worktrees are removed in the order of the checkouts, and no further than the first that must stay.
    if (task?.checkouts.at(-1)?.repo === data.repo) task.folder = null
  },
  'branch.pushed'(shift, { data, at }) {
    const change = changeOf(shift, data)
    if (!change) return
    change.publishedAt = at
    change.remote = data.remote
    change.pullRequest = data.pullRequest
    clearFailures(shift, data.task, 'publish')
  },
  'branch.updated'(shift, { data, at }) {
    const change = changeOf(shift, data)
    if (!change) return
    const result = shift.tasks.get(data.task)?.result
    const review = result?.evidence.findLast(({ kind, heads }) => kind === 'review' && sameHeads(heads, result.heads))
    const updatedFrom = [...(change.updatedFrom ?? []), change.head]
    moveHead(shift, data.task, change, data.head, at)
    change.updatedFrom = updatedFrom
    // The reviewer read the task's own diff, which an update leaves as it was.
    if (review) result?.evidence.push({ ...review, heads: result.heads })
    if (data.parents) change.restacks = (change.restacks ?? 0) + 1
    else change.updates += 1
    change.stale = true
    clearFailures(shift, data.task, 'update')
  },
  'change.seen'(shift, event) {
    const change = changeOf(shift, event.data)
    if (!change) return
    change.seen = stamped(event)
    change.stale = false
    if (event.data.partlyLanded) markUndone(shift, event.data.task, 'a person merged only a part of its work')
    change.seenOpen ||= event.data.state === 'open'
    if (!isOpenAt(change, shift.mergesInDoubt.get(event.data.task))) shift.mergesInDoubt.delete(event.data.task)
    if (!change.merge) moveHead(shift, event.data.task, change, event.data.head, event.at)
    clearFailures(shift, event.data.task, 'look')
  },
  'repo.surveyed'(shift, event) {
    const { repo, changed } = event.data
    const host = shift.hosts.get(event.data.host)
    if (host) host.surveys = new Map(host.surveys).set(repo, stampOf(event))
    for (const task of changed) {
      const change = changeOf(shift, { task, repo })
      if (change) change.stale = true
    }
  },
  'lease.granted'(shift, { data: { task, role, gathers, heads } }) {
    if (role !== 'check' || gathers) return
    const change = changeOf(shift, { task, repo: heads[0]?.repo ?? '' })
    if (change?.seen?.behindBy) change.checkedWith = change.seen.behindBy
  },
  'closeout.failed'(shift, { data, at }) {
    countFailure(shift, data.task, data.step, at, data)
    for (const change of shift.tasks.get(data.task)?.result?.changes ?? []) change.stale = true
  },
  'heart.read'(shift, event) {
    const { verdict, reasons, code } = event.data
    const previous = shift.heart?.failure
    shift.heart = stamped(event)
    if (verdict === 'UNREADABLE')
      shift.heart.failure = another(previous, event.at, { reason: reasons.join('; '), code })
  },
  'task.reread'(shift, { data: { task, ...reading } }) {
    const result = shift.tasks.get(task)?.result
    if (result) result.reading = reading
  },
  'reread.failed'(shift, { data, at }) {
    countFailure(shift, data.task, 'merge', at, data)
  },
  'merge.refused'(shift, { data: { task: id, ...hold } }) {
    const task = shift.tasks.get(id)
    if (task) task.hold = hold
  },
  'merge.reserved'(shift, event) {
    intend(shift, event, 'watcher')
    const change = changeOf(shift, event.data)
    if (change) change.reservation = stamped(event)
  },
  'merge.requested'(shift, event) {
    intend(shift, event, 'person')
  },
  'merge.queued'(shift, { data, seq }) {
    const intent = shift.merging.get(data.repo)
    if (intent?.task === data.task) Object.assign(intent, { queued: true, queuedSeq: seq })
  },
  'merge.withdrawn'(shift, { data }) {
    settle(shift, data)
    shift.mergesInDoubt.delete(data.task)
    const change = changeOf(shift, data)
    if (change) change.reservation = null
  },
  'withdrawal.failed'(shift, { data, at }) {
    const intent = shift.merging.get(data.repo)
    if (intent?.task === data.task) intent.withdrawal = another(intent.withdrawal, at, data)
  },
  'tick.ended'(shift, { data }) {
    for (const intent of shift.merging.values()) if (intent.tick === data.tick) intent.tick = null
  },
  'merge.landed'(shift, event) {
    const { data } = event
    const change = changeOf(shift, data)
    const reservation = data.by === 'watcher' ? (change?.reservation ?? null) : null
    const pullRequest = change?.pullRequest ?? null
    const merge: Merge = Object.assign(stamped(event), { pullRequest, reservation, reverted: null })
    shift.merges.push(merge)
    shift.milestone = event.seq
    settle(shift, data)
    if (change) change.merge = merge
    shift.mergesInDoubt.delete(data.task)
  },
  'issue.closed'(shift, { data: { task, failure } }) {
    const result = shift.tasks.get(task)?.result
    if (result) result.issueClosing = { failure }
  },
  'issue.reopened'(shift, { data: { task, failure } }) {
    const result = shift.tasks.get(task)?.result
    if (result) result.issueReopening = { failure }
  },
  'merge.failed'(shift, { data, at }) {
    const intent = shift.merging.get(data.repo)
    const code = data.assumed ? undefined : (data.code ?? 'merge-refused')
    if (intent?.by === 'watcher') countFailure(shift, data.task, 'merge', at, { reason: data.reason, code })
    settle(shift, data)
    const change = changeOf(shift, data)
    if (!change) return
    change.stale = true
    if (data.assumed && intent && mayYetLand(shift, change, intent)) shift.mergesInDoubt.set(data.task, intent.head)
    if (!data.assumed && !shift.mergesInDoubt.has(data.task)) change.reservation = null
  },
  'merge.reverted'(shift, event) {
    const merge = shift.merges.findLast(({ task, repo }) => task === event.data.task && repo === event.data.repo)
    if (merge) merge.reverted = stamped(event)
    markUndone(shift, event.data.task, 'its merge was reverted or dropped')
    shift.milestone = event.seq
  },
}
