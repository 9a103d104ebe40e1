import { type Dirent, readdirSync, readFileSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import { glob } from 'tinyglobby'
import { tooLarge } from '../../documents/problem.js'
import { Failure, hasCode, messageOf } from '../../failure.js'
import type { Files } from '../ports/files.js'

// Synchronous on purpose: for thousands of small files it is several times faster, and holds one descriptor at a time.

/** Notes for people and agents, which live beside records and manifests. */
export const notes = /^(?:readme|agents|claude)\.md$/i

function unlessAbsent<Value>(path: string, read: () => Value): Value | undefined {
  try {
    return read()
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined
    if (error instanceof Failure) throw error
    throw new Failure('unreadable', `${path} cannot be read (${messageOf(error)}). Check its permissions.`)
  }
}

/** A file's text, or undefined when there is none. One past the limit is refused unread. */
export function readText(root: string, path: string, bytes: number): string | undefined {
  const file = resolve(root, path)
  return unlessAbsent(path, () => {
    const stats = statSync(file)
    if (!stats.isFile()) throw new Failure('unreadable', `${path} is not a regular file. Name a text file.`)
    if (stats.size > bytes) throw new Failure('too-large', `${path}:1: ${tooLarge(bytes, 'Move the bulk elsewhere.')}`)
    return readFileSync(file, 'utf8')
  })
}

/** What a folder holds, less hidden files such as an editor's locks. */
export function entriesIn(root: string, folder: string): Dirent[] {
  const entries = unlessAbsent(folder, () => readdirSync(resolve(root, folder), { withFileTypes: true }))
  return (entries ?? []).filter(({ name }) => !name.startsWith('.'))
}

/** The Markdown files under a folder, from the root. Links to folders are not followed, since they may loop. */
export function markdownUnder(root: string, folder: string): string[] {
  return entriesIn(root, folder).flatMap((entry) => {
    const path = `${folder}/${entry.name}`
    if (entry.isDirectory()) return markdownUnder(root, path)
    return /\.md$/i.test(path) ? [path] : []
  })
}

export const files: Files = {
  glob: async (cwd, pattern) => (await glob(pattern, { cwd })).sort(),
  markdownUnder,
  stamp(file) {
    const stats = statSync(file, { throwIfNoEntry: false })
    return stats && `${stats.size} ${stats.mtimeMs}`
  },
}
