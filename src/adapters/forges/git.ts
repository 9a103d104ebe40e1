import type { ChangeStatus } from '../../events/merge.js'
import { Failure } from '../../failure.js'
import { limits } from '../../limits.js'
import { textOf } from '../../projections/merge/message.js'
import { advance } from '../git/advance.js'
import { fetchTips, type Tips } from '../git/branches.js'
import { landsAs } from '../git/candidate.js'
import { cleanMergeTree } from '../git/history.js'
import { asRefusal, runHooks } from '../git/hooks.js'
import { commitTree } from '../git/write.js'
import type { ChangeRef, Forge, Repo } from '../ports/repos.js'
import { publishBranch, updateBranch } from './branch.js'
import { refuseByStatus, statusInGit } from './change-status.js'
import { revertOnBase } from './revert.js'
import { surveyInGit } from './survey.js'

/** The commit that merges a change, once the repo's hooks have accepted it. */
async function buildMerge(repo: Repo, change: ChangeRef, { base, remote }: Tips, message: string): Promise<string> {
  const tree = await cleanMergeTree(repo.path, base, change.head, `Merging ${change.branch}`)
  const isSquash = repo.method === 'squash'
  const commit = await commitTree(repo.path, tree, isSquash ? [base] : [base, change.head], message)
  await runHooks(repo, { commit, remote, branch: change.base, ...(isSquash && { message }) })
  return commit
}

async function statusOf(repo: Repo, change: ChangeRef, tips: Tips): Promise<ChangeStatus> {
  const [seen, candidate] = [await statusInGit(repo, change, tips), change.candidate]
  if (!candidate || seen.state !== 'open' || seen.droppedHistory === 'present') return seen
  // safeguard: train: what lands is what was judged
  const isSame = await landsAs(repo, tips.base, seen.head, candidate)
  return isSame ? { ...seen, landsAs: candidate.commit } : seen
}

/** Any remote, or none. There are no pull requests, and the repo's `check` command is run elsewhere. */
export const gitForge: Forge = {
  summary: 'merges branches',

  publish: async (repo, change) => ({ remote: await publishBranch(repo, change), pullRequest: null }),

  poll: async (repo, change) => statusOf(repo, change, await fetchTips(repo, change)),

  survey: surveyInGit,

  update: updateBranch,

  async merge(repo, change, options) {
    const { upToDate, isStopped, ...message } = options
    for (let attempt = 0; attempt < limits.gitAttempts; attempt++) {
      const tips = await fetchTips(repo, change)
      const seen = await statusOf(repo, change, tips)
      const refused = refuseByStatus(change, seen, upToDate)
      if (refused !== undefined) return { refused }
      if (seen.merge) return { commit: seen.merge.commit }
      // What lands must be the branch's content, by which a squash is known again.
      if (seen.droppedHistory === 'present')
        return gitForge.merge(repo, { ...change, head: await updateBranch(repo, change) }, options)
      const method = seen.droppedHistory ? 'squash' : repo.method
      const commit = await buildMerge({ ...repo, method }, change, tips, textOf(message)).catch(asRefusal)
      if (typeof commit !== 'string') return commit
      if (await isStopped?.()) return { refused: 'a STOP came first' }
      const outcome = await advance(repo.path, tips.remote, change.base, tips.base, commit)
      if (outcome !== 'moved') return outcome === 'advanced' ? { commit } : outcome
    }
    return { refused: `${change.base} kept moving` }
  },

  /** It has no queue: a merge is made at once, or not at all. */
  async revert(repo, change, mergeCommit) {
    const { commit, refused } = await revertOnBase(repo, change, mergeCommit)
    if (refused === undefined) return { commit, pullRequest: null }
    throw new Failure('revert-refused', `${refused}\nThe revert is ready as commit ${commit} in ${repo.path}.`)
  },

  /** It needs nothing beyond the fetching and pushing that the worktrees diagnose. */
  diagnose: async () => undefined,
}
