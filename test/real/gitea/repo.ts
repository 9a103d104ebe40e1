// What people and CI do to a repo on Gitea.
import { vi } from 'vitest'

export class GiteaRepo {
  constructor(gitea, slug) {
    Object.assign(this, { gitea, slug, url: `${gitea.url}/${slug}` })
  }

  api = (method, path, body = undefined, as = undefined) =>
    this.gitea.api(method, `/repos/${this.slug}${path && `/${path}`}`, body, as)

  cloneUrl = (as = 'ann') => `${this.url.replace('//', `//${as}:${this.gitea.tokens[as]}@`)}.git`
  pull = (number) => this.api('GET', `pulls/${number}`)
  /** Oldest first. */
  pulls = () => this.api('GET', 'pulls?state=all&sort=oldest')
  commentsOn = (number) => this.api('GET', `issues/${number}/comments`)
  openIssue = (fields = {}, as = undefined) => this.api('POST', 'issues', { title: 'An issue', ...fields }, as)
  close = (number) => this.api('PATCH', `issues/${number}`, { state: 'closed' })

  /** Nobody may push to main any more. `rules` are such as `required_approvals` and `status_check_contexts`. */
  protect = (rules = {}) =>
    this.api('POST', 'branch_protections', {
      rule_name: 'main',
      enable_status_check: 'status_check_contexts' in rules,
      ...rules,
    })

  /** Reports `{ unit: 'success' }`, or `pending`, `failure`, `warning`, on a commit. */
  async report(commit, checks) {
    for (const [context, state] of Object.entries(checks))
      await this.api('POST', `statuses/${commit}`, { context, state })
  }

  /** `verdict` is COMMENT, APPROVED or REQUEST_CHANGES. Each of `comments` is `{ path, line, body }`. */
  review(number, { as = 'bob', verdict = 'COMMENT', body = '', comments = [] } = {}) {
    const placed = comments.map(({ line, ...rest }) => ({ ...rest, new_position: line }))
    return this.api('POST', `pulls/${number}/reviews`, { event: verdict, body, comments: placed }, as)
  }

  comment = (number, body, as = 'night') => this.api('POST', `issues/${number}/comments`, { body }, as)

  /** All that shiftledger has replied on a pull request. `path` is null at its foot. */
  async repliesOn(number) {
    const reviews = await this.api('GET', `pulls/${number}/reviews`)
    const inline = await Promise.all(reviews.map(({ id }) => this.api('GET', `pulls/${number}/reviews/${id}/comments`)))
    return [...inline.flat(), ...(await this.commentsOn(number))]
      .filter(({ user }) => user.login === 'night')
      .map(({ path = null, body }) => ({ path, body }))
  }

  /** As the owner would, once Gitea has worked out that it can. Returns the commit. */
  async merge(number, { method = 'squash', deleteBranch = false } = {}) {
    const order = { Do: method, delete_branch_after_merge: deleteBranch }
    await vi.waitFor(() => this.api('POST', `pulls/${number}/merge`, order), { timeout: 60_000, interval: 250 })
    return (await this.pull(number)).merge_commit_sha
  }
}
