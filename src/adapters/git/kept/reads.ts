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

/** Even under `relatime`, a file's first reading after a change is recorded. One that is gone may have been read. */
function wasRead(file: string): boolean {
  const stats = lstatSync(file, { throwIfNoEntry: false })
  return !stats || stats.atimeMs > stats.ctimeMs
}

/** Whether a reading of what has been written in a folder would from now on be seen. Under `noatime` it is not. */
export async function showsReads(folder: string): Promise<boolean> {
  const probe = join(folder, '.read-probe')
  await writeFile(probe, 'x')
  await sleep(tickMs)
  await readFile(probe)
  const shows = wasRead(probe)
  await remove(probe)
  return shows
}

export async function trackedFilesRead(checkout: string): Promise<string[]> {
  return split(await git(checkout, ['ls-files', '-z']), '\0').filter((file) => wasRead(join(checkout, file)))
}
