// A Mind on a branch of its own is kept level with that branch, here and on the remote, so nobody commits or pulls.
import { open } from 'node:fs/promises'
import { basename } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { tryLock } from 'fs-native-extensions'
import { mindPaths } from '../../documents/mind-files.js'
import { Failure, messageOf } from '../../failure.js'
import { limits } from '../../limits.js'
import { oneLine } from '../../text/printable.js'
import { shellWord } from '../../text/shell.js'
import { shortCommit } from '../../text/wording.js'
import { leaseOfCommitter } from '../environment.js'
import { fastForward, push } from '../git/advance.js'
import { fetchBranches, remoteOf } from '../git/branches.js'
import { commitOf, currentBranch, log, split } from '../git/history.js'
import { git } from '../git/run.js'
import { unfinishedOperation } from '../git/worktree-state.js'
import { commitTree, scratchCommit, write } from '../git/write.js'
import { forkOf } from './checkout.js'
import { mergedTree } from './follow.js'
import { withoutWorkerEdits } from './history.js'
import { fetchingFolderOf, tasksBranch } from './own-branch.js'

const pauseMs = 50

/** Without it, one process would save another's half-finished fast-forward as an edit. */
export async function withFolderLock<Result>(root: string, work: () => Promise<Result>): Promise<Result> {
  const file = await open(`${root}.lock`, 'a')
  try {
    for (let waited = 0; !tryLock(file.fd); waited += pauseMs) {
      if (waited >= limits.mindLockMs) throw new Failure('busy', `Another process is still writing ${root}. Try again.`)
      await sleep(pauseMs)
    }
    return await work()
  } finally {
    await file.close()
  }
}

async function refuseBusy(root: string): Promise<void> {
  const operation = await unfinishedOperation(root)
  if (operation) throw new Failure('checkout-busy', `${root} is in the middle of a ${operation}. Finish or abort it.`)
  if ((await currentBranch(root)) === tasksBranch) return
  throw new Failure('checkout-busy', `The Mind has left its branch: git -C ${shellWord(root)} switch ${tasksBranch}`)
}

/** An editor's own files are not saved, nor a new automation's, which may be private. */
async function editedFiles(root: string): Promise<string[]> {
  const listing = ['ls-files', '-z', '-t', '--modified', '--others', '--exclude-standard', '--', ...mindPaths]
  return split(await git(root, listing), '\0').flatMap((row) => {
    const path = row.slice('? '.length)
    const isPrivate = /^[.#]|~$/.test(basename(path)) || path.startsWith('automations/')
    return row.startsWith('?') && isPrivate ? [] : path
  })
}

/** The files are the person's word. So a commit that someone put on the branch behind them is undone here. */
async function saveEdits(root: string): Promise<string> {
  const input = (await editedFiles(root)).map((path) => `${path}\0`).join('')
  if (input) await write(root, ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], { input })
  const tree = await write(root, ['write-tree'])
  const [head = '', saved] = split(await git(root, ['rev-parse', 'HEAD', 'HEAD^{tree}']))
  if (tree === saved) return head
  const commit = await commitTree(root, tree, [head], 'Save the tasks and briefs as they were edited')
  await write(root, ['update-ref', 'HEAD', commit, head])
  return commit
}

/** The latest commit that no worker made. */
async function lastTrusted(root: string): Promise<string | undefined> {
  const commits = await log(root, ['%H', '%ce'], ['--first-parent', `-${limits.landingCandidates}`, 'HEAD'])
  return commits.find(([, committer = '']) => leaseOfCommitter(committer) === undefined)?.[0]
}

async function moveTo(root: string, head: string, tip: string): Promise<void> {
  const { error } = tip === head ? { error: undefined } : await fastForward(root, tip)
  if (error !== undefined) throw new Failure('checkout-busy', error)
}

type Warn = (message: string) => void

function describeConflict(root: string, theirs: string, path: string): string {
  const other = `git -C ${shellWord(root)} show ${shellWord(`${shortCommit(theirs)}:${path}`)}`
  return `Another clone changed ${path} too, and this clone’s version is kept. To see the other: ${other}`
}

async function merged(root: string, head: string, incoming: string, warn: Warn): Promise<string> {
  const fork = await forkOf(root, head, incoming)
  if (fork === incoming) return head
  const theirs = await withoutWorkerEdits(root, incoming, head)
  if (fork === head) return theirs
  // Two clones may each have begun the branch. Its first commit is empty, so either will do as their fork.
  const firsts = fork ? undefined : split(await git(root, ['rev-list', '--max-parents=0', theirs]))
  const ours = firsts ? await scratchCommit(root, `${head}^{tree}`, firsts, 'This clone’s files') : head
  const tree = await mergedTree(root, ours, theirs, (path) => warn(describeConflict(root, theirs, path)))
  return commitTree(root, tree, [theirs, head], 'Merge what another clone has pushed')
}

async function takeIn(
  root: string,
  remote: string,
  head: string,
  warn: Warn,
): Promise<{ tip: string; isPushed: boolean }> {
  await fetchBranches(fetchingFolderOf(root), remote, [tasksBranch])
  const incoming = await commitOf(root, `refs/remotes/${remote}/${tasksBranch}`)
  const tip = incoming ? await merged(root, head, incoming, warn) : head
  await moveTo(root, head, tip)
  return { tip, isPushed: tip === incoming }
}

/**
 * Commits what was edited, takes in what was pushed and, with `publish`, pushes. Returns why the remote's branch is
 * not level with this one, if it is not. The caller holds the folder's lock.
 */
export async function syncOwnBranch(root: string, warn: Warn, publish = true): Promise<string | undefined> {
  await refuseBusy(root)
  const [remote, trusted] = await Promise.all([remoteOf({ path: root }), lastTrusted(root)])
  const saved = await saveEdits(root)
  if (saved !== trusted) await moveTo(root, saved, await withoutWorkerEdits(root, saved, trusted))
  if (remote === null) return undefined
  const behind = (why: string): string =>
    `${tasksBranch} is saved here, but is not level with ${remote}: ${oneLine(why)} \`shiftledger mind\` tries again.`
  try {
    for (let attempt = 0; attempt < limits.gitAttempts; attempt++) {
      const { tip, isPushed } = await takeIn(root, remote, await git(root, ['rev-parse', 'HEAD']), warn)
      const pushed = isPushed || !publish ? 'advanced' : await push(fetchingFolderOf(root), remote, tip, tasksBranch)
      if (pushed !== 'moved') return pushed === 'advanced' ? undefined : behind(pushed.refused)
    }
    return behind('it kept moving.')
  } catch (error) {
    if (!(error instanceof Failure)) throw error
    return behind(messageOf(error))
  }
}
