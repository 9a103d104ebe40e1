import { Failure } from '../../failure.js'
import { shortCommit } from '../../projections/text.js'
import { commitOf, currentBranch, isAncestor } from './history.js'
import { git } from './run.js'
import { type DirtyFile, uncommitted, unfinishedOperation } from './worktree-state.js'
import { write, writeCommit } from './write.js'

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

async function stageWork(path: string, work: DirtyFile[], furnishings: DirtyFile[]): Promise<void> {
  const staged = furnishings.filter(({ status }) => !/^[ ?]/.test(status))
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
  const { work, furnishings } = await uncommitted(path)
  if (work.length === 0) return
  const unmerged = work.filter(({ status }) => /U|AA|DD/.test(status)).map(({ file }) => file)
  if (unmerged.length > 0) throw unsealable(path, `conflicts (${unmerged.join(', ')})`, 'resolve them')
  await stageWork(path, work, furnishings)
  if ((await git(path, ['diff-index', '--cached', '--name-only', 'HEAD', '--'])) === '') return
  const marked = await git(path, ['diff-index', '--cached', '--unified=0', '-G^<<<<<<< ', 'HEAD', '--'])
  if (/^\+<{7} /m.test(marked)) throw unsealable(path, 'conflict markers', 'resolve them, or commit them by hand')
  await writeCommit(path, ['commit', '--quiet', '--cleanup=whitespace', '--allow-empty-message', '--file=-'], message)
}
