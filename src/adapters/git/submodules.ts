import { existsSync } from 'node:fs'
import { rename, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Failure } from '../../failure.js'
import { limits } from '../../limits.js'
import { log, split } from './history.js'
import { isFilled } from './repo-root.js'
import { git, tryGit } from './run.js'
import { tryWrite, write } from './write.js'

export const hasSubmodules = (path: string): boolean => existsSync(join(path, '.gitmodules'))

/** Git clones no submodule from a folder unless told to. A person who has registered one has told it. */
async function usesLocalSubmodules(path: string): Promise<boolean> {
  const { stdout } = await tryGit(path, ['config', '--get-regexp', '^(submodule\\..*\\.url|protocol\\.file\\.allow)$'])
  return !/^protocol\.file\.allow /m.test(stdout) && /\.url (\/|file:)/.test(stdout)
}

/** How a submodule's reflog names our own checkouts. */
const filling = 'shiftledger: fill'

/** A merge or a rebase changes a submodule's pointer, and leaves its files where we put them. */
export async function isAsFilled(submodule: string): Promise<boolean> {
  const [action] = (await log(submodule, ['%gs'], ['--walk-reflogs', '--max-count=1', 'HEAD'])).flat()
  return action === filling
}

/** The submodules that a worker has moved to another commit than the worktree records. */
export async function movedSubmodules(path: string): Promise<string[]> {
  if (!hasSubmodules(path)) return []
  const rows = split(await git(path, ['diff-files', '--raw', '-z', '--ignore-submodules=dirty']), '\0')
  const moved: string[] = []
  for (const name of rows.filter((_, index) => index % 2 === 1 && rows[index - 1]?.startsWith(':160000')))
    if (!isFilled(path, name) || !(await isAsFilled(join(path, name)))) moved.push(name)
  return moved
}

/** Each is cloned into the worktree's own git folder. `--init` would write to the configuration that the person shares. */
export async function fillSubmodules(path: string, except: string[], signal?: AbortSignal): Promise<void> {
  if (!hasSubmodules(path)) return
  const local = (await usesLocalSubmodules(path)) ? ['-c', 'protocol.file.allow=always'] : []
  const paths = except.map((folder) => `:(exclude,literal)${folder}`)
  const settings = [...local, '-c', 'submodule.active=.', '-c', 'core.logAllRefUpdates=true']
  const args = [...settings, 'submodule', '--quiet', 'update', '--recursive', '--', ...paths]
  const env = { GIT_REFLOG_ACTION: filling }
  const { error } = await tryWrite(path, args, { env, signal, timeout: limits.setupMs, group: true })
  if (error === undefined) return
  const mend = 'In a fresh clone, `git submodule update --init --recursive` must work with no prompt.'
  throw new Failure('git', `The submodules of ${path} cannot be filled: ${error}\n${mend}`)
}

/** A submodule and its git folder name each other by relative paths, which a move would break. */
async function anchorSubmodules(path: string): Promise<void> {
  const where = 'printf "%s\\0" "$PWD" "$(git rev-parse --absolute-git-dir)"'
  const cells = split(await git(path, ['submodule', '--quiet', 'foreach', '--recursive', where]), '\0')
  for (let index = 0; index < cells.length; index += 2) {
    const [folder = '', gitFolder = ''] = cells.slice(index)
    if (existsSync(join(folder, '.git', 'HEAD'))) continue
    await writeFile(join(folder, '.git'), `gitdir: ${gitFolder}\n`)
    await tryGit(path, ['config', '--file', join(gitFolder, 'config'), '--unset', 'core.worktree'])
  }
}

/** `git worktree move` refuses a worktree that has submodules. */
export async function moveWorktree(repoPath: string, from: string, to: string): Promise<void> {
  if (hasSubmodules(from)) {
    await anchorSubmodules(from)
    await rename(from, to)
  }
  await write(repoPath, ['worktree', ...(existsSync(from) ? ['move', '--force', from] : ['repair']), to])
}
