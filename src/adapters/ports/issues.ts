import type { RepoConfig } from '../../documents/config.js'
import type { IssueReference } from '../../documents/issue-reference.js'
import type { IssueText } from '../../documents/task/imported.js'

export interface Issue extends IssueText {
  /** What its task is called. No word of it is the issue's own. */
  id: string
  /** The repo whose tracker has it, if that is one of ours. */
  repo: string | undefined
  isClosed: boolean
  /** The addresses of the open issues that block it. */
  blockers: string[]
}

/**
 * The issues of GitHub, Gitea and Linear. `repos` say which servers are ours: no token is sent to any other. Of several,
 * the first is the one that a bare number or a label means. Every method throws a Failure that says how to mend it.
 */
export interface Issues {
  /** With all its comments and blockers. */
  read(repos: RepoConfig[], reference: IssueReference): Promise<Issue>
  /** The open issues that have a label, oldest first: in a team of Linear's, or else in the repo. */
  labelled(repos: RepoConfig[], label: string, linearTeam?: string): Promise<IssueReference[]>
  /** A pull request counts as closed once it has merged. A number is asked only of the first repo's own server. */
  isClosed(repos: RepoConfig[], reference: IssueReference): Promise<boolean>
  /** Safe to repeat. One that is closed already keeps its reason. */
  close(repos: RepoConfig[], address: string): Promise<void>
  /** Safe to repeat. One that was closed as not to be done stays so. */
  reopen(repos: RepoConfig[], address: string): Promise<void>
  /** The URL of the comment that holds the marker. An issue that is on no Gitea of ours is left to `gh`. */
  findComment(repos: RepoConfig[], address: string, marker: string): Promise<string | undefined>
  /** Returns the new comment's URL. */
  comment(repos: RepoConfig[], address: string, body: string): Promise<string>
}
