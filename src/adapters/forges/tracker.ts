import type { Tracker } from '../ports/repos.js'
import { giteaIssueAt } from './gitea-api.js'
import * as gitea from './gitea-tracker.js'
import { githubTracker as github } from './github-tracker.js'

/** An issue is GitHub's, unless it is on the server of a repo with `forge: gitea`. */
export const tracker: Tracker = {
  isClosed: (repo, number, slug) => (repo.forge === 'gitea' ? gitea : github).isClosed(repo, number, slug),

  async findComment(url, marker, repos) {
    const issue = await giteaIssueAt(url, repos)
    return issue ? gitea.findComment(issue, marker) : github.findComment(url, marker)
  },

  async comment(url, body, repos) {
    const issue = await giteaIssueAt(url, repos)
    return issue ? gitea.comment(issue, body) : github.comment(url, body)
  },
}
