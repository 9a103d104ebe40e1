// Kept in files, since the ledger may be the very thing that a hook failed on.
import { hash } from 'node:crypto'
import { readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { makeFolder } from '../../adapters/home/folders.js'
import { entriesIn } from '../../adapters/mind/files.js'

const folder = '_hook-failures'

/** Keeps a hook's latest failure in a working folder or, given none, forgets it. */
export async function noteHookOutcome(home: string, place: string, failure: string | undefined): Promise<void> {
  const file = join(home, folder, hash('sha256', place).slice(0, 16))
  if (failure === undefined) return rm(file, { force: true })
  await makeFolder(home, join(home, folder))
  await writeFile(file, failure)
}

export function hookFailures(home: string): Promise<{ file: string; text: string }[]> {
  const files = entriesIn(home, folder).map(({ name }) => join(home, folder, name))
  return Promise.all(files.map(async (file) => ({ file, text: await readFile(file, 'utf8') })))
}
