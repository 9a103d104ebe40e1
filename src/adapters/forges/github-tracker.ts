import * as z from 'zod'
import { Failure, messageOf } from '../../failure.js'
import type { Tracker } from '../ports/repos.js'
import { fitBody, gh, ghJson, type Target, targetOf } from './gh.js'

const issueUrlPattern = /^https:\/\/(\w[\w.-]*)\/(\w[\w-]*\/(?!\.+\/)[\w.-]+)\/(?:issues|pull)\/(\d+)\/?(?:[?#]\S*)?$/i
const commentsSchema = z.array(z.object({ body: z.string().nullish(), html_url: z.string() }))
const issueSchema = z.object({
  state: z.string(),
  pull_request: z.object({ merged_at: z.string().nullable() }).optional(),
})
const pageSize = 100

function parseIssueUrl(url: string): { target: Target; number: string } {
  const [, host, slug, number] = issueUrlPattern.exec(url.trim()) ?? []
  if (host && slug && number) return { target: { host: host.toLowerCase().replace(/^www\./, ''), slug }, number }
  throw new Failure('bad-issue', `issue must be a URL like https://github.com/OWNER/REPO/issues/1, not "${url}".`)
}

export const githubTracker: Tracker = {
  async isClosed(repo, number, slug) {
    try {
      const own = await targetOf(repo)
      // A repo on GitHub may well be merged with plain git.
      if (repo.forge !== 'github' && own.host !== 'github.com') return false
      const args = ['api', `repos/{owner}/{repo}/issues/${number}`]
      const { state, pull_request } = await ghJson({ ...own, slug: slug ?? own.slug }, args, issueSchema)
      return state === 'closed' && pull_request?.merged_at !== null
    } catch {
      return false
    }
  },

  async findComment(issueUrl, marker) {
    const { target, number } = parseIssueUrl(issueUrl)
    for (let page = 1; ; page++) {
      const path = `repos/${target.slug}/issues/${number}/comments?per_page=${pageSize}&page=${page}`
      const comments = await ghJson(target, ['api', path], commentsSchema).catch((error) => {
        const isMissing = /HTTP (404|410)/.test(messageOf(error))
        throw isMissing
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
}
