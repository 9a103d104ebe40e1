import { readdir, realpath } from 'node:fs/promises'
import { dirname, isAbsolute, join, relative } from 'node:path'
import type { Config, RepoConfig } from '../../documents/config.js'
import type { Repo, Worktrees } from '../ports/repos.js'
import { fetchTips } from './branches.js'
import { buildCandidate } from './candidate.js'
import { diagnose, diagnoseGit, diagnoseHooks, inScratch, rehearse } from './diagnose.js'
import { log, mergeTree, split, treeOf } from './history.js'
import { inspectChange } from './inspect.js'
import { deleteBranch, mergedBranches } from './merged-branches.js'
import { diagnoseObstacles } from './obstacles.js'
import { checkOut, prepare } from './prepare.js'
import { discard, removeIfClean } from './remove.js'
import { isRepoRoot, repoRootOf } from './repo-root.js'
import { git } from './run.js'
import { seal } from './seal.js'
import { forkOf } from './stack.js'
import { pinSettings, unpinSettings } from './watch.js'

function named<Item extends { name: string }>(items: Item[], name: string): Item | undefined {
  return (
    items.find((item) => item.name === name) ?? items.find((item) => item.name.toLowerCase() === name.toLowerCase())
  )
}

async function beside(mindRoot: string, name: string): Promise<RepoConfig | undefined> {
  const entry = named(await readdir(dirname(mindRoot), { withFileTypes: true }), name)
  if (entry === undefined) return undefined
  const path = join(dirname(mindRoot), entry.name)
  const isRepo = isRepoRoot(path)
  return isRepo ? { name: entry.name, path, forge: 'git', method: 'merge', copy: [] } : undefined
}

/** Git works at the top of a checkout, so a project in a subfolder has its paths restated from there. */
function fromTop(repo: RepoConfig, top: string, folder: string): RepoConfig & { folder: string } {
  const globs = (list: string[] | undefined): string[] | undefined =>
    list?.map((glob) => join(folder.replace(/[\\*?[\]{}()!+@|]/g, '\\$&'), glob))
  const copy = repo.copy.map((entry) => (isAbsolute(entry) ? entry : join(folder, entry)))
  return { ...repo, path: top, folder, copy, tests: globs(repo.tests), guarded: globs(repo.guarded) }
}

async function find(config: Config, mindRoot: string, name: string): Promise<Repo | undefined> {
  const repo = named(config.repos, name) ?? (await beside(mindRoot, name))
  if (repo === undefined) return undefined
  const [path, mind] = [
    await realpath(repo.path).catch(() => undefined),
    await realpath(mindRoot).catch(() => mindRoot),
  ]
  const top = path && repoRootOf(path)
  return { ...(top && top !== path ? fromTop(repo, top, relative(top, path)) : repo), isMind: top === mind, mind }
}

/** The newest commit of the base that was merged into a branch: what it brought along is not the branch's work. */
async function lastUpdate(cwd: string, from: string, to: string, base: string): Promise<string | undefined> {
  const merges = await log(cwd, ['%P'], ['--first-parent', '--merges', `${from}..${to}`])
  if (merges.length === 0) return undefined
  const tips = [`--remotes=*/${base}`, '--ignore-missing', `refs/heads/${base}`]
  const mainline = new Set(split(await git(cwd, ['rev-list', '--first-parent', ...tips, `^${from}`])))
  return merges.map(([parents]) => parents?.split(' ')[1] ?? '').find((parent) => mainline.has(parent))
}

/** The plumbing command, so that no colour, prefix or external tool from the person's configuration applies. */
function patch(repo: Repo, from: string, to: string): Promise<string> {
  return git(repo.path, ['diff-tree', '--patch', '--find-renames', '--end-of-options', from, to, '--'])
}

async function diff(repo: Repo, from: string, to: string, base: string): Promise<string> {
  return patch(repo, (await lastUpdate(repo.path, from, to, base)) ?? from, to)
}

/** Where the base conflicted with what was seen, the diff starts from git's markers, and so shows how they were resolved. */
async function diffSince(repo: Repo, seen: string, to: string, base: string, onParents?: string): Promise<string> {
  const update = onParents ?? (await lastUpdate(repo.path, seen, to, base))
  return patch(repo, update ? (await mergeTree(repo.path, seen, update)).tree : seen, to)
}

const inspect: Worktrees['inspect'] = async (repo, change, settings) => {
  const { base, parents, candidate } = change
  const head = candidate?.commit ?? change.head
  const from = candidate?.onto ?? (await forkOf(repo.path, await fetchTips(repo, { base }), parents, head))
  const tree = await treeOf(repo.path, head)
  return { from, tree, ...(await inspectChange(repo.path, { from, head }, settings)) }
}

export const worktrees: Worktrees = {
  find,
  prepare,
  checkOut,
  seal,
  buildCandidate,
  inspect,
  removeIfClean,
  discard,
  mergedBranches,
  deleteBranch,
  diff,
  diffSince,
  inScratch,
  rehearse,
  pinSettings,
  unpinSettings,
  diagnoseGit,
  diagnose: async (repo) => (await diagnoseObstacles(repo)) ?? diagnose(repo),
  diagnoseHooks,
}

/** The same, where each repo that is found carries the sandbox of its configuration. */
export function worktreesOf(home: string): Worktrees {
  return {
    ...worktrees,
    async find(config, mind, name) {
      const repo = await find(config, mind, name)
      return repo && config.sandbox ? { ...repo, sandbox: { settings: config.sandbox, home, mind } } : repo
    },
  }
}
