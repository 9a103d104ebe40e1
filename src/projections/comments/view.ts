import type { Thread } from '../../events/comments.js'
import { code, link, prose } from '../../text/markdown.js'
import { clip } from '../../text/printable.js'
import { plural } from '../../text/wording.js'
import type { TaskRecord } from '../shift/state.js'
import { ignoredComments, placeOfThread, threadsOf, unansweredOf } from './lookups.js'

const commentChars = 300

export interface ShownThread extends Omit<Thread, 'unanswered'> {
  /** `untrusted`: nobody who is obeyed has written in it. */
  state: 'waiting' | 'answered' | 'untrusted'
}

export function shownThreadsOf(task: TaskRecord): ShownThread[] {
  return threadsOf(task).map(({ unanswered, ...thread }) => {
    if (unanswered !== null && !task.reviews?.replies.get(unanswered)?.posted) return { ...thread, state: 'waiting' }
    const isTrusted = thread.comments.some(({ trusted, own }) => trusted && !own)
    return { ...thread, state: isTrusted ? 'answered' : 'untrusted' }
  })
}

const states = { waiting: 'waits for a worker', answered: 'answered', untrusted: 'not obeyed' }

/** One Markdown item for each unresolved thread, and how many there are in all. */
export function threadItems(task: TaskRecord): { items: string[]; count: number } {
  const items = shownThreadsOf(task).map(({ url, state, comments, ...place }) => {
    const said = comments.map(({ author, text, trusted, own }) => {
      const name = own ? 'The worker' : code(author) + (trusted || state === 'untrusted' ? '' : ' (not obeyed)')
      return `${name}: ${prose(clip(text, commentChars))}`
    })
    const where = place.path === null ? 'The whole change' : code(placeOfThread(place))
    return [`${link(where, url)}, ${states[state]}.`, ...said].join('\n')
  })
  const omitted = [...(task.reviews?.pulls.values() ?? [])].reduce((sum, pull) => sum + pull.omitted, 0)
  return { items, count: items.length + omitted }
}

/** For a task's line in the digest. */
export function commentNotes(task: TaskRecord): string[] {
  if (task.takenUpIn) return []
  const waiting = task.hold?.code === 'review-comments' ? 0 : unansweredOf(task).flatMap((it) => it.threads).length
  const ignored = ignoredComments(task)
  const names = clip([...new Set(ignored.map(({ author }) => author))].join(', '), 100)
  return [
    ...(waiting > 0 ? [`${plural(waiting, 'review comment')} to answer, in a shift that names it`] : []),
    ...(ignored.length > 0 ? [`${plural(ignored.length, 'comment')} not obeyed, by ${names}`] : []),
  ]
}
