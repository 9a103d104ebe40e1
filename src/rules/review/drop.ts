import { refusal } from '../../events/refusals.js'
import type { Task } from '../../events/task.js'
import { taskCommand } from '../../projections/review/commands.js'
import type { Shift } from '../../projections/shift/state.js'
import { isComplete, planOf } from '../../projections/shift/task-status.js'
import { refuseOnCluster, refuseWhileMerging } from './send-back.js'
import { type Ruling, refuseLeased, refuseUnknownTask } from './verdicts.js'

function dropUnstarted(shift: Shift, id: string, text: string | null, document: Task | undefined): Ruling {
  const entry = planOf(shift).get(id)
  if (!entry || !document) return refuseUnknownTask(shift, id)
  const { source, reason } = entry
  return [
    { type: 'task.recorded', data: { task: id, document, repos: [], source, reason } },
    { type: 'task.dropped', data: { task: id, text } },
  ]
}

/** A repeat adds nothing, unless it gives another reason. `unstarted` is the file of a task that has never run. */
export function decideDrop(shift: Shift, id: string, text: string | null, unstarted?: Task): Ruling {
  const task = shift.tasks.get(id)
  if (!task) return dropUnstarted(shift, id, text, unstarted)
  if (task.dropped && (text === null || text === task.dropped.text)) return []
  if (task.result?.changes.some(({ merge }) => merge && !merge.reverted))
    return refusal('merged', `it is merged. \`${taskCommand(shift, 'revert', id)}\` undoes that`)
  if (isComplete(task)) return refusal('complete', 'it is complete, and changed nothing')
  const refused = refuseWhileMerging(shift, task) ?? refuseLeased(shift, task) ?? refuseOnCluster(shift, task)
  return refused ?? [{ type: 'task.dropped', data: { task: id, text } }]
}
