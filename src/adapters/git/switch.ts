// Moves a detached checkout that holds nobody's work from one commit to another.
import { existsSync, lstatSync, lutimesSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { second } from '../../limits.js'
import { folderOf } from '../../rules/evidence/tree.js'
import { withFolders } from '../../rules/merge/debris.js'
import { removeAll } from '../sandbox/folders.js'
import { changedFiles, split } from './history.js'
import { git } from './run.js'
import { tryWrite, write } from './write.js'

/** The person's settings may tell git to pass over a file whose size and time look unchanged. */
const careful = 'trustctime=true checkStat=default ignoreStat=false fsmonitor=false sparseCheckout=false'
  .split(' ')
  .flatMap((setting) => ['-c', `core.${setting}`])

/** 0 for a file that is not there, as when its folder has become a file. */
const secondOf = (file: string): number => (existsSync(file) ? Math.floor(lstatSync(file).mtimeMs / second) : 0)

/**
 * Caches outside the checkout, such as Python's, know a file by its size and the whole second of its last change. So a
 * file that changes twice in one second is dated a second later.
 */
export async function switchCheckout(cwd: string, commit: string): Promise<void> {
  const files = (await changedFiles(cwd, 'HEAD', commit)).map((file) => join(cwd, file))
  const before = files.map(secondOf)
  await write(cwd, [...careful, 'checkout', '--quiet', '--force', '--detach', commit])
  let isRedated = false
  for (const [index, file] of files.entries()) {
    const [now, next] = [secondOf(file), (before[index] ?? 0) + 1]
    if (now === 0 || now >= next) continue
    lutimesSync(file, next, next)
    isRedated = true
  }
  if (isRedated) await tryWrite(cwd, ['update-index', '-q', '--refresh'])
}

/** Removes all that is neither tracked nor kept. `git clean` would leave a pipe, or a `.git` in a tracked folder. */
export async function cleanExcept(cwd: string, kept: string[]): Promise<void> {
  const files = new Set(['.git', ...kept, ...split(await git(cwd, ['ls-files', '-z']), '\0')])
  const folders = withFolders([...new Set([...files].map(folderOf))])
  async function clean(prefix: string): Promise<void> {
    for (const entry of readdirSync(join(cwd, prefix), { withFileTypes: true })) {
      const path = prefix + entry.name
      if (files.has(path)) continue
      await (entry.isDirectory() && folders.has(path) ? clean(`${path}/`) : removeAll(join(cwd, path)))
    }
  }
  await clean('')
}
