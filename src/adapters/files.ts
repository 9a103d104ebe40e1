// What node:fs takes more than one call for. A file is replaced with write-file-atomic.

import { readFileSync, statSync } from 'node:fs'
import { mkdir, mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/** For a file that can be done without: empty when it is missing, cannot be read or is no regular file. */
export function readOrEmpty(path: string): string {
  try {
    return statSync(path).isFile() ? readFileSync(path, 'utf8') : ''
  } catch {
    return ''
  }
}

/** The same for JSON: undefined, too, when it does not parse. */
export function readJson<Value>(path: string): Value | undefined {
  try {
    return JSON.parse(readOrEmpty(path).trim())
  } catch {
    return undefined
  }
}

export async function ensureFolder(path: string): Promise<void> {
  await mkdir(path, { recursive: true })
}

/** A file or a whole folder, if it is there. */
export function remove(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true })
}

export async function inTemporaryFolder<Result>(use: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), 'shiftledger-'))
  try {
    return await use(folder)
  } finally {
    await remove(folder)
  }
}
