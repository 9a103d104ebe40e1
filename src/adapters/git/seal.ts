import type { Checkout } from '../../events/lease.js'
import type { SealedChange } from '../../events/merge.js'
import { Failure } from '../../failure.js'
import { shortCommit } from '../../text/wording.js'
import { leaseOfCommitter } from '../environment.js'
import type { Repo } from '../ports/repos.js'
import { fetchTips } from './branches.js'
import { commitStaged } from './commit.js'
import { commitOf, currentBranch, isAncestor, log, mergeBase, split } from './history.js'
import { findLanding, type Span } from './landing.js'
import { git } from './run.js'
import { copyPaths, type DirtyFile, gitFolderOf, uncommitted, unfinishedOperation } from './worktree-state.js'
import { write } from './write.js'

function unsealable(path: string, what: string, mend: string): Failure {
  return new Failure('unsealable', `The worker left ${what} in ${path}. Its work is kept there: ${mend}.`)
}

/** A worker may end on another branch, or on none. The task's branch follows it where that loses no commit. */
async function returnToBranch(path: string, branch: string, base: () => Promise<string>): Promise<void> {
  const current = await currentBranch(path)
  if (current === branch) return
  const head = await git(path, ['rev-parse', 'HEAD'])
  const tip = await commitOf(path, `refs/heads/${branch}`)
  const isCovered = async (commit: string, by: string): Promise<boolean> =>
    (await isAncestor(path, commit, by)) || isAncestor(path, commit, await base())
  const switchTo = (commit: string): Promise<string> => write(path, ['switch', '--quiet', '-C', branch, commit])
  if (tip === undefined || (await isCovered(tip, head))) await switchTo(head)
  else if (await isCovered(head, tip)) await switchTo(tip)
  else
    throw unsealable(
      path,
      `commits both on ${branch} and on ${current || shortCommit(head)}`,
      `merge them on ${branch}`,
    )
}

async function onFiles(path: string, args: string[], files: DirtyFile[]): Promise<void> {
  if (files.length === 0) return
  await write(path, args, { input: files.map(({ file }) => `${file.replace(/\/$/, '')}\0`).join('') })
}

async function stageWork(path: string, work: DirtyFile[], setUpFiles: DirtyFile[]): Promise<void> {
  const staged = setUpFiles.filter(({ status }) => !/^[ ?]/.test(status))
  await onFiles(path, ['--literal-pathspecs', 'reset', '-q', '--pathspec-from-file=-', '--pathspec-file-nul'], staged)
  // Unlike `add`, this does not match every path against every other.
  const unstaged = work.filter(({ status }) => !status.endsWith(' '))
  await onFiles(path, ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], unstaged)
}

/** Commits, on the task's branch, whatever a worker left uncommitted. */
export async function commitLeftovers(
  path: string,
  branch: string,
  message: string,
  base: () => Promise<string>,
): Promise<void> {
  const operation = await unfinishedOperation(path)
  if (operation) throw unsealable(path, `a ${operation} half done`, `finish it, or run git ${operation} --abort`)
  await returnToBranch(path, branch, base)
  const { work, setUpFiles } = await uncommitted(path)
  if (work.length === 0) return
  const unmerged = work.filter(({ status }) => /U|AA|DD/.test(status)).map(({ file }) => file)
  if (unmerged.length > 0) throw unsealable(path, `conflicts (${unmerged.join(', ')})`, 'resolve them')
  await stageWork(path, work, setUpFiles)
  if ((await git(path, ['diff-index', '--cached', '--name-only', 'HEAD', '--'])) === '') return
  const marked = await git(path, ['diff-index', '--cached', '--unified=0', '-G^<<<<<<< ', 'HEAD', '--'])
  if (/^\+<{7} /m.test(marked)) throw unsealable(path, 'conflict markers', 'resolve them, or commit them by hand')
  await commitStaged(path, message)
}

type Size = Pick<SealedChange, 'files' | 'insertions' | 'deletions'>

