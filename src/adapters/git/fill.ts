import { fillLfs, usesLfs } from './lfs.js'
import { fillSubmodules, hasSubmodules } from './submodules.js'

export const needsFilling = (path: string): boolean => hasSubmodules(path) || usesLfs(path)

/** Fetches what a commit only points to: its submodules, but for those in `except`, and its LFS files. */
export async function fill(path: string, signal?: AbortSignal, except: string[] = []): Promise<void> {
  await fillSubmodules(path, except, signal)
  await fillLfs(path, signal)
}
