// Tells whether folders are exactly as they once were. No program can set a file's change time back.
import { lstatSync, readdirSync, rmSync, type Stats } from 'node:fs'
import { join } from 'node:path'

/** A stamp for each file and folder, by its path. */
export type Inventory = Record<string, string>

const stampOf = (stats: Stats): string =>
  stats.isDirectory() ? `folder ${stats.mode}` : `${stats.ino} ${stats.size} ${stats.ctimeMs}`

/** `visit` says whether to go into a folder. Links are not followed. */
function walk(path: string, visit: (path: string, stamp: string) => boolean): void {
  const stats = lstatSync(path, { throwIfNoEntry: false })
  if (stats && visit(path, stampOf(stats)) && stats.isDirectory())
    for (const name of readdirSync(path)) walk(join(path, name), visit)
}

export function takeInventory(roots: string[]): Inventory {
  const inventory: Inventory = {}
  for (const root of roots)
    walk(root, (path, stamp) => {
      inventory[path] = stamp
      return true
    })
  return inventory
}

/** Removes whatever has been added, such as a test runner's cache. False if anything was changed or removed. */
export function restoreInventory(roots: string[], inventory: Inventory): boolean {
  let intact = 0
  for (const root of roots)
    walk(root, (path, stamp) => {
      if (inventory[path] === undefined) rmSync(path, { recursive: true, force: true })
      if (inventory[path] === stamp) intact++
      return inventory[path] === stamp
    })
  return intact === Object.keys(inventory).length
}
