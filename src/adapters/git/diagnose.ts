import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { Checkout } from '../../events/lease.js'
import { hasCode, messageOf } from '../../failure.js'
import { limits } from '../../limits.js'
import { ensureFolder, remove } from '../files.js'
import type { Rehearsal, Repo, Scratch, Worktrees } from '../ports/repos.js'
import { whyNotRunnable } from '../processes/program.js'
import { inCheckout, runConfined } from '../sandbox/confined.js'
import { branchPrefix, fetchTips } from './branches.js'
import { hooksFolderOf, hooksIn, hooksMissing, runHooks } from './hooks.js'
import { checkOut } from './prepare.js'
import { discard } from './remove.js'
import { git, tryGit } from './run.js'
import { trySignature } from './write.js'

export async function inScratch<Result>(
  folder: string,
  repos: Repo[],
  signal: AbortSignal,
  use: (scratch: Scratch) => Promise<Result>,
): Promise<Result> {
  const workspace = join(folder, 'checkout')
  const checkouts: Checkout[] = []
  const pathOf = (file: string): string => join(checkouts[0]?.path ?? workspace, repos[0]?.folder ?? '', file)
  try {
    await ensureFolder(workspace)
    for (const repo of repos)
      checkouts.push(await checkOut(workspace, repo, (await fetchTips(repo, {}, signal)).base, false, signal))
    return await use({
      workspace,
      checkouts,
      has: async (file) => existsSync(pathOf(file)),
      remove: (file) => remove(pathOf(file)),
    })
  } finally {
    for (const repo of repos) await discard(repo, join(workspace, repo.name))
    await remove(folder)
  }
}

export async function diagnoseGit(): Promise<string | undefined> {
  const { stdout, error } = await tryGit('.', ['version'])
  if (error !== undefined) return `git could not be run: ${error}. Install git 2.38 or newer.`
  const [major = 0, minor = 0] = stdout.match(/\d+/g)?.map(Number) ?? []
  const canMergeTrees = major > 2 || minor >= 38
  return canMergeTrees ? undefined : `${stdout.trim()} is too old. Install git 2.38 or newer.`
}

async function diagnoseFiles({ path, copy }: Repo): Promise<string | undefined> {
  const { stdout, error } = await tryGit(path, ['rev-parse', '--show-cdup'])
  if (error !== undefined || stdout.trim() !== '') return `${path} is not in a git repo. Mend the repo's "path".`
  const missing = copy.filter((entry) => !existsSync(`${path}/${entry}`))
  return missing.length > 0 ? `${path} has no ${missing.join(', ')}. Make it, or take it out of "copy".` : undefined
}

async function diagnoseBranches(repo: Repo): Promise<string | undefined> {
  try {
    const { remote, base } = await fetchTips(repo, {})
    const probe = `${base}:refs/heads/${branchPrefix}doctor`
    if (remote !== null) await git(repo.path, ['push', '--dry-run', '--no-verify', '--no-signed', remote, probe])
    return undefined
  } catch (error) {
    return `${messageOf(error)}\nThe base must exist, and fetch and push must work in ${repo.path} with no prompt.`
  }
}

function diagnoseSigning({ path }: Repo): Promise<string | undefined> {
  return trySignature(path).then(() => undefined, messageOf)
}

export const diagnoseHooks: Worktrees['diagnoseHooks'] = async (repo, message, signal) => {
  const { remote, base } = await fetchTips(repo, {}, signal)
  const folder = await hooksFolderOf(repo)
  const installed = hooksIn(resolve(repo.path, folder))
  try {
    const trial = { commit: base, from: base, message, remote, branch: `${branchPrefix}doctor` }
    const found = await runHooks(repo, trial, signal)
    const missing = installed.filter((name) => !found.includes(name))
    if (missing.length > 0) throw hooksMissing(missing, folder)
    return { found: found.length > 0 }
  } catch (error) {
    if (hasCode(error, 'hook-missing')) return { found: true, problem: error.message }
    if (!hasCode(error, 'hook-refused')) throw error
    const mend = `A hook must pass in a fresh checkout of the base, after "setup". To change the wording of our commits, set the repo's "message".`
    return { found: true, problem: `${error.message}\n${mend}` }
  }
}

export async function diagnose(repo: Repo): Promise<string | undefined> {
  if (!existsSync(repo.path)) return `${repo.path} does not exist. Clone it, or mend the repo's "path".`
  return (await diagnoseGit()) ?? (await diagnoseFiles(repo)) ?? (await diagnoseBranches(repo)) ?? diagnoseSigning(repo)
}

async function tryCheck(path: string, repo: Repo, signal: AbortSignal): Promise<Rehearsal> {
  const [cwd, { check }] = [join(path, repo.folder ?? ''), repo]
  if (!check) return {}
  const problem = await whyNotRunnable(check[0] ?? '', cwd)
  if (problem) return { problem }
  const {
    exitCode,
    stdout,
    stderr,
    error = '',
  } = await runConfined(check, inCheckout(repo, path), { cwd, signal, timeout: limits.doctorCheckMs })
  if (exitCode === undefined) return { check: { passed: null, output: error } }
  return { check: { passed: exitCode === 0, output: `${stdout}\n${stderr}`.slice(-limits.runOutputChars) } }
}

export async function rehearse(folder: string, repo: Repo, signal: AbortSignal): Promise<Rehearsal> {
  try {
    return await inScratch(folder, [repo], signal, ({ workspace }) =>
      tryCheck(join(workspace, repo.name), repo, signal),
    )
  } catch (error) {
    return {
      problem: `${messageOf(error)}\nMend the repo's "setup", or list the untracked files that it needs under "copy".`,
    }
  }
}
