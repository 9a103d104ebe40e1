import { refusal } from '../../events/refusals.js'
import { taskCommand } from '../../projections/review/commands.js'
import type { Shift } from '../../projections/shift/state.js'
import { isComplete } from '../../projections/shift/task-status.js'
import { refuseOnCluster, refuseWhileMerging } from './send-back.js'
import { type Ruling, refuseLeased, refuseUnknownTask } from './verdicts.js'

/** A repeat adds nothing, unless it gives another reason. */
export function decideDrop(shift: Shift, id: string, text: string | null): Ruling {
  const task = shift.tasks.get(id)
  if (!task) return refuseUnknownTask(shift, id)
  if (task.dropped && (text === null || text === task.dropped.text)) return []
  if (task.result?.changes.some(({ merge }) => merge && !merge.reverted))
    return refusal('merged', `it is merged. \`${taskCommand(shift, 'revert', id)}\` undoes that`)
  if (isComplete(task)) return refusal('complete', 'it is complete, and changed nothing')
  const refused = refuseWhileMerging(shift, task) ?? refuseLeased(shift, task) ?? refuseOnCluster(shift, task)
  return refused ?? [{ type: 'task.dropped', data: { task: id, text } }]
}
