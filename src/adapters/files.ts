// What node:fs takes more than one call for. A file is replaced with write-file-atomic.
import { readFileSync, statSync } from 'node:fs'
import { mkdir, rm } from 'node:fs/promises'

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
