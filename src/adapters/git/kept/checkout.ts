// A checkout that one lease prepares and later ones use again, once it is put back to just what `setup` left.
import { hash } from 'node:crypto'
import { cp, readdir, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { outdatesSetup, type SetupRun } from '../../../rules/evidence/setup-inputs.js'
import { readJson, remove } from '../../files.js'
import type { Repo } from '../../ports/repos.js'
import { hasDescendants } from '../../processes/family.js'
import { systemTable } from '../../processes/table.js'
import { privateFolderOf, removeAll } from '../../sandbox/folders.js'
import { needsFilling } from '../fill.js'
import { stampOf } from '../furnished.js'
import { split } from '../history.js'
import { git } from '../run.js'
import { setUpWorktree } from '../set-up.js'
import { cleanExcept, switchCheckout } from '../switch.js'
import { differingEntries } from '../trees.js'
import { blankRecord, copyPaths, gitFolderOf, withoutSlash } from '../worktree-state.js'
import { type Inventory, restoreInventory, takeInventory } from './inventory.js'
import { trackedFilesRead, watchReads } from './reads.js'

/** It lies in the worktree's git folder, which no confined command can write. */
interface Prepared extends SetupRun {
  /** What `setup` ran on. */
  commit: string
  settings: string
  inventory: Inventory
}

const recordIn = (gitFolder: string): string => join(gitFolder, 'shiftledger-prepared.json')

/** A command may have marked a file in the index as one not to look at, so ours is kept beside it. */
const copyIndex = (gitFolder: string, from: string, to: string): Promise<void> =>
  cp(join(gitFolder, from), join(gitFolder, to), { preserveTimestamps: true })

function settingsOf(repo: Repo): string {
  const copies = copyPaths(repo).map((entry) => stampOf(repo.path, entry))
  return hash('sha256', JSON.stringify([repo, copies]))
}

/** In the sandbox, package managers keep their downloads beside the checkout. */
const rootsOf = (path: string, made: string[]): string[] => [
  ...made.map((entry) => join(path, entry)),
  join(privateFolderOf(path), 'cache'),
]

/** Runs `copy` and `setup` in a new checkout and, where another lease could start from the result, records it. */
export async function setUpToKeep(repo: Repo, path: string, commit: string, signal: AbortSignal): Promise<void> {
  const settings = settingsOf(repo)
  const since = repo.setup && (await watchReads(dirname(path)))
  const canTell = !needsFilling(path) && !repo.setup_every_time && (!repo.setup || since !== undefined)
  await setUpWorktree(repo, path, blankRecord, signal)
  const gitFolder = await gitFolderOf(path)
  // A server that `setup` started ends with this lease.
  if (!gitFolder || !canTell || (repo.setup && (await hasDescendants(systemTable)))) return
  const read = since ? await trackedFilesRead(path, since) : []
  const list = async (...flags: string[]): Promise<string[]> =>
    repo.setup || repo.copy.length > 0 ? split(await git(path, ['ls-files', '-z', ...flags]), '\0') : []
  if ((await list('--modified')).length > 0) return
  const made = (await list('--others', '--directory')).map(withoutSlash)
  const prepared: Prepared = { commit, settings, read, made, inventory: takeInventory(rootsOf(path, made)) }
  await copyIndex(gitFolder, 'index', 'shiftledger-index')
  await writeFile(recordIn(gitFolder), JSON.stringify(prepared))
}

async function fits(repo: Repo, prepared: Prepared, commit: string): Promise<boolean> {
  if (prepared.settings !== settingsOf(repo)) return false
  if (prepared.commit === commit) return true
  const [before, after] = await differingEntries(repo.path, prepared.commit, commit)
  const added = [...after.keys()].filter((file) => !before.has(file))
  // safeguard: a kept checkout: its setup still fits
  return !outdatesSetup(prepared, [...before.keys()], added)
}

/** A test may look for modules and settings in the folders above it. */
async function clearBeside(path: string): Promise<void> {
  const beside = (await readdir(dirname(path))).map((name) => join(dirname(path), name))
  for (const other of beside) if (other !== path && other !== privateFolderOf(path)) await removeAll(other)
}

/** Moves a kept checkout to a commit. False if it would then differ from a new one in any way that we can tell. */
export async function reuseCheckout(repo: Repo, path: string, commit: string): Promise<boolean> {
  const gitFolder = await gitFolderOf(path)
  const prepared = gitFolder && readJson<Prepared>(recordIn(gitFolder))
  if (!prepared || !(await fits(repo, prepared, commit))) return false
  await clearBeside(path)
  await Promise.all(['config.worktree', 'info'].map((name) => remove(join(gitFolder, name))))
  await copyIndex(gitFolder, 'shiftledger-index', 'index')
  // safeguard: a kept checkout: what a run left is removed
  await cleanExcept(path, prepared.made)
  // Only now is no folder above what `setup` made a link, which might lead out of the checkout.
  // safeguard: a kept checkout: what setup made is untouched
  if (!restoreInventory(rootsOf(path, prepared.made), prepared.inventory)) return false
  await switchCheckout(path, commit)
  await copyIndex(gitFolder, 'index', 'shiftledger-index')
  return true
}
