import { setTimeout as sleep } from 'node:timers/promises'
import * as z from 'zod'
import type { ChangeStatus } from '../../events/merge.js'
import { limits, second } from '../../limits.js'
import type { Repo } from '../ports/repos.js'
import { mayWrite } from './gitea-access.js'
import { askGitea, type Gitea, giteaFailure, giteaOf, messageIn, tryGitea } from './gitea-api.js'
import { listOpen, openPullStatus, viewBranch } from './gitea-poll.js'
import { bodyOfPull, editPull, listPulls, openPull, viewPull } from './gitea-pulls.js'
import { readDiscussion } from './gitea-reviews.js'
import { pullForge } from './pull-forge.js'
import type { MergeOrder, Pull, PullHost } from './pull-host.js'

/** Never `merge_when_checks_succeed`, which would merge whatever head is there by then. */
async function merge(
  gitea: Gitea,
  { head }: ChangeStatus,
  { number }: Pull,
  { method, title, body }: MergeOrder,
): ReturnType<PullHost['merge']> {
  const path = `pulls/${number}/merge`
  const order = { Do: method, head_commit_id: head, MergeTitleField: title, MergeMessageField: body }
  let reply = await tryGitea(gitea, 'POST', path, order)
  // After each push to either branch, Gitea takes a moment to work out whether it can merge.
  const isEarly = (): boolean => reply.status === 405 && /try again later/i.test(reply.text)
  for (let attempt = 1; isEarly() && attempt < limits.gitAttempts; attempt++) {
    // A check that it has put off begins only when somebody looks.
    await viewPull(gitea, number)
    await sleep(second)
    reply = await tryGitea(gitea, 'POST', path, order)
  }
  const after = await viewPull(gitea, number)
  if (after.state === 'MERGED' && after.mergeCommit) return { commit: after.mergeCommit.oid }
  if (isEarly() || ![403, 405, 409].includes(reply.status)) throw giteaFailure(gitea, path, reply)
  return reply.text.includes('merge push out of date') ? 'again' : { refused: messageIn(reply) }
}

const settingsSchema = z.object({
  default_branch: z.string(),
  permissions: z.object({ push: z.boolean() }),
  has_pull_requests: z.boolean(),
  allow_merge_commits: z.boolean(),
  allow_squash_merge: z.boolean(),
})

async function diagnose(gitea: Gitea, repo: Repo): Promise<string | undefined> {
  const { slug, tokenVariable } = gitea
  const [settings, account] = [await askGitea(gitea, 'GET', '', settingsSchema), `The account of $${tokenVariable}`]
  if (!settings.permissions.push) return `${account} cannot write to ${slug}. Use the token of one that can.`
  if (!settings.has_pull_requests) return `${slug} has pull requests turned off. Turn them on, or use forge: git.`
  if (!(repo.method === 'squash' ? settings.allow_squash_merge : settings.allow_merge_commits))
    return `${slug} does not allow method: ${repo.method}. Change the repo's "method".`
  const base = repo.base ?? settings.default_branch
  if ((await viewBranch(gitea, base)).user_can_merge) return undefined
  return `${account} may not merge into ${base}. Allow that in the branch's protection rule.`
}

async function hostOf(repo: Repo): Promise<PullHost> {
  const gitea = await giteaOf(repo)
  return {
    list: (branch) => listPulls(gitea, branch),
    listOpen: () => listOpen(gitea),
    view: (number) => viewPull(gitea, number),
    open: (...args) => openPull(gitea, ...args),
    bodyOf: (number) => bodyOfPull(gitea, number),
    edit: (...args) => editPull(gitea, ...args),
    judge: (...args) => openPullStatus(gitea, ...args),
    merge: (...args) => merge(gitea, ...args),
    discussion: (number) => readDiscussion(gitea, number),
    mayWrite: (login) => mayWrite(gitea, login),
    diagnose: () => diagnose(gitea, repo),
  }
}

export const giteaForge = pullForge('opens them on Gitea, Forgejo or Codeberg', hostOf)