async function measure(cwd: string, { from, head }: Span): Promise<Size> {
  const summary = await git(cwd, ['diff-tree', '-r', '--find-renames', '--shortstat', from, head])
  const count = (noun: string): number => Number(new RegExp(`(\\d+) ${noun}`).exec(summary)?.[1] ?? 0)
  return { files: count('file'), insertions: count('insertion'), deletions: count('deletion') }
}

/**
 * The commits that a task's workers got into the base themselves. Other tasks' workers commit there too, so the
 * reflogs of the worktree and the branch say which leases, and which commits, are this task's.
 */
async function selfLanded(cwd: string, reflogsOf: string[], start: string, base: string): Promise<Span | undefined> {
  const reflog = await log(cwd, ['%H', '%ge', '%gs'], ['--walk-reflogs', ...reflogsOf])
  const workers = new Set(reflog.map(([, email = '']) => email).filter(leaseOfCommitter))
  const made = reflog.filter(([, , action]) => action?.startsWith('commit')).map(([commit = '']) => commit)
  // After a squash, the reflog alone still leads to the worker's commits.
  for (const tip of [base, ...made.slice(0, 1)]) {
    const since = await log(cwd, ['%H', '%ce', '%P'], ['--no-merges', '--topo-order', `${start}..${tip}`])
    const own = since.filter(([commit = '', email = '']) => workers.has(email) || made.includes(commit))
    const [head, from] = [own[0]?.[0], own.at(-1)?.[2]]
    if (!head || !from) continue
    const landing = await findLanding(cwd, { from, head }, base)
    if (landing !== undefined && !(await isAncestor(cwd, landing, start))) return { from, head }
  }
  return undefined
}

/** `copy` is how secrets reach a worktree, and deleting one in a later commit would still publish it. */
async function refuseCommittedCopies(repo: Repo, branch: string, { from, head }: Span): Promise<void> {
  if (repo.copy.length === 0) return
  const added = ['--format=', '--name-only', '--diff-filter=A', '--no-renames', '--full-history', `${from}..${head}`]
  const files = split(await git(repo.path, ['log', '--no-show-signature', ...added, '--', ...copyPaths(repo)]))
  if (files.length === 0) return
  throw new Failure(
    'unsealable',
    `The worker committed ${files.join(', ')}, which "copy" put in its worktree, so ${branch} is not published. ` +
      `Take it out of the branch's commits, and add it to .gitignore in ${repo.path}.`,
  )
}

function checkerOf(repo: Repo): SealedChange['checkedBy'] {
  if (repo.forge !== 'git') return 'forge'
  return repo.check ? 'command' : 'nobody'
}

export async function seal(
  repo: Repo,
  { path, branch, start }: Checkout,
  message: string,
): Promise<{ head: string; change: SealedChange | undefined }> {
  if (branch === null) throw new Failure('unsealable', `${path} is a detached checkout, with no branch to seal.`)
  const exists = (await gitFolderOf(path)) !== undefined
  if (exists) await commitLeftovers(path, branch, message, async () => (await fetchTips(repo, {})).base)
  const { base, baseName, local, published } = await fetchTips(repo, { branch })
  const head = local?.commit ?? published
  if (head === undefined) throw new Failure('unsealable', `Both ${path} and the branch ${branch} are gone.`)
  const sealed = (span: Span, size: Size, landed: boolean): { head: string; change: SealedChange } => ({
    head: span.head,
    change: { repo: repo.name, branch, base: baseName, ...span, ...size, checkedBy: checkerOf(repo), landed },
  })

  const span = { from: await mergeBase(repo.path, base, head), head }
  const size = await measure(repo.path, span)
  if (size.files > 0) {
    await refuseCommittedCopies(repo, branch, span)
    return sealed(span, size, (await findLanding(repo.path, span, base)) !== undefined)
  }
  if (base === start) return { head, change: undefined }
  const reflogs = [...(exists ? ['HEAD'] : []), ...(local ? [`refs/heads/${branch}`] : [])]
  const own = reflogs.length > 0 ? await selfLanded(exists ? path : repo.path, reflogs, start, base) : undefined
  return own ? sealed(own, await measure(repo.path, own), true) : { head, change: undefined }
}
