import { git } from '../git/run.js'
import type { Entry } from '../git/trees.js'

/** The batch form adds a newline of its own, so `git` strips none from the content. */
export async function readBlob(root: string, blob: string): Promise<string> {
  const output = await git(root, ['cat-file', '--batch'], { input: `${blob}\n` })
  return output.slice(output.indexOf('\n') + 1)
}

export async function writeBlob(root: string, text: string): Promise<Entry> {
  return { mode: '100644', id: await git(root, ['hash-object', '-w', '--no-filters', '--stdin'], { input: text }) }
}
