import { Failure } from '../../failure.js'
import { shortCommit } from '../../text/wording.js'
import { query, tryQuery } from './query.js'
import { git, gitFailure, tryGit } from './run.js'

export function split(output: string, separator = '\n'): string[] {
  return output.split(separator).filter((item) => item !== '')
}

export async function commitOf(cwd: string, revision: string): Promise<string | undefined> {
  const { stdout, error } = await tryGit(cwd, ['rev-parse', '--verify', '--quiet', `${revision}^{commit}`])
  return error === undefined ? stdout.trim() : undefined
}

/** Undefined for a commit that this clone lacks. */
export async function treeOf(cwd: string, commit: string): Promise<string | undefined> {
  const { stdout, error } = await tryQuery(cwd, ['rev-parse', '--verify', '--quiet', `${commit}^{tree}`], [commit])
  return error === undefined ? stdout.trim() : undefined
}

/** Empty when HEAD is detached. */
export function currentBranch(cwd: string): Promise<string> {
  return git(cwd, ['branch', '--show-current'])
}

export async function isAncestor(cwd: string, commit: string, of: string): Promise<boolean> {
  if (commit === of) return true
  const { exitCode, error } = await tryQuery(cwd, ['merge-base', '--is-ancestor', commit, of], [commit, of])
  if (exitCode !== 0 && exitCode !== 1) throw gitFailure(cwd, ['merge-base'], error)
  return exitCode === 0
}

export async function mergeBase(cwd: string, one: string, other: string): Promise<string> {
  const { exitCode, stdout, error } = await tryQuery(cwd, ['merge-base', one, other], [one, other])
  if (error === undefined) return stdout.trim()
  if (exitCode !== 1) throw gitFailure(cwd, ['merge-base'], error)
  const mend = 'If it is a shallow clone, run `git fetch --unshallow` there.'
  throw new Failure('git', `${shortCommit(one)} and ${shortCommit(other)} share no history in ${cwd}. ${mend}`)
}

/** Any other option may bring in refs. */
const shapesLog = /^-(\d+|-(first-parent|topo-order|reverse|regexp-ignore-case|grep=.*))$/

/** One row a commit, newest first, with one cell for each of git's format placeholders. */
export async function log(
  cwd: string,
  placeholders: string[],
  args: string[],
  paths: readonly string[] = [],
): Promise<string[][]> {
  const format = `--format=${placeholders.join('%x1f')}`
  const revisions = args.filter((arg) => !shapesLog.test(arg))
  const output = await query(
    cwd,
    ['log', '-z', '--no-show-signature', format, ...args, '--', ...paths],
    revisions.length > 0 ? revisions : ['HEAD'],
  )
  return split(output, '\0').map((row) => row.split('\x1f'))
}

/** A renamed file is listed under both its names. */
export async function changedFiles(cwd: string, from: string, to: string): Promise<string[]> {
  const args = ['diff-tree', '-r', '-z', '--name-only', '--ignore-submodules=none', from, to]
  return from === to ? [] : split(await query(cwd, args, [from, to]), '\0')
}

/** The commits of a branch's own line since one, oldest first, each with its first parent. */
export async function mainlineOf(cwd: string, from: string, to: string): Promise<string[][]> {
  const listing = await query(
    cwd,
    ['rev-list', '--first-parent', '--reverse', '--parents', `${from}..${to}`],
    [from, to],
  )
  return split(listing).map((line) => line.split(' ', 2))
}

/** By commit, the files in which it differs from the one that it is paired with. One that differs in none is left out. */
export async function filesOfCommits(cwd: string, pairs: string[][]): Promise<Map<string, string[]>> {
  const input = pairs.map((pair) => `${pair.join(' ')}\n`).join('')
  const args = ['diff-tree', '--stdin', '-r', '-z', '--name-only', '--ignore-submodules=none']
  const listing = await query(cwd, args, pairs.flat(), input)
  const commits = new Set(pairs.map(([commit]) => commit))
  const found = new Map<string, string[]>()
  let files: string[] = []
  for (const entry of split(listing, '\0')) {
    if (commits.has(entry)) {
      files = []
      found.set(entry, files)
    } else files.push(entry)
  }
  return found
}

/** Merges two commits without touching any checkout. The tree is of use only when there are no conflicts. */
export async function mergeTree(
  cwd: string,
  ours: string,
  theirs: string,
  settings: string[] = [],
): Promise<{ tree: string; conflicts: string[] }> {
  const merge = ['merge-tree', '--write-tree', '-z', '--name-only', '--no-messages', ours, theirs]
  const ran = await tryQuery(cwd, [...settings.flatMap((setting) => ['-c', setting]), ...merge], [ours, theirs])
  const [tree = '', ...files] = split(ran.stdout, '\0')
  if (!/^[0-9a-f]{40,}$/.test(tree)) throw gitFailure(cwd, merge, ran.error)
  // A conflict over a renamed folder names no file.
  return { tree, conflicts: ran.exitCode === 0 || files.length > 0 ? files : ['a renamed folder'] }
}

export async function cleanMergeTree(cwd: string, ours: string, theirs: string, what: string): Promise<string> {
  const { tree, conflicts } = await mergeTree(cwd, ours, theirs)
  if (conflicts.length > 0) throw new Failure('conflict', `${what} conflicts in ${conflicts.join(', ')}.`)
  return tree
}
