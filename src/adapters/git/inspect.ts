import { type Classification, classifyChange, type EvidenceSettings } from '../../rules/evidence/classify.js'
import type { Tree } from '../../rules/evidence/tree.js'
import { type Blobs, blobsIn, differingEntries, type Entries, entriesOf } from './trees.js'

function treeOf(entries: Entries, blobs: Blobs): Tree {
  return {
    modes: new Map([...entries].map(([path, { mode }]) => [path, mode])),
    read: (path) => blobs.text(entries.get(path)),
  }
}

/** Classifies the change between two commits. It reads only objects, so it needs no checkout and runs nothing. */
export async function inspectChange(
  cwd: string,
  { from, head }: { from: string; head: string },
  settings: EvidenceSettings,
): Promise<Classification> {
  const [before, [replaced, written]] = await Promise.all([entriesOf(cwd, from), differingEntries(cwd, from, head)])
  const after = new Map(before)
  for (const path of replaced.keys()) after.delete(path)
  for (const [path, entry] of written) after.set(path, entry)
  const paths = [...new Set([...replaced.keys(), ...written.keys()])].sort()
  // A budget each, so that no change can crowd out the base's scripts.
  const [oldBlobs, newBlobs] = [blobsIn(cwd), blobsIn(cwd)]
  const change = { base: treeOf(before, oldBlobs), head: treeOf(after, newBlobs), paths }
  // One script names the next, so the classifier is asked again until it has had every text that it wants.
  for (;;) {
    const classification = classifyChange(change, settings)
    const fetched = await Promise.all([oldBlobs.fetch(), newBlobs.fetch()])
    if (!fetched.includes(true)) return classification
  }
}
