import type { Parent } from '../../events/stack.js'
import type { Handlers } from '../projection.js'
import { changeOf } from '../shift/lookups.js'
import type { Shift } from '../shift/state.js'

function addParents(shift: Shift, { task: id, parents }: { task: string; parents?: Parent[] | undefined }): void {
  const task = shift.tasks.get(id)
  if (!task || !parents) return
  const isListed = (known: Parent): boolean =>
    parents.some(({ task, head }) => task === known.task && head === known.head)
  task.parents = [...(task.parents ?? []).filter((known) => !isListed(known)), ...parents]
}

export const stacks: Handlers<Shift> = {
  'task.recorded'(shift, { data }) {
    addParents(shift, data)
    shift.elsewhere?.delete(data.task)
  },
  'lease.granted': (shift, { data }) => addParents(shift, data),
  'branch.updated'(shift, { data }) {
    const task = shift.tasks.get(data.task)
    if (task && data.parents) task.hold = null
    addParents(shift, data)
  },
  'change.seen'(shift, { data }) {
    const change = changeOf(shift, data)
    if (change && data.stack) change.from = data.stack.from
  },
  'task.seen'(shift, { data }) {
    shift.elsewhere ??= new Map()
    shift.elsewhere.set(data.task, data)
    const task = shift.tasks.get(data.task)
    if (task) task.takenUpIn = data.slot
  },
  'task.carried'(shift, { data: { task: id, host, summary, proof }, seq }) {
    const task = shift.tasks.get(id)
    if (task) Object.assign(task, { phase: 'finished', host, summary, proof })
    shift.milestone = seq
  },
}
