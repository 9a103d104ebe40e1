// Git runs programs that a submodule's configuration names, and a session can make a submodule of any repo it writes.
import { existsSync, lstatSync, realpathSync } from 'node:fs'
import { mkdir, readdir, rename, rmdir, writeFile } from 'node:fs/promises'
import { dirname, join, normalize, relative, resolve } from 'node:path'
import { Failure } from '../../../failure.js'
import { readJson, readOrEmpty, remove } from '../../files.js'
import { run } from '../../run.js'
import { removeAll, unlock } from '../../sandbox/folders.js'
import { split } from '../history.js'
import type { Layout } from './layout.js'

/** A `.git` folder that holds only this is no repo, and git never adds it. */
const disarmed = 'sandboxed'

async function nestedIn(worktree: string): Promise<string[]> {
  const find = () => run(['find', worktree, '-iname', '.git', '-prune', '-print0'])
  const first = await find()
  const { stdout, error } = first.error === undefined ? first : await unlock(worktree).then(find)
  if (error !== undefined) throw new Failure('git', `${worktree} cannot be searched for repos: ${error}`)
  return split(stdout, '\0').filter((path) => dirname(path) !== worktree)
}

/** The submodules that we filled have their repos in the worktree's real git folder, which no session can write. */
function isOurs(dotGit: string, own: string): boolean {
  const target = lstatSync(dotGit).isFile() && /^gitdir: (.*)\n?$/.exec(readOrEmpty(dotGit))?.[1]
  if (!target || normalize(target) !== target) return false
  return resolve(realpathSync(dirname(dotGit)), target).startsWith(`${realpathSync(own)}/modules/`)
}

export async function disarmNested({ worktree, own, nestedFile }: Layout): Promise<void> {
  const found = (await nestedIn(worktree)).filter((dotGit) => !isOurs(dotGit, own))
  await writeFile(nestedFile, JSON.stringify(found.map((dotGit) => relative(worktree, dotGit))))
  for (const dotGit of found) {
    const isDisarmed = lstatSync(dotGit).isDirectory() && (await readdir(dotGit)).join() === disarmed
    if (isDisarmed) continue
    const aside = `${dotGit}.${disarmed}`
    await removeAll(aside)
    await rename(dotGit, aside)
    await mkdir(dotGit)
    await rename(aside, join(dotGit, disarmed))
  }
}

/** A build may have cloned something that it still needs. */
export async function rearmNested({ worktree, nestedFile }: Layout): Promise<void> {
  for (const dotGit of (readJson<string[]>(nestedFile) ?? []).map((path) => join(worktree, path))) {
    if (!existsSync(join(dotGit, disarmed))) continue
    await rename(join(dotGit, disarmed), `${dotGit}.${disarmed}`)
    await rmdir(dotGit)
    await rename(`${dotGit}.${disarmed}`, dotGit)
  }
  await remove(nestedFile)
}
