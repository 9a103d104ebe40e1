import type { Grant } from '../events/lease.js'
import { promptPlaceholder, type Task } from '../events/task.js'
import type { LedgerEvent } from '../events/vocabulary.js'
import type { Check } from './facts.js'

/** The task whose work has merged or been undone, after which a closed issue no longer speaks for it. */
function overtakenIn({ type, data }: LedgerEvent): string | undefined {
  if (type === 'merge.landed' || type === 'task.dropped') return data.task
  if (type === 'task.recorded' && data.undone) return data.task
  return type === 'change.seen' && (data.partlyLanded || data.state === 'closed') ? data.task : undefined
}

/** Work that an earlier shift began comes with a remark, and may go on. */
function isUnwritten({ text, title }: Task, { cause, remark }: Grant): boolean {
  const prompt = text
    .split(/^## Task\s*$/m)
    .slice(1)
    .join('## Task')
  const rest = prompt.replace(promptPlaceholder, '').replace(title, '')
  return cause === 'first' && remark === null && prompt.includes(promptPlaceholder) && rest.trim() === ''
}

/** No worker is given a task that nobody wants done. */
export function checkUnwanted(): Check {
  const [closed, overtaken] = [new Set<string | undefined>(), new Set<string | undefined>()]
  return (event, { policy, tasks }, report) => {
    const { type, data } = event
    overtaken.add(overtakenIn(event))
    if (type === 'blocker.seen' && data.closed) closed.add(data.blocker)
    if (type === 'blocker.seen' && !data.closed) closed.delete(data.blocker)
    if (type !== 'lease.granted' || data.role !== 'work' || policy < 2) return
    const task = tasks.get(data.task)
    if (closed.has(task?.importedFrom) && !overtaken.has(data.task))
      report('issue-closed', `${data.task} was dispatched after its issue was seen closed`)
    if (task && isUnwritten(task, data)) report('placeholder', `${data.task} was dispatched with no prompt written`)
  }
}
