import { isMindFile, mindPaths } from '../../documents/mind-files.js'
import { changedFiles, commitOf, split } from '../git/history.js'
import { git, tryGit } from '../git/run.js'

/** How the person's checkout differs from a tip. */
export interface Divergence {
  /** The newest commit that both have. */
  pulled: string | undefined
  /** The Mind's files that are edited, staged, untracked or ignored there. */
  uncommitted: string[]
  /** Those that it has committed, and that the tip has otherwise. */
  unpushed: string[]
}

export async function forkOf(root: string, one: string, other: string): Promise<string | undefined> {
  if (one === other) return one
  return (await tryGit(root, ['merge-base', one, other])).stdout.trim() || undefined
}

async function uncommittedIn(root: string): Promise<string[]> {
  const everything = ['--untracked-files=all', '--ignored', '--no-renames', '--', ...mindPaths]
  const status = await git(root, ['--no-optional-locks', 'status', '--porcelain', '-z', ...everything])
  return split(status, '\0').map((entry) => entry.slice('?? '.length))
}

export async function divergenceOf(root: string, tip: string | undefined): Promise<Divergence> {
  const [head, uncommitted] = await Promise.all([commitOf(root, 'HEAD'), uncommittedIn(root)])
  const pulled = head && tip && (await forkOf(root, head, tip))
  if (!head || !tip || !pulled || pulled === head) return { pulled, uncommitted, unpushed: [] }
  const differing = new Set(await changedFiles(root, head, tip))
  const unpushed = (await changedFiles(root, pulled, head)).filter((path) => isMindFile(path) && differing.has(path))
  return { pulled, uncommitted, unpushed }
}

/** The uncommitted files on which a pull of a commit would stop. */
export async function inTheWay(root: string, { pulled, uncommitted }: Divergence, commit: string): Promise<string[]> {
  if (!pulled || uncommitted.length === 0) return []
  const incoming = new Set(await changedFiles(root, pulled, commit))
  return uncommitted.filter((path) => incoming.has(path))
}
