import type { ChangeStatus, PullRequest } from '../../events/merge.js'
import { limits } from '../../limits.js'
import { clip, oneLine } from '../../text/printable.js'
import type { Forge, Repo } from '../ports/repos.js'

/** What every host says of a pull request. */
export interface Pull extends PullRequest {
  state: 'OPEN' | 'CLOSED' | 'MERGED'
  isDraft: boolean
  baseRefName: string
  /** Of a finished one, the head that it ended with. */
  headRefOid: string
  mergeCommit: { oid: string } | null
  mergedAt: string | null
  /** It moves with a comment, a review, a label or an edit, but not with a check. */
  updatedAt: string
  labels: { name: string }[]
}

/** What a list of the open ones says of each. */
export interface ListedPull extends Pick<Pull, 'number' | 'baseRefName' | 'headRefOid' | 'updatedAt'> {
  /** The sum of its head's checks. It costs a request where the list lacks them. */
  checks(): Promise<ChangeStatus['checks']>
}

export interface MergeOrder {
  method: Repo['method']
  title: string
  body: string
}

export interface HostedComment {
  id: string
  url: string
  author: string
  body: string
  isBot: boolean
  /** Our own account wrote it. */
  isViewer: boolean
}

export interface HostedThread {
  path: string | null
  line: number | null
  isResolved: boolean
  comments: HostedComment[]
  /** Returns the new comment's URL. */
  reply(body: string): Promise<string>
}

export interface HostedReview extends HostedComment {
  verdict: 'approved' | 'changes' | 'comment' | 'dismissed'
  hasComments: boolean
}

/** All that has been said on a pull request, oldest first. */
export interface HostedDiscussion {
  threads: HostedThread[]
  reviews: HostedReview[]
  /** Those on the whole pull request. */
  comments: HostedComment[]
  /** Our own account has begun a review, and not sent it. */
  hasDraft: boolean
  /** Adds one at its foot, and returns the URL. */
  comment(body: string): Promise<string>
}

/** The pull requests of one repo: all that differs between the forges that have them. */
export interface PullHost<Own extends Pull = Pull> {
  /** Those from this branch of the repo itself, in any state, newest first. */
  list(branch: string): Promise<Own[]>
  /** All that are open, whoever opened them. */
  listOpen(): Promise<ListedPull[]>
  view(number: number): Promise<Own>
  /** If one is open already, returns that. */
  open(branch: string, base: string, text: { title: string; body: string }): Promise<PullRequest>
  bodyOf(number: number): Promise<string>
  edit(number: number, fields: { title?: string; body?: string; base?: string; state?: 'closed' }): Promise<void>
  /** Adds an open one's checks, and what the host's rules want, to what git says of it. */
  judge(seen: ChangeStatus, pull: Own): Promise<ChangeStatus>
  /** Merges exactly `seen.head`. `again` asks for a new look and another try. */
  merge(seen: ChangeStatus, pull: Own, order: MergeOrder): Promise<Awaited<ReturnType<Forge['merge']>> | 'again'>
  discussion(number: number): Promise<HostedDiscussion>
  mayWrite(login: string): Promise<boolean>
  /** Why it could not be used tonight, with the mend. */
  diagnose(): Promise<string | undefined>
}

export function fitTitle(title: string): string {
  return clip(oneLine(title), limits.githubTitleChars)
}
