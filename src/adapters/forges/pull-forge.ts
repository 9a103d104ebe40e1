// What the forges that have pull requests do alike.

import type { PullRequest } from '../../events/merge.js'
import { Failure, messageOf } from '../../failure.js'
import { limits } from '../../limits.js'
import { shortCommit } from '../../text/wording.js'
import { push } from '../git/advance.js'
import { branchPrefix, fetchTips, remoteOf } from '../git/branches.js'
import { isAncestor } from '../git/history.js'
import { runHooks } from '../git/hooks.js'
import type { ChangeRef, Forge, Repo } from '../ports/repos.js'
import { publishBranch, updateBranch } from './branch.js'
import { refuseByStatus } from './change-status.js'
import { withProof } from './pull-body.js'
import { fitTitle, type Pull, type PullHost } from './pull-host.js'
import { findPull, pollPull } from './pull-poll.js'
import { baseForPull, updatePull } from './pull-stack.js'
import { surveyPulls } from './pull-survey.js'
import { reply } from './pull-threads.js'
import { revertOnBase } from './revert.js'

interface Description {
  title: string
  body: string
}

/** A method of the forge, given the repo's host. */
type Hosted<Name extends 'publish' | 'merge' | 'revert'> = (
  host: PullHost,
  ...args: Parameters<Forge[Name]>
) => ReturnType<Forge[Name]>

function open(host: PullHost, branch: string, base: string, { title, body }: Description): Promise<PullRequest> {
  return host.open(branch, base, { title: fitTitle(title) || branch, body: withProof('', body) })
}

/** An empty title leaves it as it is. */
async function describe(host: PullHost, number: number, { title, body }: Description): Promise<void> {
  await host.edit(number, { title: fitTitle(title) || undefined, body: withProof(await host.bodyOf(number), body) })
}

async function pullToPublish(host: PullHost, repo: Repo, change: ChangeRef): Promise<Pull | undefined> {
  // A person may have closed it while a worker was at the task again.
  const known = change.pullRequest && (await host.view(change.pullRequest.number))
  if (known?.state === 'CLOSED') return known
  const found = await findPull(host, repo, change)
  return found?.state === 'CLOSED' && change.revived ? undefined : found
}

const publish: Hosted<'publish'> = async (host, repo, change, description) => {
  const pull = await pullToPublish(host, repo, change)
  const pullRequest = pull ? { number: pull.number, url: pull.url } : null
  // A push now could only bring back a branch that was deleted on purpose.
  if (pull && pull.state !== 'OPEN') return { remote: await remoteOf(repo), pullRequest }
  const remote = await publishBranch(repo, change)
  if (pull) {
    // Gitea knows a draft by its title.
    await describe(host, pull.number, pull.isDraft ? { ...description, title: '' } : description)
    return { remote, pullRequest }
  }
  const { base, published = change.head } = await fetchTips(repo, change)
  if (await isAncestor(repo.path, published, base)) return { remote, pullRequest: null }
  return { remote, pullRequest: await open(host, change.branch, await baseForPull(repo, change), description) }
}

const merge: Hosted<'merge'> = async (host, repo, change, { title, body = '', upToDate }) => {
  for (let attempt = 0; attempt < limits.gitAttempts; attempt++) {
    const { seen, pull } = await pollPull(host, repo, change)
    const refused = refuseByStatus(change, seen, upToDate)
    if (refused !== undefined) return { refused }
    if (seen.merge) return { commit: seen.merge.commit }
    if (pull === undefined) return { refused: `${change.branch} has no pull request` }
    if (pull.isDraft) return { refused: `${pull.url} is a draft` }
    // Only a squash of a branch that was brought up to date leaves out what the base has dropped.
    if (seen.droppedHistory === 'present')
      return {
        refused: `it has commits that ${change.base} has dropped. \`shiftledger recheck\` takes their changes out`,
      }
    const method = seen.droppedHistory ? 'squash' : repo.method
    const result = await host.merge(seen, pull, { method, title: `${fitTitle(title)} (#${pull.number})`, body })
    if (result !== 'again') return result
  }
  return { refused: `${change.base} kept moving` }
}

const revert: Hosted<'revert'> = async (host, repo, change, mergeCommit) => {
  const { commit, title, refused } = await revertOnBase(repo, change, mergeCommit)
  const remote = await remoteOf(repo)
  if (refused === undefined || remote === null) return { commit, pullRequest: null }
  const branch = `${branchPrefix}revert-${shortCommit(mergeCommit)}`
  await runHooks(repo, { commit, remote, branch })
  // If the branch is there already, an earlier call pushed it.
  const pushed = await push(repo.path, remote, commit, branch)
  if (typeof pushed !== 'string') throw new Failure('revert-refused', `${refused}\n${pushed.refused}`)
  const body = `This reverts commit ${mergeCommit}.`
  return { commit: null, pullRequest: await open(host, branch, change.base, { title, body }) }
}

async function close(host: PullHost, branch: string): Promise<PullRequest[]> {
  const pulls = (await host.list(branch)).filter(({ state }) => state === 'OPEN')
  for (const { number } of pulls) await host.edit(number, { state: 'closed' })
  return pulls.map(({ number, url }) => ({ number, url }))
}

export function pullForge(summary: string, hostOf: (repo: Repo) => Promise<PullHost>): Forge {
  return {
    summary,
    publish: async (repo, ...rest) => publish(await hostOf(repo), repo, ...rest),
    describe: async (repo, { number }, body) => describe(await hostOf(repo), number, { title: '', body }),
    poll: async (repo, change) => (await pollPull(await hostOf(repo), repo, change)).seen,
    survey: async (repo, changes) => surveyPulls(await hostOf(repo), repo, changes),
    update: async (repo, change) =>
      change.parents?.length ? updatePull(await hostOf(repo), repo, change) : updateBranch(repo, change),
    openBases: async (repo) => (await (await hostOf(repo)).listOpen()).map(({ baseRefName }) => baseRefName),
    reply: async (repo, { number }, ...rest) => reply(await hostOf(repo), repo, number, ...rest),
    close: async (repo, branch) => close(await hostOf(repo), branch),
    merge: async (repo, ...rest) => merge(await hostOf(repo), repo, ...rest),
    revert: async (repo, ...rest) => revert(await hostOf(repo), repo, ...rest),
    diagnose: (repo) =>
      hostOf(repo)
        .then((host) => host.diagnose())
        .catch(messageOf),
  }
}
