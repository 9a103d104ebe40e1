import { hash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { readdir, readFile } from 'node:fs/promises'
import { join, normalize, resolve } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { readOrEmpty } from '../files.js'
import type { Repo } from '../ports/repos.js'
import { type Stamps, stampedAs, stampOf } from './furnished.js'
import { split } from './history.js'
import { git } from './run.js'
import { isAsFilled } from './submodules.js'

/** What we know of a worktree of ours. It is kept in the worktree's git folder, and so goes with it. */
export interface WorktreeRecord {
  branch: string | null
  /** `copy` and `setup` ran to their end. */
  furnished: boolean
  /** A worker's uncommitted files from before `copy` and `setup`, which must not be taken for theirs. */
  inherited: string[]
  copied: string[]
  /** Untracked files that `setup` made. */
  created: string[]
  /** Tracked files that `setup` changed, such as a lock file, with what it left in them. */
  altered: Record<string, string>
  /** What `copy` and `setup` brought, as they left it. Without these, it is all taken to be unchanged. */
  stamps?: Stamps
  /** What was untracked when a session began, after a worker had made commits without it. */
  passedOver?: string[]
}

export const blankRecord: WorktreeRecord = {
  branch: null,
  furnished: false,
  inherited: [],
  copied: [],
  created: [],
  altered: {},
}

/** Undefined unless the folder is a linked worktree that its repo still knows. */
export async function gitFolderOf(path: string): Promise<string | undefined> {
  const link = readOrEmpty(join(path, '.git'))
  const folder = resolve(path, link.replace(/^gitdir: /, '').trim())
  return link !== '' && existsSync(join(folder, 'commondir')) ? folder : undefined
}

export async function readRecord(path: string): Promise<WorktreeRecord | undefined> {
  const folder = await gitFolderOf(path)
  const file = folder && join(folder, 'shiftledger.json')
  return file && existsSync(file) ? JSON.parse(await readFile(file, 'utf8')) : undefined
}

export async function writeRecord(path: string, record: WorktreeRecord): Promise<void> {
  const folder = (await gitFolderOf(path)) ?? join(path, '.git')
  await writeFileAtomic(join(folder, 'shiftledger.json'), JSON.stringify(record), { fsync: false })
}

const operations = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  sequencer: 'cherry-pick',
}

/** The git operation that was left half done, if any. */
export async function unfinishedOperation(path: string): Promise<string | undefined> {
  const entries = await readdir((await gitFolderOf(path)) ?? join(path, '.git'))
  return Object.entries(operations).find(([entry]) => entries.includes(entry))?.[1]
}

export interface DirtyFile {
  file: string
  /** The two letters of `git status --short`. */
  status: string
  ignored?: boolean
  /** It came with `copy` or `setup`, and has changed since. */
  furnished?: boolean
  /** The submodule that it is in. */
  submodule?: string
}

/** How many fields precede the path, in each kind of row of git's second porcelain format. */
const fieldsOf: Record<string, number> = { '1': 8, u: 10 }

/** An ignored folder is one entry. A submodule is one only if it was moved; its own dirty files follow it. */
export async function dirtyFiles(path: string): Promise<DirtyFile[]> {
  const everything = ['--untracked-files=all', '--ignored=matching', '--no-renames', '--ignore-submodules=none']
  const output = await git(path, ['--no-optional-locks', 'status', '--porcelain=v2', '-z', ...everything])
  const dirty: DirtyFile[] = []
  for (const row of split(output, '\0').filter((it) => !it.startsWith('#'))) {
    const fields = row.split(' ')
    const [kind = '', letters = '', submodule = ''] = fields
    const file = fields.slice(fieldsOf[kind] ?? 1).join(' ')
    if (kind === '?' || kind === '!') {
      dirty.push({ file, status: '??', ignored: kind === '!' })
      continue
    }
    const isUnmoved =
      letters.endsWith('M') &&
      (submodule.startsWith('S.') || (submodule.startsWith('SC') && (await isAsFilled(join(path, file)))))
    const status = (isUnmoved ? `${letters[0]}.` : letters).replaceAll('.', ' ')
    if (status !== '  ') dirty.push({ file, status })
    for (const inner of /^S.(M|.U)/.test(submodule) ? await dirtyFiles(join(path, file)) : [])
      dirty.push({ ...inner, file: `${file}/${inner.file}`, submodule: file })
  }
  return dirty
}

export async function fingerprint(file: string): Promise<string> {
  const content = await readFile(file).catch(() => undefined)
  return content === undefined ? 'no file' : hash('sha256', content)
}

export const withoutSlash = (path: string): string => path.replace(/\/$/, '')

export function copyPaths(repo: Repo): string[] {
  return repo.copy.map((entry) => withoutSlash(normalize(entry)))
}

/** A worktree's uncommitted files, told apart into the worker's and those that came with `copy` and `setup`. */
export async function uncommitted(path: string): Promise<{ work: DirtyFile[]; setUpFiles: DirtyFile[] }> {
  const { copied, created, altered, stamps } = (await readRecord(path)) ?? blankRecord
  const brought = stamps ?? Object.fromEntries([...copied, ...created].map((file) => [withoutSlash(file), '']))
  const isChanged = (entry: string): boolean => stamps !== undefined && stamps[entry] !== stampOf(path, entry)
  const changed = new Set(Object.keys(brought).filter(isChanged))
  const sorted = { work: [] as DirtyFile[], setUpFiles: [] as DirtyFile[] }
  for (const dirty of await dirtyFiles(path)) {
    const { file, status } = dirty
    const entry = stampedAs(brought, file)
    if (entry !== undefined && (/^[?A]/.test(status) || copied.includes(entry))) {
      if (changed.has(entry)) sorted.work.push({ ...dirty, furnished: true })
      else sorted.setUpFiles.push(dirty)
      continue
    }
    const isFromSetUp = Object.hasOwn(altered, file) && altered[file] === (await fingerprint(join(path, file)))
    sorted[isFromSetUp ? 'setUpFiles' : 'work'].push(dirty)
  }
  return sorted
}
