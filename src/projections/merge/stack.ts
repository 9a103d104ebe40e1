// A stack is a task's change on top of other tasks' unmerged changes, which are its parents.

import { type Refusal, refusal, traitsOf } from '../../events/refusals.js'
import type { Parent, ParentStatus } from '../../events/stack.js'
import { witnessCommandOf } from '../../events/task.js'
import { clauses } from '../../text/wording.js'
import { checksOf, currentWitness } from '../evidence/lookups.js'
import { isDropped, isMerged, isReverted } from '../shift/lookups.js'
import type { Change, Shift, TaskRecord } from '../shift/state.js'

/** A parent's change in one repo, as git needs to know it. */
export interface ParentRef {
  branch: string
  head: string
  /** Its earlier heads that the child may hold. After a rebase they are no ancestors of `head`. */
  former: string[]
  /** The commit that brought it into the base. */
  landing: string | null
}

type Standing = Pick<ParentStatus, 'state' | 'why'>

export const unfinished = 'is not finished'

const unready = (why: string): Standing => ({ state: 'unready', why })
const undone = (why: string): Standing => ({ state: 'undone', why })

export function parentIdsOf({ parents = [] }: Pick<TaskRecord, 'parents'>): string[] {
  return [...new Set(parents.map(({ task }) => task))]
}

function unknownParent(task: string): ParentStatus {
  return { task, slot: '', ...unready('is in no recent shift'), changes: [], under: [], depth: 1 }
}

export function parentsOf(shift: Shift, task: TaskRecord): ParentStatus[] {
  return parentIdsOf(task).map((id) => parentStatusOf(shift, id) ?? unknownParent(id))
}

function unmergedParentsOf(shift: Shift, task: TaskRecord): ParentStatus[] {
  return parentsOf(shift, task).filter(({ state }) => state !== 'landed')
}

function lowestFirst(parents: ParentStatus[]): string[] {
  return [...new Set(parents.flatMap(({ task, under }) => [...under, task]))]
}

/** The tasks that must merge before this one, in an order in which they can. */
export function tasksUnder(shift: Shift, task: TaskRecord): string[] {
  return lowestFirst(unmergedParentsOf(shift, task))
}

function hasFault(task: TaskRecord, changes: Change[]): boolean {
  const next = task.hold && traitsOf(task.hold.code).next
  const isBroken = (change: Change): boolean => checksOf(task, change) === 'red' || !!change.seen?.conflicts.length
  return next === 'worker' || next === 'person' || currentWitness(task)?.passed === false || changes.some(isBroken)
}

/** Its evidence is in, and the watcher has no more to do for it. One that may merge unattended is waited for. */
function isAtRest(shift: Shift, task: TaskRecord, changes: Change[]): boolean {
  const isWitnessed = witnessCommandOf(task.document) === undefined || !!currentWitness(task)
  const isChecked = changes.every((change) => change.publishedAt && checksOf(task, change) !== 'pending')
  const isHeld = task.hold?.waiting === false || task.hold?.code === 'forge-rules'
  const isCurrent = changes.every((change) => !change.seen?.stack?.outdated && !awaitsPoll(shift, task, change))
  return isWitnessed && isChecked && !task.lease && !task.rechecker && (!!shift.closed || (isHeld && isCurrent))
}

function standingOfUnmerged(shift: Shift, task: TaskRecord, parents: ParentStatus[]): Standing {
  const changes = task.result?.changes ?? []
  const lower = parents.find(({ state }) => state === 'undone') ?? parents.find(({ state }) => state === 'unready')
  if (isDropped(task)) return undone('was dropped')
  if (task.phase !== 'finished' || !task.result) return unready(unfinished)
  if (isReverted(task)) return undone('was reverted')
  if (changes.some(({ seen }) => seen?.state === 'closed')) return undone('was closed without a merge')
  if (changes.length === 0) return unready('changes nothing')
  if (lower) return { state: lower.state, why: `is stacked on ${lower.task}, which ${lower.why}` }
  if (hasFault(task, changes)) return unready('has a fault')
  return isAtRest(shift, task, changes) ? { state: 'ready', why: 'has not merged' } : unready('is being checked')
}

export function ownStatusOf(shift: Shift, task: TaskRecord): ParentStatus {
  const changes = (task.result?.changes ?? []).map(({ repo, branch, head, merge }) =>
    merge && !merge.reverted ? { repo, head: merge.head, landing: merge.commit } : { repo, head, branch },
  )
  const known = { task: task.id, slot: shift.slot, changes }
  if (isMerged(task)) return { ...known, state: 'landed', why: 'has merged', under: [], depth: 0 }
  const parents = unmergedParentsOf(shift, task)
  const depth = 1 + Math.max(0, ...parents.map((it) => it.depth))
  return { ...known, ...standingOfUnmerged(shift, task, parents), under: lowestFirst(parents), depth }
}

