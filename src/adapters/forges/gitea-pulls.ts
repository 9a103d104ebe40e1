import * as z from 'zod'
import type { PullRequest } from '../../events/merge.js'
import { askGitea, type Gitea, listGitea } from './gitea-api.js'
import type { Pull } from './pull-host.js'

/** `label` keeps the branch's name once the branch is gone. */
const sideSchema = z.object({ label: z.string(), sha: z.string(), repo_id: z.int() })

const pullSchema = z.object({
  number: z.int(),
  html_url: z.string(),
  body: z.string(),
  state: z.enum(['open', 'closed']),
  draft: z.boolean().optional(),
  merged: z.boolean(),
  merged_at: z.string().nullable(),
  updated_at: z.string(),
  merge_commit_sha: z.string().nullable(),
  labels: z.array(z.object({ name: z.string() })).nullable(),
  head: sideSchema,
  base: sideSchema,
})
type Answer = z.infer<typeof pullSchema>

/** Gitea goes on giving the branch's tip as the head of a finished pull request. Its own ref stays where it was. */
async function headOf(gitea: Gitea, { number, state, head }: Answer): Promise<string> {
  if (state === 'open') return head.sha
  const refSchema = z.object({ object: z.object({ sha: z.string() }) })
  const refs = z.union([z.tuple([refSchema]).transform(([ref]) => ref), refSchema])
  return (await askGitea(gitea, 'GET', `git/refs/pull/${number}/head`, refs)).object.sha
}

async function pullOf(gitea: Gitea, answer: Answer): Promise<Pull> {
  const unmerged = answer.state === 'open' ? 'OPEN' : 'CLOSED'
  return {
    number: answer.number,
    url: answer.html_url,
    state: answer.merged ? 'MERGED' : unmerged,
    isDraft: answer.draft === true,
    baseRefName: answer.base.label,
    headRefOid: await headOf(gitea, answer),
    mergeCommit: answer.merge_commit_sha ? { oid: answer.merge_commit_sha } : null,
    mergedAt: answer.merged_at,
    updatedAt: answer.updated_at,
    labels: answer.labels ?? [],
  }
}

const read = (gitea: Gitea, number: number): Promise<Answer> => askGitea(gitea, 'GET', `pulls/${number}`, pullSchema)

export const viewPull = async (gitea: Gitea, number: number): Promise<Pull> => pullOf(gitea, await read(gitea, number))

export const bodyOfPull = async (gitea: Gitea, number: number): Promise<string> => (await read(gitea, number)).body

function lastFinished(gitea: Gitea): Promise<Answer[]> {
  return askGitea(gitea, 'GET', 'pulls?state=closed&sort=recentupdate&limit=50', z.array(pullSchema))
}

/** Gitea cannot search by branch, so of the finished ones only the latest are looked at. */
export async function listPulls(gitea: Gitea, branch: string): Promise<Pull[]> {
  const all = [...(await listGitea(gitea, 'pulls?state=open', pullSchema)), ...(await lastFinished(gitea))]
  const own = all.filter(({ head, base }) => head.label === branch && head.repo_id === base.repo_id)
  return Promise.all(own.sort((a, b) => b.number - a.number).map((answer) => pullOf(gitea, answer)))
}

export async function listOpenPulls(gitea: Gitea): Promise<Pull[]> {
  return Promise.all((await listGitea(gitea, 'pulls?state=open', pullSchema)).map((answer) => pullOf(gitea, answer)))
}

export async function lastMerged(gitea: Gitea, base: string, count: number): Promise<Pull[]> {
  const merged = (await lastFinished(gitea)).filter((answer) => answer.merged && answer.base.label === base)
  return Promise.all(merged.slice(0, count).map((answer) => pullOf(gitea, answer)))
}

export async function openPull(gitea: Gitea, head: string, base: string, text: object): Promise<PullRequest> {
  const { number, url } = await askGitea(gitea, 'POST', 'pulls', pullSchema, { head, base, ...text }).then(
    (answer) => pullOf(gitea, answer),
    async (error) => {
      const open = (await listPulls(gitea, head)).find((pull) => pull.state === 'OPEN' && pull.baseRefName === base)
      return open ?? Promise.reject(error)
    },
  )
  return { number, url }
}

export async function editPull(gitea: Gitea, number: number, fields: object): Promise<void> {
  await askGitea(gitea, 'PATCH', `pulls/${number}`, pullSchema, fields)
}
