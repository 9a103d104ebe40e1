import { Failure } from '../../failure.js'
import { limits } from '../../limits.js'
import { oneLine } from '../../text/printable.js'
import { advance } from '../git/advance.js'
import { fetchTips } from '../git/branches.js'
import { cleanMergeTree } from '../git/history.js'
import { commitTree } from '../git/write.js'
import type { ChangeRef, Forge, Repo } from '../ports/repos.js'
import { publishBranch, updateBranch } from './branch.js'
import { refuseByStatus, statusInGit } from './change-status.js'
import { revertOnBase } from './revert.js'

async function buildMerge(repo: Repo, change: ChangeRef, base: string, title: string): Promise<string> {
  const tree = await cleanMergeTree(repo.path, base, change.head, `Merging ${change.branch}`)
  const parents = repo.method === 'squash' ? [base] : [base, change.head]
  return commitTree(repo.path, tree, parents, `${oneLine(title)}\n\nMerges ${change.branch} at ${change.head}.`)
}

/** Any remote, or none. There are no pull requests, and the repo's `check` command is run elsewhere. */
export const gitForge: Forge = {
  summary: 'merges branches',

  publish: async (repo, change) => ({ remote: await publishBranch(repo, change), pullRequest: null }),

  poll: async (repo, change) => statusInGit(repo, change, await fetchTips(repo, change)),

  update: updateBranch,

  async merge(repo, change, { title, upToDate }) {
    for (let attempt = 0; attempt < limits.gitAttempts; attempt++) {
      const tips = await fetchTips(repo, change)
      const seen = await statusInGit(repo, change, tips)
      const refused = refuseByStatus(change, seen, upToDate)
      if (refused !== undefined) return { refused }
      if (seen.merge) return { commit: seen.merge.commit }
      const commit = await buildMerge(repo, change, tips.base, title)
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
