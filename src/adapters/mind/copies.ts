import type { Config } from '../../documents/config.js'
import { mindPaths } from '../../documents/mind-files.js'
import { Failure } from '../../failure.js'
import { limits } from '../../limits.js'
import { split } from '../git/history.js'
import { git } from '../git/run.js'
import { entriesOf } from '../git/trees.js'
import type { MindCopy } from '../ports/mind.js'
import { fetchTarget } from './branch.js'
import { markdownUnder, readText } from './files.js'
import { readBlob } from './objects.js'
import { unreachableReason } from './publish.js'

function checkoutCopy(root: string): MindCopy {
  return {
    where: 'in the checkout',
    paths: ['draft', 'active'].flatMap((folder) => markdownUnder(root, folder)),
    read: async (path) => readText(root, path, limits.taskBytes),
  }
}

/** The watcher's own commits only repeat what a person once wrote, and may be older than the checkout's word. */
async function branchCopy(root: string, branch: string, tip: string, known: string[]): Promise<MindCopy[]> {
  const byPeople = ['--invert-grep', '--grep=^Ledger-Head: ', '--ignore-missing', tip, '--not', ...known]
  const names = ['-z', '--format=', '--name-only', '--no-renames', '--no-show-signature']
  const touched = split(await git(root, ['log', ...names, ...byPeople, '--', ...mindPaths]), '\0')
  if (touched.length === 0) return []
  const entries = await entriesOf(root, tip, mindPaths)
  const read = async (path: string): Promise<string | undefined> => {
    const entry = entries.get(path)
    return entry && readBlob(root, entry.id)
  }
  return [{ where: `on ${branch}`, paths: [...entries.keys()], touched, read }]
}

export async function copiesOf(root: string, config: Config): Promise<MindCopy[]> {
  const target = await fetchTarget(root, config)
  const { remote, branch, tip, baseName, base, unreachable } = target
  if (unreachable) throw new Failure(unreachable.code ?? 'unreachable', unreachableReason(target, unreachable.reason))
  const named = (name: string): string => (remote === null ? name : `${remote}/${name}`)
  const isApart = remote !== null && tip && tip !== base
  return [
    checkoutCopy(root),
    ...(base ? await branchCopy(root, named(baseName), base, ['HEAD']) : []),
    ...(isApart ? await branchCopy(root, named(branch), tip, ['HEAD', base ?? 'HEAD']) : []),
  ]
}
