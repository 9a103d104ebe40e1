import * as z from 'zod'
import { Failure, hasCode } from '../../failure.js'
import type { Repo } from '../ports/repos.js'
import { askGitea, type Gitea, giteaOf } from './gitea-api.js'
import { fitBody } from './pull-body.js'

const commentSchema = z.object({ body: z.string(), html_url: z.string() })
const issueSchema = z.object({ state: z.string(), pull_request: z.object({ merged: z.boolean() }).nullish() })

interface Issue {
  gitea: Gitea
  number: number
}

export async function isClosed(repo: Repo, number: number, slug?: string): Promise<boolean> {
  try {
    const own = await giteaOf(repo)
    const issue = await askGitea({ ...own, slug: slug ?? own.slug }, 'GET', `issues/${number}`, issueSchema)
    return issue.state === 'closed' && issue.pull_request?.merged !== false
  } catch (error) {
    if (hasCode(error, 'not-found', 'no-remote', 'gitea-login')) return false
    throw error
  }
}

/** This list has no pages. */
export async function findComment({ gitea, number }: Issue, marker: string): Promise<string | undefined> {
  const path = `issues/${number}`
  await askGitea(gitea, 'GET', path, issueSchema).catch((error) => {
    const missing = `${gitea.root}/${gitea.slug}/${path} does not exist, or the token may not read it.`
    throw hasCode(error, 'not-found') ? new Failure('bad-issue', `${missing} Mend the brief's issue.`) : error
  })
  const comments = await askGitea(gitea, 'GET', `${path}/comments`, z.array(commentSchema))
  return comments.find(({ body }) => body.includes(marker))?.html_url
}

export async function comment({ gitea, number }: Issue, body: string): Promise<string> {
  return (await askGitea(gitea, 'POST', `issues/${number}/comments`, commentSchema, { body: fitBody(body) })).html_url
}
