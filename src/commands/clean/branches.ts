import type { Repo } from '../../adapters/ports/repos.js'
import type { Config } from '../../documents/config.js'
import { messageOf } from '../../failure.js'
import { type FinishedWork, finishedWork } from '../../rules/shift/merged-work.js'
import type { Ports } from '../ports.js'
import { shiftsOf } from '../review/stats.js'
import type { MindRef } from '../shift/context.js'

export interface CleanedBranch {
  repo: string
  branch: string
  /** `here`, and the remote's name. */
  places: string[]
  /** Why it was not deleted. */
  kept?: string
}

interface Options {
  dryRun: boolean
  /** How many of the latest shifts to look at. Left out, all. */
  shifts?: number
}

async function cleanRepo(
  ports: Ports,
  repo: Repo,
  works: FinishedWork[],
  bases: Set<string>,
  dryRun: boolean,
): Promise<CleanedBranch[]> {
  const merged = await ports.worktrees.mergedBranches(repo, works)
  // A forge closes a pull request whose base is deleted, whoever opened it.
  const targets = merged.some(({ remote }) => remote) ? await ports.forge(repo).openBases?.(repo) : undefined
  const cleaned: CleanedBranch[] = []
  for (const found of merged) {
    const { branch, local, remote } = found
    const isBase = bases.has(branch) || targets?.includes(branch)
    let kept = found.kept ?? (isBase ? 'unmerged work is stacked on it' : undefined)
    if (!kept && !dryRun) kept = await ports.worktrees.deleteBranch(repo, found).then(() => undefined, messageOf)
    const places = [...(local ? ['here'] : []), ...(remote ? [remote.name] : [])]
    cleaned.push({ repo: repo.name, branch, places, ...(kept && { kept: ports.mask(kept) }) })
  }
  return cleaned
}

/** Deletes the branches of a Mind's merged tasks, here and on the remote. A repo that fails costs no other its turn. */
export async function cleanBranches(
  ports: Ports,
  ref: MindRef,
  config: Config,
  options: Options,
): Promise<CleanedBranch[]> {
  const { works, bases } = finishedWork(await shiftsOf(ports, ref, options.shifts))
  const cleaned: CleanedBranch[] = []
  for (const name of new Set(works.map(({ repo }) => repo))) {
    try {
      const repo = await ports.worktrees.find(config, ref.mind, name)
      if (repo)
        cleaned.push(
          ...(await cleanRepo(
            ports,
            repo,
            works.filter((it) => it.repo === name),
            bases,
            options.dryRun,
          )),
        )
    } catch (error) {
      ports.warn(`The merged branches of ${name} stay: ${ports.mask(messageOf(error))}`)
    }
  }
  return cleaned
}
