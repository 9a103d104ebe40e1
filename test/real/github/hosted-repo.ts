// What GitHub knows of one repo, and its rules for merging. Branches live in a real bare repo.

import { git, gitWith } from '../../support/git.js'
import { addReview, commentBy, viewerLogin } from './reviews.js'

const asGitHub = { GIT_COMMITTER_NAME: 'GitHub', GIT_COMMITTER_EMAIL: 'github@example.invalid' }
export const passing = ['SUCCESS', 'NEUTRAL', 'SKIPPED']
export const now = () => `${new Date().toISOString().slice(0, 19)}Z`

export function fail(message) {
  throw new Error(message)
}

export class HostedRepo {
  /** Issues and pull requests, which share their numbers. */
  items = []
  /** The checks that have reported on a pull request's head, as `{name: conclusion}`. Null is one that still runs. */
  ci = (_pull) => ({ unit: 'SUCCESS' })
  /** Checks that main's branch protection requires, and those that a ruleset does. */
  requiredChecks = []
  rulesetChecks = []
  requiresReview = false
  hasQueue = false
  settings = { viewerPermission: 'WRITE', mergeCommitAllowed: true, squashMergeAllowed: true, autoMergeAllowed: true }
  tokenReadsChecks = true
  permissions = { ann: 'admin', bob: 'write', [viewerLogin]: 'write' }

  constructor(slug, bare) {
    Object.assign(this, { slug, bare, url: `https://github.com/${slug}` })
  }

  tryGit(...args) {
    try {
      return git(this.bare, ...args)
    } catch {
      return undefined
    }
  }

  tipOf = (branch) => this.tryGit('rev-parse', '--verify', `refs/heads/${branch}`)
  item = (number) => this.items.find((item) => item.number === number)
  pull = (number) => this.pulls.find((pull) => pull.number === number)

  get pulls() {
    return this.items.filter((item) => item.headRefName).map((pull) => this.follow(pull))
  }

  openIssue(fields = {}, path = 'issues') {
    const number = fields.number ?? this.items.length + 1
    const names = { number, id: `${this.slug}#${number}`, url: `${this.url}/${path}/${number}` }
    this.items.push({ ...names, state: 'OPEN', title: '', body: '', labels: [], timeline: [], ...fields })
    return this.items.at(-1)
  }

  /** `review` is a review decision, `blocked` an unmet rule of any other kind, and `lagging` freezes the head. */
  openPull(headRefName, fields = {}) {
    const blank = { baseRefName: 'main', isDraft: false, isCrossRepository: false, isInMergeQueue: false }
    return this.follow(
      this.openIssue({ ...blank, headRefName, mergedAt: null, reviews: [], threads: [], ...fields }, 'pull'),
    )
  }

  /** An open pull request follows its branch, and what is armed goes on once nothing blocks it. */
  follow(pull) {
    if (pull.state !== 'OPEN' || pull.lagging || pull.isCrossRepository) return pull
    const tip = this.tipOf(pull.headRefName)
    if (tip === undefined) return Object.assign(pull, { state: 'CLOSED' })
    if (tip !== pull.headRefOid) {
      git(this.bare, 'update-ref', `refs/pull/${pull.number}/head`, tip)
      pull.headRefOid = tip
      pull.timeline.push({ __typename: 'PullRequestCommit' })
    }
    if (pull.autoMergeRequest && !this.isBlocked(pull)) {
      Object.assign(pull, { autoMergeRequest: null, isInMergeQueue: this.hasQueue })
      if (this.hasQueue) pull.timeline.push({ __typename: 'AddedToMergeQueueEvent' })
      else this.merge(pull.number)
    }
    return pull
  }

  /** No check moves it, nor does resolving a thread. */
  updatedAtOf(pull) {
    const { title, body, labels, isDraft, baseRefName, review, said, timeline } = pull
    const version = JSON.stringify([title, body, labels, isDraft, baseRefName, review, said, timeline.length])
    if (version !== pull.version) Object.assign(pull, { version, updatedAt: now() })
    return pull.updatedAt
  }

  checksOf = (pull) => pull.checks ?? this.ci(pull)
  reviewOf = (pull) => pull.review ?? (this.requiresReview ? 'REVIEW_REQUIRED' : null)
  treeOf = (pull) => this.tryGit('merge-tree', '--write-tree', pull.baseRefName, pull.headRefOid)

  isBlocked(pull) {
    const lacksCheck = (name) => !passing.includes(this.checksOf(pull)[name])
    const lacksReview = this.requiresReview && pull.review !== 'APPROVED'
    return pull.blocked || lacksReview || [...this.requiredChecks, ...this.rulesetChecks].some(lacksCheck)
  }

  mergeStateOf(pull) {
    if (pull.state !== 'OPEN' || pull.isCrossRepository || pull.computing) return 'UNKNOWN'
    if (!this.treeOf(pull)) return 'DIRTY'
    if (this.isBlocked(pull)) return 'BLOCKED'
    return Object.values(this.checksOf(pull)).every((result) => passing.includes(result)) ? 'CLEAN' : 'UNSTABLE'
  }

  /** Takes a pull request out of the queue. `checks` are those of the queue's own trial merge. */
  dequeue(number, reason, checks = {}) {
    const pull = this.item(number)
    if (!pull.isInMergeQueue) fail('Pull request is not in the merge queue')
    pull.isInMergeQueue = false
    pull.timeline.push({ __typename: 'RemovedFromMergeQueueEvent', reason, checks })
  }

  /** Merges whatever the rules say, as the queue or an admin does. Returns the commit. */
  merge(number, { method = 'SQUASH', subject = undefined, body = undefined, deleteBranch = false } = {}) {
    const pull = this.pull(number)
    const base = this.tipOf(pull.baseRefName)
    const parents = (method === 'SQUASH' ? [base] : [base, pull.headRefOid]).flatMap((parent) => ['-p', parent])
    const message = ['-m', subject ?? `${pull.title} (#${number})`, '-m', body ?? pull.body]
    const oid = gitWith(asGitHub, this.bare, 'commit-tree', this.treeOf(pull), ...parents, ...message)
    git(this.bare, 'update-ref', `refs/heads/${pull.baseRefName}`, oid, base)
    if (deleteBranch) {
      git(this.bare, 'update-ref', '-d', `refs/heads/${pull.headRefName}`)
      for (const child of this.items) if (child.baseRefName === pull.headRefName) child.baseRefName = pull.baseRefName
    }
    if (pull.isInMergeQueue) this.dequeue(number, 'merged')
    Object.assign(pull, { state: 'MERGED', mergeCommit: { oid }, mergedAt: now(), checks: this.checksOf(pull) })
    return oid
  }

  commentsOn = (number) => this.item(number).timeline.filter(({ __typename }) => __typename === 'IssueComment')

  comment(number, body, as = viewerLogin) {
    const item = this.item(number)
    const url = `${item.url}#issuecomment-${item.timeline.length + 1}`
    item.timeline.push({ ...commentBy(item, as, body, 'comment'), __typename: 'IssueComment', url })
    return item.timeline.at(-1)
  }

  review = (number, review = undefined) => addReview(this.item(number), review)
  close = (number) => Object.assign(this.item(number), { state: 'CLOSED' })

  /** All that shiftledger has replied on a pull request. `path` is null at its foot. */
  repliesOn(number) {
    const inline = this.item(number).threads.flatMap(({ path, comments }) => comments.map((it) => ({ ...it, path })))
    return [...inline, ...this.commentsOn(number)]
      .filter(({ viewerDidAuthor }) => viewerDidAuthor)
      .map(({ path = null, body }) => ({ path, body }))
  }
}
