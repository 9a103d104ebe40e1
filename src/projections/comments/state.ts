import type { Discussion } from '../../events/comments.js'
import type { ProcessId } from '../../events/values.js'

export interface OpenPull extends Discussion {
  omitted: number
}

/** The one reply to a comment that a worker was given. `head` is the pull request's before that worker. */
export interface Reply extends Omit<Discussion, 'threads'> {
  /** It is on a line of the change. */
  isInline: boolean
  /** What the worker said. */
  text: string | null
  /** `tick` is null once the tick that reserved it has ended. */
  intent: { seq: number; holder: ProcessId; tick: string | null } | null
  settles: boolean
  posted: boolean
}

/** Unlike a task's result, these outlast its workers. */
export interface Reviews {
  /** By repo. */
  pulls: Map<string, OpenPull>
  /** By the comment that each answers. */
  replies: Map<string, Reply>
}
