import {
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { git, tryGit } from '../../adapters/git/run.js'
import { entriesIn, notes, readText } from '../../adapters/mind/files.js'
import { Failure, hasCode, unwritable } from '../../failure.js'
import { limits } from '../../limits.js'
import { withLock } from '../../store/file/lock.js'
import { shellWord } from '../../text/shell.js'
import type { Exposure } from '../rules/sharing.js'

/** The files that automations keep in a person's checkout of the Mind. Paths start at its root. Nothing is staged. */
export interface AutomationFiles {
  /** The Markdown files in automations/, by name. It throws when the Mind itself is gone. */
  names(): Promise<string[]>
  /**
   * Replaces a file atomically, one editor at a time. Undefined stands for no file, on both sides. It refuses a path
   * that a link leads out of the Mind.
   */
  edit(path: string, change: (text: string | undefined) => string | undefined): Promise<void>
  /** For each path, in order. A folder's ends in a slash. */
  exposures(paths: string[]): Promise<Exposure[]>
}

function realPathOf(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPathOf(dirname(path)), basename(path))
}

/** Where a path of the Mind, which need not exist, lies once links are followed. Undefined when they lead out of it. */
export function followLinks(root: string, path: string): string | undefined {
  const inside = relative(realpathSync(root), realPathOf(join(root, path)))
  return inside.split('/')[0] === '..' ? undefined : inside
}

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

/** The rule that ignores each path, or null. The index is left out, so that this holds for a new file too. */
async function ignoringRules(root: string, paths: string[]): Promise<(string | null)[]> {
  const args = ['check-ignore', '--no-index', '--verbose', '--non-matching', '--stdin', '-z']
  // Git refuses to be asked about a path beyond a link, and publishes nothing that lies outside its repo.
  const files = paths.map((path) => (path.endsWith('/') ? followLinks(root, `${path}output.md`) : path))
  const input = files.map((file) => `./${file ?? ''}\0`).join('')
  const { exitCode, stdout, error } = await tryGit(root, args, { input })
  if (exitCode !== 0 && exitCode !== 1) throw new Failure('git', `git check-ignore failed in ${root}: ${error}`)
  const fields = stdout.split('\0')
  return files.map((file, index) => {
    if (file === undefined) return 'a link out of the Mind'
    const [source, line, pattern = ''] = fields.slice(4 * index, 4 * index + 3)
    return pattern === '' || pattern.startsWith('!') ? null : `${source}:${line}`
  })
}

export async function exposuresOf(root: string, paths: string[]): Promise<Exposure[]> {
  const [rules, listed] = await Promise.all([
    ignoringRules(root, paths),
    git(root, ['ls-files', '-z', '--', ...paths.map((path) => `:(literal)${path}`)]),
  ])
  return paths.map((path, index) => {
    const isFolder = path.endsWith('/')
    const tracked = `\0${listed}`.includes(isFolder ? `\0${path}` : `\0${path}\0`)
    // No rule keeps a file that is tracked from being published.
    return { path, tracked, ignoredBy: tracked && !isFolder ? null : (rules[index] ?? null) }
  })
}

export function openAutomationFiles(root: string): AutomationFiles {
  return {
    async names() {
      const mend = `Put it back, or run \`shiftledger timer forget ${shellWord(root)}\`.`
      if (!existsSync(root)) throw new Failure('no-mind', `This Mind is not there. ${mend}`)
      return entriesIn(root, 'automations')
        .filter((entry) => !entry.isDirectory() && /\.md$/i.test(entry.name) && !notes.test(entry.name))
        .map(({ name }) => name)
        .sort()
    },
    edit: (path, change) => editFile(root, path, change),
    exposures: (paths) => exposuresOf(root, paths),
  }
}
