import { accessSync, constants } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { basename, dirname, isAbsolute, join, resolve } from 'node:path'
import type { Checkout } from '../../events/lease.js'
import { Failure, hasCode } from '../../failure.js'
import { limits, minute } from '../../limits.js'
import { shellWord } from '../../text/shell.js'
import { inTemporaryFolder } from '../files.js'
import type { Repo } from '../ports/repos.js'
import { hookRefusal } from './commit.js'
import { commitOf, log, split } from './history.js'
import { checkOut } from './prepare.js'
import { withoutUserInfo } from './private/settings.js'
import { discard } from './remove.js'
import { git, tryGit } from './run.js'
import { onTemporaryBranch } from './temporary-branch.js'
import { gitWithHooks } from './with-hooks.js'
import { write } from './write.js'

/** What is about to be done with a commit. Each part is put to one hook. */
export interface Submission {
  commit: string
  /** Where the work began. `pre-commit` sees all since then as staged, and `commit-msg` each unpushed message. */
  from?: string
  /** For `commit-msg`, in place of those. */
  message?: string
  /** For `pre-push`. With no remote, nothing is pushed. */
  remote: string | null
  branch: string
}

const hookNames = ['pre-commit', 'commit-msg', 'pre-push'] as const
type HookName = (typeof hookNames)[number]

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK)
    return true
  } catch {
    return false
  }
}

/** A relative path is one that each checkout has for itself, as with husky. */
export async function hooksFolderOf({ path }: Repo): Promise<string> {
  const [hooks = '', common = ''] = split(await git(path, ['rev-parse', '--git-path', 'hooks', '--git-common-dir']))
  return resolve(path, hooks) === resolve(path, common, 'hooks') ? resolve(path, hooks) : hooks
}

export function hooksIn(folder: string): HookName[] {
  return hookNames.filter((name) => isExecutable(join(folder, name)))
}

/** One hook, in one checkout. */
interface Hook {
  repo: Repo
  path: string
  file: string
}

async function runHook({ repo, path, file }: Hook, what: string, args: string[] = [], input = ''): Promise<void> {
  // As an alias it gets a hook's folder and environment. `git hook run` can give it no input before git 2.40.
  const alias = ['-c', `alias.shiftledger-hook=!${shellWord(file)}`, 'shiftledger-hook']
  // `commit-msg` may rewrite the file that it is given.
  const git = gitWithHooks(repo, basename(file) === 'commit-msg' ? args.map(dirname) : [])
  const ran = await git(path, [...alias, ...args], { input, timeout: limits.gitHookMs, group: true })
  if (ran.error !== undefined) throw hookRefusal(repo, `the ${basename(file)} hook`, what, ran)
}

async function preCommit(hook: Hook, commit: string, from: string): Promise<void> {
  const { path } = hook
  await write(path, ['reset', '--quiet', '--soft', from])
  await runHook(hook, 'the change as a whole')
  await write(path, ['reset', '--quiet', '--hard', commit])
}

async function commitMsg(hook: Hook, messages: string[]): Promise<void> {
  await inTemporaryFolder(async (folder) => {
    const draft = join(folder, 'COMMIT_EDITMSG')
    for (const message of messages) {
      await writeFile(draft, `${message.trimEnd()}\n`)
      await runHook(hook, `the message "${message.split('\n', 1).join('')}"`, [draft])
    }
  })
}

/** One that is pushed can no longer be reworded. */
async function unpushedMessages(path: string, commit: string, from: string): Promise<string[]> {
  return (await log(path, ['%B'], ['--no-merges', commit, '--not', from, '--remotes'])).flat()
}

async function prePush(hook: Hook, remote: string, { commit, branch }: Submission): Promise<void> {
  const { repo, path } = hook
  const url = (await tryGit(path, ['remote', 'get-url', '--push', remote])).stdout.trim() || remote
  const theirs = (await commitOf(path, `refs/remotes/${remote}/${branch}`)) ?? '0'.repeat(commit.length)
  const update = `${await git(path, ['symbolic-ref', 'HEAD'])} ${commit} refs/heads/${branch} ${theirs}\n`
  await runHook(hook, `the push to ${branch}`, [remote, repo.sandbox ? withoutUserInfo(url) : url], update)
}

export function hooksMissing(names: string[], folder: string): Failure {
  const mend = `Commit them, or install them in the repo's "setup".`
  return new Failure(
    'hook-missing',
    `A fresh checkout lacks ${names.join(', ')} in ${folder}, so they cannot run. ${mend}`,
  )
}

/** A tracked hook comes and goes with the commit. Any other that the person has was installed, and is meant for all. */
async function refuseUninstalled({ path }: Repo, folder: string, absent: HookName[]): Promise<void> {
  const missing: HookName[] = []
  for (const name of hooksIn(resolve(path, folder)).filter((it) => absent.includes(it)))
    if ((await tryGit(path, ['ls-files', '--', join(folder, name)])).stdout === '') missing.push(name)
  if (missing.length > 0) throw hooksMissing(missing, folder)
}

/** The watcher waits for this one, so it cannot have a supervisor's hour. */
async function checkOutInTime(folder: string, repo: Repo, commit: string, signal?: AbortSignal): Promise<Checkout> {
  const limit = AbortSignal.timeout(limits.gitHookMs)
  return checkOut(folder, repo, commit, false, signal ? AbortSignal.any([signal, limit]) : limit).catch((error) => {
    if (!limit.aborted) throw error
    const what = `the checkout and "setup" for its git hooks took over ${limits.gitHookMs / minute} minutes`
    throw new Failure('setup-failed', `${repo.name}: ${what}. Make "setup" quicker, as with a cache.`)
  })
}

/**
 * Runs a repo's hooks in a fresh, prepared checkout of the commit, and throws if one refuses or is not installed. The
 * person's checkout holds other files, and a task's worktree may too. Returns the hooks that it found, due or not.
 */
export async function runHooks(repo: Repo, submission: Submission, signal?: AbortSignal): Promise<HookName[]> {
  const { commit, from, message, remote, branch } = submission
  const messages = async (): Promise<string[]> =>
    message === undefined && from ? unpushedMessages(repo.path, commit, from) : [message ?? '']
  const steps: Record<HookName, ((hook: Hook) => Promise<void>) | null> = {
    'pre-commit': from === undefined ? null : (hook) => preCommit(hook, commit, from),
    'commit-msg': (from ?? message) === undefined ? null : async (hook) => commitMsg(hook, await messages()),
    'pre-push': remote === null ? null : (hook) => prePush(hook, remote, submission),
  }
  const hooks = await hooksFolderOf(repo)
  const possible = isAbsolute(hooks) ? hooksIn(hooks) : [...hookNames]
  if (!possible.some((name) => steps[name])) return possible
  return inTemporaryFolder(async (folder) => {
    try {
      const { path } = await checkOutInTime(folder, repo, commit, signal)
      const found = hooksIn(resolve(path, hooks))
      const absent = hookNames.filter((name) => steps[name] && !found.includes(name))
      await refuseUninstalled(repo, hooks, absent)
      if (!found.some((name) => steps[name])) return found
      await onTemporaryBranch(path, branch, async () => {
        for (const name of found) await steps[name]?.({ repo, path, file: resolve(path, hooks, name) })
      })
      return found
    } finally {
      await discard(repo, join(folder, repo.name))
    }
  })
}

/** A hook's no, or the signing key's, is as definite as a remote's: nothing was pushed. */
export function asRefusal(error: unknown): { refused: string } {
  if (hasCode(error, 'hook-refused', 'hook-missing', 'signing-failed')) return { refused: error.message }
  throw error
}
