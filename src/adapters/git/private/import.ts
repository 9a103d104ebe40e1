// Takes a session's work from its private repo into the real one, trusting nothing that it wrote.
import { existsSync } from 'node:fs'
import { cp, readdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Failure } from '../../../failure.js'
import { limits } from '../../../limits.js'
import { ensureFolder, readOrEmpty, remove } from '../../files.js'
import { run } from '../../run.js'
import { unlock } from '../../sandbox/folders.js'
import { split } from '../history.js'
import { git, tryGit } from '../run.js'
import { write } from '../write.js'
import { copyState, type Layout } from './layout.js'
import { signNewCommits } from './sign.js'

/** Leaves nothing in the private repo that would make git run a program, wait on a pipe or read another folder. */
async function disarm({ repo, own }: Layout): Promise<void> {
  await unlock(repo)
  const { error } = await run(['find', repo, '!', '-type', 'd', '!', '-type', 'f', '-delete'])
  if (error !== undefined) throw new Failure('git', `The session's repo at ${repo} cannot be read: ${error}`)
  await Promise.all(['config', 'config.worktree', 'commondir', 'objects/info'].map((name) => remove(join(repo, name))))
  await Promise.all(['objects/info', 'refs'].map((name) => ensureFolder(join(repo, name))))
  const format = await git(own, ['rev-parse', '--show-object-format'])
  await writeFile(join(repo, 'config'), `[core]\nrepositoryFormatVersion = 1\n[extensions]\nobjectFormat = ${format}\n`)
}

/** Each object is hashed anew, so none can pass for another. */
async function importObjects({ repo, common }: Layout): Promise<void> {
  if ((await readdir(join(repo, 'objects'))).length === 1) return
  const script = `git --git-dir="$1" cat-file --batch-all-objects --batch-check='%(objectname)' |
    git --git-dir="$1" pack-objects --quiet --window=0 --stdout | git --git-dir="$2" unpack-objects -q`
  const { error } = await run(['bash', '--norc', '-o', 'pipefail', '-c', script, 'bash', repo, common], {
    timeout: limits.setupMs,
  })
  if (error !== undefined) throw new Failure('git', `The session's commits cannot be taken from ${repo}: ${error}`)
  const lfs = join(repo, 'lfs', 'objects')
  if (existsSync(lfs)) await cp(lfs, join(common, 'lfs', 'objects'), { recursive: true, force: false })
}

/** The stash and the branches that a session made or moved, by name. */
async function changedRefs({ repo, common, refsFile }: Layout): Promise<Map<string, string>> {
  await writeFile(join(repo, 'objects/info/alternates'), `${join(common, 'objects')}\n`)
  const listing = ['for-each-ref', '--format=%(objectname) %(refname)', 'refs/heads', 'refs/stash']
  const given = new Set(split(readOrEmpty(refsFile)))
  const rows = split(await git(repo, ['--git-dir=.', ...listing])).filter((row) => !given.has(row))
  return new Map(rows.map((row) => [row.slice(row.indexOf(' ') + 1), row.slice(0, row.indexOf(' '))]))
}

/** Git checks a path as it enters an index, and not as it reads one. */
async function isIndexSound({ own }: Layout): Promise<boolean> {
  const { stdout, error } = await tryGit(own, ['--git-dir=.', 'ls-files', '-z'])
  return error === undefined && !/(^|\0)\/|(^|[\0/])(\.\.|\.git)[\0/]/i.test(stdout)
}

/** Moves the task's branch and the worktree's HEAD. Other refs are kept under refs/worktree, which only it sees. */
export async function importWork(layout: Layout, branch: string): Promise<void> {
  const { own, repo } = layout
  const inReal = (...args: string[]): Promise<string> => write(own, ['--git-dir=.', ...args])
  await disarm(layout)
  await importObjects(layout)
  const [ref, changed] = [`refs/heads/${branch}`, await changedRefs(layout)]
  const isOnBranch = readOrEmpty(join(repo, 'HEAD')).trim() === `ref: ${ref}`
  for (const [name, commit] of changed) {
    if (name === ref) await inReal('update-ref', '-m', 'commit: in the sandbox', ref, await signNewCommits(own, commit))
    else await inReal('update-ref', name.replace('refs/', 'refs/worktree/'), commit)
  }
  if (isOnBranch) await inReal('symbolic-ref', 'HEAD', ref)
  else {
    const head = await tryGit(repo, ['--git-dir=.', 'rev-parse', '--verify', '--quiet', 'HEAD'])
    if (head.error === undefined) await inReal('update-ref', '--no-deref', 'HEAD', head.stdout.trim())
  }
  await copyState(repo, own)
  if (!existsSync(join(own, 'index')) || !(await isIndexSound(layout))) {
    await remove(join(own, 'index'))
    await inReal('read-tree', 'HEAD')
  }
}
