import { readdir, rmdir } from 'node:fs/promises'
import { join } from 'node:path'

/** The folder and those below it, down to `depth`, that hold no file; innermost first. A checkout is not entered. */
export async function emptyFolders(folder: string, depth: number): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => undefined)
  if (!entries || entries.some(({ name }) => name === '.git')) return []
  const inner = entries.filter((entry) => depth > 0 && entry.isDirectory()).map(({ name }) => join(folder, name))
  const found = (await Promise.all(inner.map((path) => emptyFolders(path, depth - 1)))).flat()
  return entries.every(({ name }) => found.includes(join(folder, name))) ? [...found, folder] : found
}

/** One that has been filled meanwhile stays. */
export async function removeFolders(folders: string[]): Promise<void> {
  for (const folder of folders) await rmdir(folder).catch(() => undefined)
}
