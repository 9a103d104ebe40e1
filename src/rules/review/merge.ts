import type { Heads } from '../../events/lease.js'
import { type Refusal, refusal } from '../../events/refusals.js'
import type { ProcessId } from '../../events/values.js'
import type { DataOf, NewEvent } from '../../events/vocabulary.js'
import { needsRecheck, whyStale } from '../../projections/evidence/lookups.js'
import { groundOf, parentsOf, refuseUnmergedParents } from '../../projections/merge/stack.js'
import { taskCommand } from '../../projections/review/commands.js'
import { changeOf, isDropped, isReverted } from '../../projections/shift/lookups.js'
import type { Change, Shift, TaskRecord } from '../../projections/shift/state.js'
import { unmergedOf } from '../../projections/shift/task-status.js'
import { clip } from '../../text/printable.js'
import { shortCommit } from '../../text/wording.js'
import type { OnChange } from '../merge/land.js'
import { refuseUnpushed } from '../merge/latest-word.js'
import { type Ruling, refuseLeased, refuseUnknownTask } from './verdicts.js'

const unfinished = { due: 'waiting for a worker', working: 'running', parked: 'parked', abandoned: 'abandoned' }

/** Why a task has no work that a person could merge. No cap, STOP, witness or check binds a person. */
export function refuseUnfinished(shift: Shift, id: string): Refusal | undefined {
  const task = shift.tasks.get(id)
  if (!task) return refuseUnknownTask(shift, id)
  if (task.takenUpIn)
    return refusal('taken-up', `${task.takenUpIn} has taken it up since. Use --shift ${task.takenUpIn}`)
  const leased = refuseLeased(shift, task)
  if (leased || task.phase === 'finished') return leased
  if (isDropped(task))
    return refusal('dropped', `it was dropped. \`${taskCommand(shift, 'retry', id)}\` brings it back`)
  return refusal('not-finished', `it is ${unfinished[task.phase]}. \`${taskCommand(shift, 'explain', id)}\` says why`)
}

function refuseChange(shift: Shift, task: TaskRecord, change: Change, reviewed: Heads): Refusal | undefined {
  const retry = `\`${taskCommand(shift, 'retry', task.id)}\` sends it back to a worker`
  const read = reviewed.find(({ repo }) => repo === change.repo)?.head ?? 'nothing'
  const conflicts = clip(change.seen?.conflicts.join(', ') ?? '', 300)
  if (change.seen?.state === 'closed') return refusal('closed', `${change.branch} was closed or deleted. ${retry}`)
  if (read !== change.head) {
    const moved = `${change.branch} has moved from ${shortCommit(read)} to ${shortCommit(change.head)}`
    return refusal('head-moved', `${moved} since it was shown. Read what is new, then merge again`)
  }
  if (conflicts) return refusal('conflict', `it conflicts with ${groundOf(change)} in ${conflicts}. ${retry}`)
  return refuseUnpushed(change)
}

/** Every repo of the task is judged, so that one which cannot merge holds back the others. */
export function refusePersonsMerge(shift: Shift, id: string, reviewed: Heads): Refusal | undefined {
  const task = shift.tasks.get(id)
  const early = refuseUnfinished(shift, id)
  if (early || !task) return early
  if (!task.result?.changes.length) return refusal('no-change', 'it changed nothing')
  if (isReverted(task))
    return refusal('reverted', `its merge was reverted. \`${taskCommand(shift, 'retry', id)}\` has it done again`)
  const [refused] = unmergedOf(task).flatMap((change) => refuseChange(shift, task, change, reviewed) ?? [])
  return refused
}

/** Not even a person merges a change before those under it: its branch would bring their work along. */
export function refuseAlone(shift: Shift, id: string): Refusal | undefined {
  const task = shift.tasks.get(id)
  const refused = task && !task.takenUpIn && unmergedOf(task).length > 0 && refuseUnmergedParents(shift, task)
  if (!refused) return undefined
  const mend = parentsOf(shift, task).some(({ state }) => state === 'undone')
    ? 'Have that done again with `retry`, or drop this one'
    : `\`${taskCommand(shift, 'merge --stack', id)}\` merges it with all that is under it`
  return refusal(refused.code, `${refused.reason}. ${mend}`)
}

export function refuseStale(shift: Shift, task: TaskRecord): Refusal | undefined {
  if (!needsRecheck(shift, task)) return undefined
  const [recheck, merge] = [taskCommand(shift, 'recheck', task.id), taskCommand(shift, 'merge', task.id)]
  const mend = `\`${recheck}\` gathers it again, and \`${merge} --anyway\` merges without that`
  return refusal('stale-evidence', `${whyStale(task)}. ${mend}`)
}

export function requestMerge(shift: Shift, on: OnChange, reviewed: Heads, holder: ProcessId): Ruling {
  const refused = refuseAlone(shift, on.task) ?? refusePersonsMerge(shift, on.task, reviewed)
  const [change, rival] = [changeOf(shift, on), shift.merging.get(on.repo)]
  if (refused) return refused
  if (!change || change.merge) return []
  if (rival) {
    const where = rival.queued ? "in the forge's queue" : 'under way'
    return refusal('in-line', `a merge of ${rival.task} into ${on.repo} is ${where}. Try again in a few minutes`)
  }
  return [{ type: 'merge.requested', data: { ...on, head: change.head, holder } }]
}

export function refuseRevert(shift: Shift, id: string): Refusal | undefined {
  if (!shift.tasks.has(id)) return refuseUnknownTask(shift, id)
  const own = shift.merges.filter(({ task }) => task === id)
  if (own.length === 0) return refusal('not-merged', 'it has not been merged')
  // A change is found merged by any commit that holds its edits, which may be another task's.
  const [first] = own
    .filter(({ reverted }) => !reverted)
    .flatMap(({ repo, commit }) => shift.merges.find((it) => it.repo === repo && it.commit === commit) ?? [])
    .filter(({ task }) => task !== id)
  if (!first) return undefined
  const mend = `\`${taskCommand(shift, 'revert', first.task)}\` undoes both`
  return refusal('not-merged', `it has no merge of its own: its edits came in with that of ${first.task}. ${mend}`)
}

/** The outcome of our own revert, unless a look has recorded it meanwhile. */
export function recordRevert(shift: Shift, data: DataOf<'merge.reverted'>): NewEvent[] {
  const merge = shift.merges.findLast(({ task, repo }) => task === data.task && repo === data.repo)
  return merge && !merge.reverted ? [{ type: 'merge.reverted', data }] : []
}
