// Which of a new checkout's files a command opened, by their access times.
import { lstatSync } from 'node:fs'
import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { remove } from '../../files.js'
import { split } from '../history.js'
import { git } from '../run.js'

/** The kernel's clock for files may advance only this often. */
const tickMs = 20

/**
 * Even under `relatime`, a file's first reading after a change is recorded. One that is gone may have been read, and so
 * may one that has changed since, as by a hard link or a `chmod`.
 */
function wasRead(file: string, since: number): boolean {
  const stats = lstatSync(file, { throwIfNoEntry: false })
  return !stats || stats.atimeMs > stats.ctimeMs || stats.ctimeMs > since
}

/** The file system's time, if a reading of what has been written in a folder will from now on be seen. Not under `noatime`. */
export async function watchReads(folder: string): Promise<number | undefined> {
  const probe = join(folder, '.read-probe')
  await writeFile(probe, 'x')
  const since = lstatSync(probe).ctimeMs
  await sleep(tickMs)
  await readFile(probe)
  const shows = wasRead(probe, since)
  await remove(probe)
  return shows ? since : undefined
}

export async function trackedFilesRead(checkout: string, since: number): Promise<string[]> {
  return split(await git(checkout, ['ls-files', '-z']), '\0').filter((file) => wasRead(join(checkout, file), since))
}
