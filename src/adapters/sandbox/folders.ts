import { existsSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { remove } from '../files.js'
import { run } from '../run.js'

/** What the sandbox keeps for a checkout lies beside it, where no session can rename it. */
export const privateFolderOf = (path: string): string => join(dirname(path), `.${basename(path)}.sandbox`)

/** The worktree's own `.git` pointer, for as long as a private repo stands in for its real one. */
export const savedPointerOf = (path: string): string => join(privateFolderOf(path), 'pointer')

export const hasPrivateRepo = (path: string): boolean => existsSync(savedPointerOf(path))

/** Gives back the permissions that a session took away. It follows no link. */
export async function unlock(folder: string): Promise<void> {
  await run(['find', folder, '-type', 'd', '!', '-perm', '-700', '-exec', 'chmod', 'u+rwx', '{}', ';'])
}

/** Go, for one, makes its cache read-only. */
export function removeAll(path: string): Promise<void> {
  return remove(path).catch(() => unlock(path).then(() => remove(path)))
}
