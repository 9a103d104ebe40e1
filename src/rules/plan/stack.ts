// Which tasks may start on blockers that have not merged, and which go on from an earlier shift to follow theirs.

import type { SealedChange } from '../../events/merge.js'
import type { Parent, ParentStatus } from '../../events/stack.js'
import { taskIdOf } from '../../events/task.js'
import type { DataOf, NewEvent } from '../../events/vocabulary.js'
import { limits } from '../../limits.js'
import {
  currentParentsOf,
  ownStatusOf,
  parentIdsOf,
  parentStatusOf,
  parentsOf,
  tasksUnder,
  unfinished,
} from '../../projections/merge/stack.js'
import type { Change, Shift, TaskRecord } from '../../projections/shift/state.js'
import { isNamed } from './eligibility.js'

/** What an earlier shift knows of a task's place in a stack. */
export interface EarlierStack {
  status: ParentStatus
  parents: Parent[]
  /** How that shift last knew them, since their own may be too old to be consulted. */
  lastKnown: ParentStatus[]
  /** Its finished work, if that is stacked and still open. */
  work?: Omit<DataOf<'work.sealed'>, 'task'> & Pick<DataOf<'task.carried'>, 'summary' | 'proof'>
}

type Earlier = Map<string, { awaited: boolean; stack?: EarlierStack }>

function asSealed(change: Change): SealedChange {
  const { repo, branch, base, from, head, files, insertions, deletions, checkedBy, debris } = change
  const size = { files, insertions, deletions }
  return { repo, branch, base, from, head, ...size, checkedBy, landed: false, ...(debris && { debris }) }
}

export function earlierStackOf(shift: Shift, task: TaskRecord): EarlierStack {
  const { parents = [], result, summary, proof } = task
  const known = { status: ownStatusOf(shift, task), parents, lastKnown: parentsOf(shift, task) }
  const isOpen = ({ merge, publishedAt, seen }: Change): boolean => !merge && !!publishedAt && seen?.state !== 'closed'
  if (parents.length === 0 || task.phase !== 'finished' || !result?.changes.length || !result.changes.every(isOpen))
    return known
  const { heads, changes, leftOut } = result
  return { ...known, work: { heads, changes: changes.map(asSealed), ...(leftOut && { leftOut }), summary, proof } }
}

export function isStacking({ brief, policy, openedAt }: Shift): boolean {
  return brief.stack === true && (policy >= 2 || openedAt === null)
}

function statusOf(shift: Shift, earlier: Earlier, id: string): ParentStatus | undefined {
  return parentStatusOf(shift, id) ?? earlier.get(id)?.stack?.status
}

/** Whether a stacked task that an earlier shift finished goes on here, with no worker. */
export function isCarried(shift: Shift, earlier: Earlier, id: string): boolean {
  const [stack, record] = [earlier.get(id)?.stack, shift.tasks.get(id)]
  if (!stack?.work || earlier.get(id)?.awaited) return false
  // A crash may have cut the events that carry it short.
  if (record) return record.phase === 'due' && record.due.cause === 'first'
  return isStacking(shift) && (isNamed(shift.brief, id) || parentIdsOf(stack).some((it) => shift.tasks.has(it)))
}

/** The finished tasks that are stacked, at any height, on one of these, and that a brief should name with it. */
export function childrenOf(earlier: Earlier, ids: string[]): string[] {
  const found = new Set(ids)
  for (const parent of found)
    for (const [id, { stack }] of earlier) if (stack?.work && parentIdsOf(stack).includes(parent)) found.add(id)
  return [...found].filter((id) => !ids.includes(id))
}

/** Why a task in these repos cannot start on a blocker, in words that follow the blocker's name. */
export function whyNoParent(shift: Shift, earlier: Earlier, id: string, repos: string[]): string | undefined {
  const status = statusOf(shift, earlier, id)
  if (status?.state !== 'ready') return status?.why ?? unfinished
  const foreign = status.changes.find(({ repo }) => !repos.includes(repo))
  if (foreign) return `changes ${foreign.repo}, which this task does not have`
  // safeguard: cap: the depth of a stack
  if (status.depth >= limits.stackDepth) return `tops a stack of ${status.depth}, the most that one may have`
  return undefined
}

/** The blockers that a task can start on, less those that come with another, or else the first that it must wait for. */
export function stackOn(
  shift: Shift,
  earlier: Earlier,
  blockers: Iterable<string>[],
  repos: string[],
): { parents: string[] } | { blocker: string; why: string | undefined } {
  const ready = new Set<string>()
  for (const list of blockers) {
    for (const blocker of list) {
      const why = whyNoParent(shift, earlier, blocker, repos)
      // That a blocker has yet to run needs no saying.
      if (why) return { blocker, why: why === unfinished ? undefined : why }
      ready.add(blocker)
    }
  }
  const lower = new Set([...ready].flatMap((id) => statusOf(shift, earlier, id)?.under ?? []))
  const parents = [...ready].filter((id) => !lower.has(id)).sort()
  const blocker = parents[limits.stackParents]
  if (blocker === undefined) return { parents }
  return { blocker, why: `is one of ${parents.length} to start on, and the most is ${limits.stackParents}` }
}

/** The parents of a task that this shift takes up: those that its branch has from before, and those of its plan. */
export function parentsAtStart(shift: Shift, earlier: Earlier, id: string, planned: string[] = []): Parent[] {
  const heads = planned.flatMap((task) =>
    (statusOf(shift, earlier, task)?.changes ?? []).flatMap(({ repo, branch, head }) =>
      branch ? { task, repo, branch, head } : [],
    ),
  )
  return [...(earlier.get(id)?.stack?.parents ?? []), ...heads]
}

/** What a session's checkouts are made from. The Mind does not say in which phase a completed task was. */
export function stackOf(shift: Shift, task: TaskRecord) {
  const { blockedBy, phase } = task.document
  const hasMergedBlockers = phase !== null || blockedBy.some((it) => !tasksUnder(shift, task).includes(taskIdOf(it)))
  return { parents: currentParentsOf(shift, task), hasMergedBlockers }
}

/** So that this ledger stands alone, it is told of the parents that only other shifts have. */
export function recordForeignParents(shift: Shift, earlier: Earlier, child: string, parents: Parent[]): NewEvent[] {
  const { lastKnown = [] } = earlier.get(child)?.stack ?? {}
  return parentIdsOf({ parents }).flatMap((id): NewEvent[] => {
    const data = earlier.get(id)?.stack?.status ?? lastKnown.find(({ task }) => task === id)
    return data && !parentStatusOf(shift, id) ? [{ type: 'task.seen', data }] : []
  })
}

export function carry(earlier: Earlier, task: string, host: string): NewEvent[] {
  const { status, work } = earlier.get(task)?.stack ?? {}
  if (!status || !work) return []
  const { summary, proof, ...sealed } = work
  return [
    { type: 'work.sealed', data: { task, ...sealed } },
    { type: 'task.carried', data: { task, slot: status.slot, host, summary, proof } },
  ]
}
