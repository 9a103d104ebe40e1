import { join, resolve } from 'node:path'
import { type Config, parseConfig } from '../../documents/config.js'
import { isMindFile } from '../../documents/mind-files.js'
import { Failure } from '../../failure.js'
import { limits } from '../../limits.js'
import { readOrEmpty } from '../files.js'
import { changedFiles, commitOf, currentBranch } from '../git/history.js'
import { git, tryGit } from '../git/run.js'
import { kinds } from '../kinds.js'
import type { MindReader } from '../ports/mind.js'
import { readCatalog } from './catalog.js'
import { entriesIn, notes, readText } from './files.js'

export { findMindRoot } from './root.js'

/** `run` asks twice a second, so git is started only where HEAD is no plain file, as under reftable. */
export async function checkedOutBranch(root: string): Promise<string | undefined> {
  const linked = /^gitdir: (.+)/.exec(readOrEmpty(join(root, '.git')))?.[1]
  const head = readOrEmpty(resolve(root, linked ?? '.git', 'HEAD'))
  if (head !== '' && !head.includes('/.invalid')) return /^ref: refs\/heads\/(.+)/.exec(head)?.[1]
  return (await currentBranch(root).catch(() => '')) || undefined
}

export async function hasLeft(root: string, branch: string): Promise<boolean> {
  if ((await checkedOutBranch(root)) === branch) return false
  const [tip, head] = await Promise.all([commitOf(root, `refs/heads/${branch}`), commitOf(root, 'HEAD')])
  return tip !== undefined && (head === undefined || (await changedFiles(root, tip, head)).some(isMindFile))
}

export async function identityOf(root: string): Promise<string> {
  const need = 'Hosts know a Mind by its first commit'
  if ((await git(root, ['rev-parse', '--is-shallow-repository'])) === 'true') {
    throw new Failure('no-identity', `${need}, which the shallow clone ${root} lacks. Run \`git fetch --unshallow\`.`)
  }
  const { stdout, error } = await tryGit(root, ['rev-list', '--first-parent', '--max-parents=0', 'HEAD', '--'])
  if (error === undefined) return stdout.trim()
  throw new Failure('no-identity', `${need}, and ${root} has none. Commit it, and clone it on the other hosts.`)
}

type Warn = (message: string) => void

export function openMindReader(root: string, configFile: string | null, warn?: Warn): MindReader {
  return {
    root,
    config: () => readConfig(root, configFile),
    read: async (path) => readText(root, path, limits.recordBytes),
    slots: async () => slotsIn(root, warn),
    catalog: async (config) => readCatalog(root, config),
    branch: () => checkedOutBranch(root),
    hasLeft: (branch) => hasLeft(root, branch),
    identity: async () => identityOf(root),
  }
}

async function readConfig(root: string, named: string | null): Promise<Config> {
  const file = named === null ? resolve(root, 'shiftledger.yaml') : resolve(named)
  const text = readText(root, file, limits.configBytes)
  if (text === undefined && named !== null) {
    throw new Failure('no-config', `${file} does not exist. Check the path given to --config.`)
  }
  return parseConfig(text ?? '', file, kinds, root)
}

function slotsIn(root: string, warn?: Warn): string[] {
  const names = entriesIn(root, 'batches')
    .filter((entry) => !entry.isDirectory() && /\.(md|markdown)$/i.test(entry.name) && !notes.test(entry.name))
    .map(({ name }) => name)
  for (const name of names.filter((name) => !name.endsWith('.md')))
    warn?.(`batches/${name} will not be found as a brief. Rename it to end in ".md".`)
  return names
    .filter((name) => name.endsWith('.md'))
    .map((name) => name.slice(0, -'.md'.length))
    .sort()
}
