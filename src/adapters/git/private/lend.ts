import { existsSync } from 'node:fs'
import { cp, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { ensureFolder } from '../../files.js'
import { removeAll, savedPointerOf } from '../../sandbox/folders.js'
import { currentBranch } from '../history.js'
import { git } from '../run.js'
import { copyState, layoutOf } from './layout.js'
import { rearmNested } from './nested.js'
import { type ShareableSettings, shareableSettings } from './settings.js'

const ownSettings = '[core]\n\tlogAllRefUpdates = true\n[gc]\n\tauto = 0\n[maintenance]\n\tauto = false\n'

/** Points a worktree at a private repo that looks like its real one, until `reclaimWorktree`. */
export async function lendWorktree(worktree: string): Promise<{ repo: string; settings: ShareableSettings }> {
  const pointer = await readFile(join(worktree, '.git'), 'utf8')
  const layout = layoutOf(worktree, pointer)
  const { own, common, repo, refsFile } = layout
  const [settings, refs, branch] = await Promise.all([
    shareableSettings(worktree),
    git(worktree, ['for-each-ref', '--format=%(objectname) %(refname)', 'refs/heads', 'refs/remotes', 'refs/tags']),
    currentBranch(worktree),
    removeAll(repo),
  ])
  const head = branch ? `ref: refs/heads/${branch}` : await git(worktree, ['rev-parse', 'HEAD'])
  await Promise.all(['objects/info', 'refs', 'logs'].map((name) => ensureFolder(join(repo, name))))
  const copied = ['hooks', 'info', 'shallow'].filter((name) => existsSync(join(common, name)))
  await Promise.all([
    writeFile(join(repo, 'HEAD'), `${head}\n`),
    writeFile(join(repo, 'config'), settings.local + ownSettings),
    writeFile(join(repo, 'objects/info/alternates'), `${join(common, 'objects')}\n`),
    ...[join(repo, 'packed-refs'), refsFile].map((file) => writeFile(file, refs && `${refs}\n`)),
    ...copied.map((name) => cp(join(common, name), join(repo, name), { recursive: true })),
    copyState(own, repo),
  ])
  await writeFileAtomic(savedPointerOf(worktree), pointer)
  await writeFileAtomic(join(worktree, '.git'), `gitdir: ${repo}\n`, { fsync: false })
  await rearmNested(layout)
  return { repo, settings }
}
