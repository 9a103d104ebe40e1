import * as z from 'zod'
import { Failure, hasCode, messageOf } from '../../failure.js'
import type { Tracker } from '../ports/repos.js'
import { gh, ghJson, parseIssueUrl, targetOf } from './gh.js'
import { fitBody } from './pull-body.js'

const commentsSchema = z.array(z.object({ body: z.string().nullish(), html_url: z.string() }))
const issueSchema = z.object({
  state: z.string(),
  pull_request: z.object({ merged_at: z.string().nullable() }).optional(),
})
const pageSize = 100

const isNotFound = (error: unknown): boolean => /HTTP (404|410)/.test(messageOf(error))

export const githubTracker = {
  async isClosed(repo, number, slug) {
    try {
      const own = await targetOf(repo)
      // A repo on GitHub may well be merged with plain git.
      if (repo.forge !== 'github' && own.host !== 'github.com') return false
      const args = ['api', `repos/{owner}/{repo}/issues/${number}`]
      const { state, pull_request } = await ghJson({ ...own, slug: slug ?? own.slug }, args, issueSchema)
      return state === 'closed' && pull_request?.merged_at !== null
    } catch (error) {
      if (isNotFound(error) || hasCode(error, 'no-remote', 'gh-missing', 'gh-login')) return false
      throw error
    }
  },

  async findComment(issueUrl, marker) {
    const { target, number } = parseIssueUrl(issueUrl)
    for (let page = 1; ; page++) {
      const path = `repos/${target.slug}/issues/${number}/comments?per_page=${pageSize}&page=${page}`
      const comments = await ghJson(target, ['api', path], commentsSchema).catch((error) => {
        throw isNotFound(error)
          ? new Failure('bad-issue', `${issueUrl} does not exist, or gh may not read it. Mend the brief's issue.`)
          : error
      })
      const found = comments.find(({ body }) => body?.includes(marker))
      if (found || comments.length < pageSize) return found?.html_url
    }
  },

  async comment(issueUrl, body) {
    const { target, number } = parseIssueUrl(issueUrl)
    return gh(target, ['issue', 'comment', number, '--body-file', '-'], fitBody(body))
  },
} satisfies Tracker
