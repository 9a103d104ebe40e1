import { existsSync, lstatSync, statSync } from 'node:fs'
import { cp, realpath } from 'node:fs/promises'
import { isAbsolute, join, relative } from 'node:path'
import { Failure, messageOf } from '../../failure.js'
import { limits } from '../../limits.js'
import { denialsIn } from '../../projections/digest/sandbox.js'
import { excerptOf } from '../../projections/evidence/excerpt.js'
import { printable } from '../../text/printable.js'
import { shellWord } from '../../text/shell.js'
import type { Repo } from '../ports/repos.js'
import { isMissing } from '../run.js'
import { inCheckout, runConfined } from '../sandbox/confined.js'
import { stampedAs, stampOf } from './furnished.js'
import { split } from './history.js'
import { git } from './run.js'
import { copyPaths, dirtyFiles, fingerprint, type WorktreeRecord, withoutSlash, writeRecord } from './worktree-state.js'

/** `cp` refuses to copy a link over its own earlier copy, which a second try would meet. */
const areLinks = (from: string, to: string): boolean =>
  [from, to].every((path) => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink())

async function trackedUnder(cwd: string, folder: string): Promise<string[]> {
  const files = split(await git(cwd, ['--literal-pathspecs', 'ls-files', '-z', '--', folder]), '\0')
  return files.filter((file) => file !== folder)
}

/** Copies over neither a worker's files nor a folder's tracked ones. Says whether it is a folder that git knows nothing of. */
async function copyIn(repo: Repo, entry: string, path: string, inherited: Set<string>): Promise<boolean> {
  const refuse = (why: string): Failure => new Failure('copy-failed', `${repo.name}: cannot copy ${entry}: ${why}`)
  if (isAbsolute(entry) || /^(\.|\.\.|\.git)(\/|$)/.test(entry)) throw refuse('"copy" takes paths inside the repo.')
  const source = join(repo.path, entry)
  if (!existsSync(source)) throw refuse(`${source} does not exist. Make it, or take it out of "copy".`)
  try {
    const isFolder = statSync(source).isDirectory()
    const tracked = isFolder ? [...(await trackedUnder(repo.path, entry)), ...(await trackedUnder(path, entry))] : []
    const spared = new Set([...tracked, ...inherited])
    const filter = (from: string, to: string): boolean => !spared.has(relative(path, to)) && !areLinks(from, to)
    // Through a copied link, a worker would write to the person's own file.
    await cp(await realpath(source), join(path, entry), { recursive: true, verbatimSymlinks: true, filter })
    return isFolder && tracked.length === 0
  } catch (error) {
    throw refuse(messageOf(error))
  }
}

async function setUp(repo: Repo, command: string[], path: string, signal: AbortSignal): Promise<void> {
  const ran = await runConfined(command, inCheckout(repo, path), {
    cwd: join(path, repo.folder ?? ''),
    signal,
    timeout: limits.setupMs,
  })
  const { exitCode, stdout, stderr, error } = ran
  if (error === undefined) return
  const streams = [stdout, stderr].map((text) => excerptOf(text, limits.outputChars / 4))
  const what = `${repo.name}: setup (${command.map(shellWord).join(' ')}) in ${path}`
  const ending = exitCode === undefined ? `did not finish: ${error}` : `exited with ${exitCode}.`
  const code = isMissing(ran) ? 'no-program' : 'setup-failed'
  const denials = repo.sandbox ? denialsIn(`${stdout}\n${stderr}`, streams.join('\n')) : []
  throw new Failure(code, printable([`${what} ${ending}`, ...denials, ...streams.filter(Boolean)].join('\n')))
}

/** Runs `copy` and `setup`. The record says so only at the end, so whatever cuts them short, they run again. */
export async function setUpWorktree(
  repo: Repo,
  path: string,
  record: WorktreeRecord,
  signal: AbortSignal,
): Promise<void> {
  const copied = [...new Set([...record.copied, ...copyPaths(repo)])]
  const done: WorktreeRecord = { ...record, furnished: true, inherited: [], copied, created: [], altered: {} }
  if (copied.length === 0 && !repo.setup) return writeRecord(path, done)
  await writeRecord(path, { ...record, copied })
  const inherited = new Set(record.inherited.map(withoutSlash))
  const brought: string[] = []
  for (const entry of copyPaths(repo)) if (await copyIn(repo, entry, path, inherited)) brought.push(entry)
  if (repo.setup) await setUp(repo, repo.setup, path, signal)
  if (record.branch === null) return writeRecord(path, done)
  for (const { file, status } of await dirtyFiles(path)) {
    if (inherited.has(withoutSlash(file))) continue
    if (/^[?A]/.test(status)) done.created.push(file)
    else if (copied.includes(file)) brought.push(file)
    else done.altered[file] = await fingerprint(join(path, file))
  }
  const fresh = [...brought, ...done.created].map(withoutSlash).map((file) => [file, stampOf(path, file)])
  // What a worker changed of an earlier copy keeps its old stamp, and so stays out of the commits.
  const stampedBefore = new Set([...inherited].map((file) => stampedAs(record.stamps ?? {}, file)))
  const earlier = Object.entries(record.stamps ?? {}).filter(([file]) => stampedBefore.has(file))
  await writeRecord(path, { ...done, stamps: Object.fromEntries([...fresh, ...earlier]) })
}