/** Undefined for a task that neither this shift nor a recorded look at another knows. */
export function parentStatusOf(shift: Shift, id: string): ParentStatus | undefined {
  const task = shift.tasks.get(id)
  return shift.elsewhere?.get(id) ?? (task && ownStatusOf(shift, task))
}

/** Each parent's change as it stands now or, while that has none, as it last did. */
export function currentParentsOf(shift: Shift, task: TaskRecord): (Parent & ParentRef)[] {
  const { parents = [] } = task
  const latest = new Map(parents.map((parent) => [`${parent.repo} ${parent.task}`, parent]))
  return [...latest.values()].map((parent) => {
    const now = parentStatusOf(shift, parent.task)?.changes.find(({ repo }) => repo === parent.repo)
    const { head = parent.head, landing = null } = now ?? {}
    const known = parents.filter((it) => it.task === parent.task && it.repo === parent.repo)
    return { ...parent, head, landing, former: known.map((it) => it.head).filter((it) => it !== head) }
  })
}

/** What an event records of them. */
export function parentHeadsOf(shift: Shift, task: TaskRecord): Parent[] {
  return currentParentsOf(shift, task).map(({ landing: _landing, former: _former, ...parent }) => parent)
}

export function parentRefsOf(shift: Shift, task: TaskRecord, repo: string): ParentRef[] {
  return currentParentsOf(shift, task).filter((parent) => parent.repo === repo)
}

/** A change as a forge takes it. */
export function withParents(shift: Shift, id: string, change: Change): Change & { parents: ParentRef[] } {
  const task = shift.tasks.get(id)
  return { ...change, parents: task ? parentRefsOf(shift, task, change.repo) : [] }
}

/** What a poll of a child depends on. */
export function commitsOf(parents: ParentRef[]): string[] {
  return parents.map(({ landing, head }) => landing ?? head)
}

/** A parent has moved or landed since the forge was last asked about the change. */
export function awaitsPoll(shift: Shift, task: TaskRecord, { repo, seen }: Change): boolean {
  return commitsOf(parentRefsOf(shift, task, repo)).join() !== (seen?.askedOn ?? []).join()
}

/** What a change is compared with: its base, or the parents that it has yet to follow. */
export function groundOf({ base, seen }: Change): string {
  return seen?.stack?.lacks.map(({ branch }) => branch).join(' and ') || base
}

/** Why a task may not merge before others have. */
export function refuseUnmergedParents(shift: Shift, task: TaskRecord): Refusal | undefined {
  const parents = unmergedParentsOf(shift, task)
  const lost = parents.find(({ state }) => state === 'undone')
  const parent = lost ?? parents.find(({ state }) => state === 'unready') ?? parents[0]
  const kept = lost ? ', so it is held with its work kept' : ''
  // safeguard: merge: its parents have merged
  if (parent) return refusal('parent-unmerged', `it is stacked on ${parent.task}, which ${parent.why}${kept}`)
  return undefined
}

/** Whether every parent has merged, or could. */
export function isOnSoundParents(shift: Shift, task: TaskRecord): boolean {
  return parentsOf(shift, task).every(({ state }) => state === 'ready' || state === 'landed')
}

/** Why finished work has not merged. No hold is recorded after the close, when its parents may yet change. */
export function whyUnmerged(shift: Shift, task: TaskRecord): string | undefined {
  const { hold, parents, takenUpIn, result } = task
  if (takenUpIn) return `it goes on in ${takenUpIn}`
  if (!parents) return hold?.reason
  const isOwn = hold?.code !== 'parent-unmerged' || result?.changes.some(({ seen }) => seen?.stack?.clash.length)
  const reasons = clauses(refuseUnmergedParents(shift, task)?.reason, isOwn ? hold?.reason : undefined)
  return reasons || 'the changes under it have merged'
}

/** Keeps the order, but no task comes before one that it is stacked on. */
export function inStackOrder(shift: Shift, ids: string[]): string[] {
  const [listed, ordered] = [new Set(ids), new Set<string>()]
  const add = (id: string): void => {
    if (ordered.has(id)) return
    for (const parent of parentIdsOf(shift.tasks.get(id) ?? {})) if (listed.has(parent)) add(parent)
    ordered.add(id)
  }
  ids.forEach(add)
  return [...ordered]
}
