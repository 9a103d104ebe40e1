import { closeSync, existsSync, fstatSync, mkdirSync, openSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { Failure, hasCode, unwritable } from '../../failure.js'
import { limits } from '../../limits.js'
import { withLock } from '../../store/file/lock.js'
import { readText } from '../mind/files.js'
import { followLinks } from './links.js'

type Change = (text: string | undefined) => string | undefined

function create(file: string, text: string | undefined): void {
  if (text === undefined) return
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, text, { flag: 'wx', flush: true })
}

/** False when another editor replaced the file first, so that the lock was on a file that no longer counts. */
async function replace(file: string, change: Change): Promise<boolean> {
  const fd = openSync(file, 'r+')
  try {
    return await withLock({ path: file, fd }, () => {
      if (statSync(file).ino !== fstatSync(fd).ino) return false
      const before = readText('/', file, limits.recordBytes)
      const after = change(before)
      if (after === undefined) rmSync(file)
      else if (after !== before) writeFileAtomic.sync(file, after)
      return true
    })
  } finally {
    closeSync(fd)
  }
}

export async function editFile(root: string, path: string, change: Change): Promise<void> {
  const file = join(root, path)
  if (followLinks(root, path) === undefined)
    throw new Failure('outside-mind', `A link leads ${path} out of the Mind. Use a real folder.`)
  for (let attempt = 1; ; attempt++) {
    try {
      if (!existsSync(file)) return create(file, change(undefined))
      if (await replace(file, change)) return
    } catch (error) {
      if (error instanceof Failure) throw error
      const lostRace = hasCode(error, 'EEXIST', 'ENOENT') && attempt < limits.gitAttempts
      if (!lostRace) throw unwritable(path, error)
    }
  }
}
