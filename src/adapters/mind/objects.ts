import { join } from 'node:path'
import { inTemporaryFolder } from '../files.js'
import { split } from '../git/history.js'
import { git } from '../git/run.js'
import { write } from '../git/write.js'

/** A file in a git tree. */
export interface Entry {
  mode: string
  blob: string
}

/** The files at or under some paths. A repo with no commit has none. */
export async function entriesOf(
  root: string,
  tree: string | undefined,
  paths: readonly string[],
): Promise<Map<string, Entry>> {
  const listing = tree ? await git(root, ['--literal-pathspecs', 'ls-tree', '-r', '-z', tree, '--', ...paths]) : ''
  return new Map(
    split(listing, '\0').map((row) => {
      const tab = row.indexOf('\t')
      const [mode = '', , blob = ''] = row.slice(0, tab).split(' ')
      return [row.slice(tab + 1), { mode, blob }]
    }),
  )
}

/** The batch form adds a newline of its own, so `git` strips none from the content. */
export async function readBlob(root: string, blob: string): Promise<string> {
  const output = await git(root, ['cat-file', '--batch'], { input: `${blob}\n` })
  return output.slice(output.indexOf('\n') + 1)
}

export async function writeBlob(root: string, text: string): Promise<Entry> {
  return { mode: '100644', blob: await git(root, ['hash-object', '-w', '--no-filters', '--stdin'], { input: text }) }
}

/** A tree with some files set or, given no entry, removed. It is built in an index of its own. */
export function amendTree(
  root: string,
  tree: string | undefined,
  files: [path: string, entry: Entry | undefined][],
): Promise<string> {
  return inTemporaryFolder(async (folder) => {
    const env = { GIT_INDEX_FILE: join(folder, 'index') }
    const plain = ['core.splitIndex', 'core.sparseCheckout', 'core.fsmonitor'].flatMap((key) => ['-c', `${key}=false`])
    const noBlob = tree?.replace(/./g, '0')
    if (tree) await write(root, [...plain, 'read-tree', tree], { env })
    const input = files.map(([path, entry]) => `${entry?.mode ?? 0} ${entry?.blob ?? noBlob}\t${path}\0`).join('')
    await write(root, [...plain, 'update-index', '-z', '--index-info'], { env, input })
    return write(root, [...plain, 'write-tree'], { env })
  })
}
