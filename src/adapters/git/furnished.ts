// Tells whether a file that came with `copy` or `setup` has changed since, without reading it.
import { hash } from 'node:crypto'
import { lstatSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { generatedRoot, withFolders } from '../../rules/merge/debris.js'

export type Stamps = Record<string, string>

const isGenerated = (path: string): boolean => generatedRoot(path, new Set()) !== undefined

/** A folder's stamp covers its files. Caches and build output change all the time, and are not walked. */
export function stampOf(worktree: string, path: string): string {
  const stats = lstatSync(join(worktree, path), { throwIfNoEntry: false })
  if (!stats?.isDirectory()) return stats ? `${stats.size} ${stats.mtimeMs}` : 'no file'
  const names = isGenerated(`${path}/`) ? [] : readdirSync(join(worktree, path)).sort()
  const inside = names.map((name) => `${path}/${name}`).filter((it) => !isGenerated(it))
  return hash('sha256', inside.map((it) => `${it} ${stampOf(worktree, it)}`).join('\0'))
}

/** The path itself, or else its nearest folder, that has a stamp. */
export function stampedAs(stamps: Stamps, path: string): string | undefined {
  return [...withFolders([path])].findLast((it) => Object.hasOwn(stamps, it))
}
