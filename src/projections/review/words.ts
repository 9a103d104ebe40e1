// What a person tells a task's next worker, and is shown again when its work comes back.

import type { Heads } from '../../events/lease.js'
import { isReverted } from '../shift/lookups.js'
import type { Shift, TaskRecord } from '../shift/state.js'

/** `standing` is what the next worker was to be told already. */
export type Word =
  | { kind: 'answer'; question: string; text: string }
  | { kind: 'remark'; text: string | null }
  | { kind: 'revert' | 'standing'; text: string }

/** The words that no worker has had yet. */
export function unreadWords(task: TaskRecord): Word[] {
  const { phase, due, unread, revertReason } = task
  if (phase === 'due') return unread ?? (due.remark ? [{ kind: 'standing', text: due.remark }] : [])
  return revertReason && isReverted(task) ? [{ kind: 'revert', text: revertReason }] : []
}

export function forWorker(word: Word): string {
  if (word.kind === 'answer') return `You asked: ${word.question}\nThe answer: ${word.text}`
  if (word.kind === 'remark') return `A person sent this task back${word.text ? `: ${word.text}` : '.'}`
  return word.kind === 'revert' ? `A person reverted its merge, and said why: ${word.text}` : word.text
}

function forPerson(word: Word): string[] {
  if (word.kind === 'answer') return [`${word.text} (asked: ${word.question})`]
  return word.kind === 'standing' || word.text === null ? [] : [word.text]
}

/** Work starts afresh after a merge, and a task that has none finished was last seen when it was last sent back. */
function headsSeen({ result, returned }: TaskRecord): Heads {
  if (!result) return returned?.heads ?? []
  return result.changes.flatMap(({ repo, head, merge }) => (merge ? [] : { repo, head }))
}

/** For a fold: the person has looked at the task, and said these words. */
export function markReturned({ slot }: Shift, task: TaskRecord, words: Word[]): void {
  task.returned = { slot, remark: words.flatMap(forPerson).join('\n') || null, heads: headsSeen(task) }
}
