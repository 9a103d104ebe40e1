// A force-push takes commits out of the base, but not out of the branches that had started from them.
import { hash } from 'node:crypto'
import { appendFileSync, mkdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { Failure } from '../../failure.js'
import { shortCommit } from '../../text/wording.js'
import { readOrEmpty } from '../files.js'
import type { Tips } from './branches.js'
import { changedFiles, log, mergeTree, split } from './history.js'
import { commonFolderOf } from './repo-root.js'
import { commitTree, scratchCommit } from './write.js'

/** What a branch still has of the history that its base has dropped. */
export interface Dropped {
  /** Dropped commits whose changes are still in its files, newest first. */
  present: string[]
  /** Those whose changes were taken out. They are still its ancestors, so it can land only as a squash. */
  undone: string[]
  /** Those that were taken out, and that the base has since taken back. */
  restored: string[]
  /** The messages of the task's own commits, oldest first. */
  ownMessages: string[]
}

const undoing = /^Leaves out ([0-9a-f]{40,}), which .* has dropped\.$/gm

/**
 * Every commit at which the base has been seen. Whoever scrubs a secret also expires the reflog, so we keep a list
 * of our own.
 */
export function rememberBase(cwd: string, { remote, baseName, base }: Tips): string[] {
  const folder = commonFolderOf(cwd) ?? cwd
  const file = join(folder, 'shiftledger', 'bases', hash('sha256', baseName))
  const seen = split(readOrEmpty(file))
  if (!seen.includes(base)) {
    mkdirSync(dirname(file), { recursive: true })
    appendFileSync(file, `${base}\n`)
  }
  const reflog = readOrEmpty(join(folder, 'logs', 'refs', remote === null ? 'heads' : `remotes/${remote}`, baseName))
  return [...seen, ...split(reflog).flatMap((entry) => entry.split(' ', 2))]
}

/** Undefined for a branch that has only the task's own commits. `from` is a commit known to have been the base's. */
export async function findDropped(cwd: string, tips: Tips, head: string, from = ''): Promise<Dropped | undefined> {
  if (head === tips.base) return undefined
  const wasInBase = new Set([from, ...rememberBase(cwd, tips)])
  const commits = await log(cwd, ['%H', '%P', '%B'], ['--topo-order', `${tips.base}..${head}`])
  const takenOut = new Set<string>()
  const named: string[] = []
  const dropped: Dropped = { present: [], undone: [], restored: [], ownMessages: [] }
  for (const [commit = '', parentList = '', message = ''] of commits) {
    const parents = split(parentList, ' ')
    if (takenOut.has(commit)) {
      dropped.undone.push(commit)
      for (const parent of parents) takenOut.add(parent)
    } else if (wasInBase.has(commit)) {
      dropped.present.push(commit)
      for (const parent of parents) wasInBase.add(parent)
    } else if (parents.length === 1) dropped.ownMessages.unshift(message.trim())
    for (const [, id = ''] of parents.length > 1 ? message.matchAll(undoing) : []) {
      named.push(id)
      takenOut.add(id)
    }
  }
  dropped.restored = named.filter((commit) => !dropped.undone.includes(commit))
  return dropped.present.length + named.length > 0 ? dropped : undefined
}

export function isCarriedOver({ present, restored }: Dropped): boolean {
  return present.length + restored.length === 0
}

/** The base's files with only the task's own changes or, where those cannot be parted from the rest, why not. */
export async function carryOver(
  cwd: string,
  { base, baseName }: Tips,
  head: string,
  { present, restored }: Dropped,
): Promise<{ tree: string } | { obstacle: string }> {
  const name = (commits: string[]): string => commits.slice(0, 3).map(shortCommit).join(', ')
  if (restored.length > 0) return { obstacle: `it undoes ${name(restored)}, which ${baseName} dropped and took back` }
  // To a merge, this is a base that once had those commits and has since reverted them.
  const reverted = await scratchCommit(cwd, `${base}^{tree}`, [base, ...present], 'Drop')
  const { tree, conflicts } = await mergeTree(cwd, head, reverted)
  if (conflicts.length === 0) return { tree }
  const files = conflicts.join(', ')
  return {
    obstacle: `it is built on ${name(present)}, which ${baseName} has dropped, and conflicts without that in ${files}`,
  }
}

/** The same, for a step that cannot go on without it. */
export async function carriedTree(cwd: string, tips: Tips, head: string, dropped: Dropped): Promise<string> {
  const carried = await carryOver(cwd, tips, head, dropped)
  if ('obstacle' in carried) throw new Failure('conflict', `${shortCommit(head)} cannot merge: ${carried.obstacle}.`)
  return carried.tree
}

/** A descendant of both the head and the base, so that it can be pushed with no force. It records what it took out. */
export function commitUndoing(
  cwd: string,
  { base, baseName }: Tips,
  head: string,
  tree: string,
  { present }: Dropped,
): Promise<string> {
  const lines = present.map((commit) => `Leaves out ${commit}, which ${baseName} has dropped.`)
  return commitTree(cwd, tree, [head, base], [`Merge the rewritten ${baseName}`, '', ...lines].join('\n'))
}

export function mendByHand({ remote, baseName }: Tips, branch: string): string {
  return `Rebase the task's own commits onto ${baseName}, or delete ${branch}${remote ? ` here and on ${remote}` : ''} and retry`
}

/**
 * A head that has the task's own changes and none of those that the base has dropped. What no remote has yet is
 * written anew on the base, so that the dropped commits are not pushed again.
 */
export async function withoutDropped(
  cwd: string,
  tips: Tips,
  head: string,
): Promise<{ head: string } | { obstacle: string }> {
  const dropped = await findDropped(cwd, tips, head)
  const isOnRemote = tips.remote !== null && tips.published !== undefined
  if (!dropped || (isOnRemote && isCarriedOver(dropped))) return { head }
  const carried = await carryOver(cwd, tips, head, dropped)
  if ('obstacle' in carried) return carried
  if (isOnRemote) return { head: await commitUndoing(cwd, tips, head, carried.tree, dropped) }
  if ((await changedFiles(cwd, tips.base, carried.tree)).length === 0) return { head: tips.base }
  return { head: await commitTree(cwd, carried.tree, [tips.base], dropped.ownMessages.join('\n\n')) }
}
