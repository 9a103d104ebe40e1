import { mindPaths } from '../../documents/mind-files.js'
import { Failure } from '../../failure.js'
import { amendTree, type Entry, entriesOf } from '../git/trees.js'
import { commitTree } from '../git/write.js'
import type { MindCommit, MindTree } from '../ports/mind.js'
import type { Target } from './branch.js'
import { type Divergence, divergenceOf } from './checkout.js'
import { anchorsAt, workerEditsAt } from './history.js'
import { readBlob, writeBlob } from './objects.js'

/** A tip to draft on, and the way to commit the draft. No ref, index or checkout changes. */
export interface TipBuilder {
  tree: MindTree
  divergence: Divergence
  commit(draft: MindCommit): Promise<string>
}

const isPlainFile = ({ mode }: Entry): boolean => mode.startsWith('100')

/** Git would replace the file with the folder, and say nothing. */
function refuseFileAsFolder(entries: Map<string, Entry>, path: string): void {
  const parts = path.split('/')
  const file = parts.map((_, depth) => parts.slice(0, depth).join('/')).find((folder) => entries.has(folder))
  if (file) throw new Failure('not-a-folder', `The Mind needs ${file} as a folder, to hold ${path}. Rename it.`)
}

export async function openTip(root: string, { branch, base }: Target, tip: string | undefined): Promise<TipBuilder> {
  const [entries, divergence] = await Promise.all([entriesOf(root, tip, mindPaths), divergenceOf(root, tip)])
  const links = [...entries].flatMap(([path, entry]) => (isPlainFile(entry) ? [] : path))
  const texts = new Map<string, string>()
  // A text that was read is written back as the blob it came from, so a move keeps bytes that are not UTF-8.
  const sources = new Map<string, Entry>()

  async function read(entry: Entry | undefined): Promise<string | undefined> {
    if (!entry || !isPlainFile(entry)) return undefined
    const text = texts.get(entry.id) ?? (await readBlob(root, entry.id))
    texts.set(entry.id, text)
    sources.set(text, entry)
    return text
  }

  async function commit({ message, edits }: MindCommit): Promise<string> {
    const files: [string, Entry | undefined][] = []
    for (const { path, text } of edits) {
      refuseFileAsFolder(entries, path)
      files.push([path, text === null ? undefined : (sources.get(text) ?? (await writeBlob(root, text)))])
    }
    return commitTree(root, await amendTree(root, tip, files), tip ? [tip] : [], message)
  }

  const tree: MindTree = {
    branch,
    paths: [...entries].flatMap(([path, entry]) => (isPlainFile(entry) ? path : [])),
    read: (path) => read(entries.get(path)),
    pulled: async (path) =>
      entries.has(path) ? read((await entriesOf(root, divergence.pulled, [path])).get(path)) : undefined,
    unpublished: new Set([...divergence.uncommitted, ...divergence.unpushed, ...links]),
    async cursor(slot) {
      const anchors = await anchorsAt(root, tip ? [tip] : [], slot)
      const newest = anchors.toSorted((a, b) => a.seq - b.seq).at(-1)
      return newest && { seq: newest.seq, hash: newest.hash, commit: newest.commit }
    },
    workerEdits: () => workerEditsAt(root, [tip ?? [], base ?? []].flat()),
  }
  return { tree, divergence, commit }
}
