import { type Task, taskIdOf } from '../../events/task.js'
import { shortCommit } from '../../text/wording.js'
import type { Handlers } from '../projection.js'
import type { Draft, Shift, TaskRecord } from '../shift/state.js'

function promptOf({ id, document, result }: TaskRecord, text: string): string {
  const merges = result?.changes.flatMap(({ repo, merge }) => (merge ? `${repo} as ${shortCommit(merge.commit)}` : []))
  const before = `This follows the task ${id}, "${document.title}", which merged into ${merges?.join(' and ')}.`
  return `${text}\n\n${before} Build on that work.`
}

export function followUpsOf(shift: Shift): Draft[] {
  return [...shift.drafts.values()].filter(({ remark, approved }) => remark !== undefined && approved)
}

/** The Mind gives a draft another id when its name is taken. */
export function idOfDraft({ name, path }: Draft): Task['id'] {
  return path ? taskIdOf(path) : name
}

export const followUps: Handlers<Shift> = {
  'task.followed'(shift, { data: { task: id, draft: name, text }, seq }) {
    const task = shift.tasks.get(id)
    if (!task) return
    const { title, lane } = task.document
    const line = {
      kind: 'draft',
      title: `Follow up: ${title}`,
      text: promptOf(task, text),
      // The task's witness passes already. It would call a follow-up complete that had changed nothing.
      consequence: 'judge',
      lane,
      repos: task.repos.join(', '),
    } as const
    shift.drafts.set(name, { name, task: id, line, approved: true, path: null, remark: text })
    shift.milestone = seq
  },
}
