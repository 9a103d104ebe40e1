import { resolve } from 'node:path'
import type { Config } from '../../documents/config.js'
import { parseConfig } from '../../documents/config.js'
import { Failure } from '../../failure.js'
import { limits } from '../../limits.js'
import { kinds } from '../kinds.js'
import type { MindReader } from '../ports/mind.js'
import { entriesIn, notes, readText } from './files.js'
import { checkedOutBranch, hasLeft } from './head.js'
import { identityOf } from './identity.js'
import { readShelf } from './shelf.js'

export { findMindRoot } from './root.js'

type Warn = (message: string) => void

export function openMindReader(root: string, configFile: string | null, warn?: Warn): MindReader {
  return {
    root,
    config: () => readConfig(root, configFile),
    read: async (path) => readText(root, path, limits.recordBytes),
    slots: async () => slotsIn(root, warn),
    shelf: async (config) => readShelf(root, config),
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
