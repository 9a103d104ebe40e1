import * as z from 'zod'
import { Failure, messageOf } from '../../failure.js'
import { limits } from '../../limits.js'
import { shortCommit } from '../../projections/text.js'
import { push } from '../git/advance.js'
import { branchPrefix, remoteOf } from '../git/branches.js'
import type { Forge } from '../ports/repos.js'
import { publishBranch, updateBranch } from './branch.js'
import { ghFailure, ghJson, targetOf, tryGh } from './gh.js'
import { lookAtPull } from './github-look.js'
import { describePull, findPull, fitTitle, openPull, viewPull } from './github-pulls.js'
import { revertOnBase } from './revert.js'
import { refuseSighted } from './sighting.js'

/** GitHub's or gh's own no. After any other error, such as a timeout, the merge may still happen. */
const definiteNo = /is not mergeable|was modified|not allowed|still a draft|rule violations|correct permissions/i

const publish: Forge['publish'] = async (repo, change, description) => {
  const target = await targetOf(repo)
  const pull = await findPull(target, repo, change)
  const pullRequest = pull ? { number: pull.number, url: pull.url } : null
  // A push now could only bring back a branch that was deleted on purpose.
  if (pull && pull.state !== 'OPEN') return { remote: await remoteOf(repo), pullRequest }
  const remote = await publishBranch(repo, change)
  if (pull) await describePull(target, pull.number, description)
  return { remote, pullRequest: pullRequest ?? (await openPull(target, change.branch, change.base, description)) }
}

const merge: Forge['merge'] = async (repo, change, { title, upToDate }) => {
  const target = await targetOf(repo)
  for (let attempt = 0; attempt < limits.gitAttempts; attempt++) {
    const { seen, pull } = await lookAtPull(target, repo, change)
    const refused = refuseSighted(change, seen, upToDate)
    if (refused !== undefined) return { refused }
    if (seen.merge) return { commit: seen.merge.commit }
    if (pull === undefined) return { refused: `${change.branch} has no pull request` }
    if (pull.isDraft) return { refused: `${pull.url} is a draft` }

    const args = ['pr', 'merge', String(pull.number), `--${repo.method}`, '--match-head-commit', seen.head]
    const ran = await tryGh(target, [...args, '--subject', `${fitTitle(title)} (#${pull.number})`])
    // The exit code is 0 for a merge that is only queued, and may not be for one that happened.
    const { state, mergeCommit } = await viewPull(target, pull.number)
    if (state === 'MERGED' && mergeCommit) return { commit: mergeCommit.oid }
    if (ran.error === undefined) return { queued: true }
    if (!definiteNo.test(ran.error)) throw ghFailure(args, ran)
    if (!ran.error.includes('Base branch was modified')) return { refused: ran.error.split('\n', 1).join('') }
  }
  return { refused: `${change.base} kept moving` }
}

const revert: Forge['revert'] = async (repo, change, mergeCommit) => {
  const target = await targetOf(repo)
  const { commit, title, refused } = await revertOnBase(repo, change, mergeCommit)
  const remote = await remoteOf(repo)
  if (refused === undefined || remote === null) return { commit, pullRequest: null }
  const branch = `${branchPrefix}revert-${shortCommit(mergeCommit)}`
  // If the branch is there already, an earlier call pushed it.
  const pushed = await push(repo.path, remote, commit, branch)
  if (typeof pushed !== 'string') throw new Failure('revert-refused', `${refused}\n${pushed.refused}`)
  const body = `This reverts commit ${mergeCommit}.`
  return { commit: null, pullRequest: await openPull(target, branch, change.base, { title, body }) }
}

const settingsSchema = z.object({
  full_name: z.string(),
  permissions: z.object({ push: z.boolean() }).optional(),
  allow_merge_commit: z.boolean().optional(),
  allow_squash_merge: z.boolean().optional(),
})

const diagnose: Forge['diagnose'] = async (repo) => {
  try {
    const settings = await ghJson(await targetOf(repo), ['api', 'repos/{owner}/{repo}'], settingsSchema)
    const name = settings.full_name
    if (settings.permissions?.push === false)
      return `gh's account cannot write to ${name}. Run gh auth login as one that can.`
    const allowed = repo.method === 'squash' ? settings.allow_squash_merge : settings.allow_merge_commit
    return allowed === false ? `${name} does not allow method: ${repo.method}. Change the repo's "method".` : undefined
  } catch (error) {
    return messageOf(error)
  }
}

export const githubForge: Forge = {
  summary: 'opens pull requests',
  publish,
  look: async (repo, change) => (await lookAtPull(await targetOf(repo), repo, change)).seen,
  update: updateBranch,
  merge,
  async withdraw(repo, { branch }) {
    const args = ['pr', 'merge', branch, '--disable-auto']
    const ran = await tryGh(await targetOf(repo), args)
    if (ran.error !== undefined) throw ghFailure(args, ran)
  },
  revert,
  diagnose,
}
