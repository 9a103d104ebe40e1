import { classifyChange } from '../../../src/rules/evidence/classify.js'

/** A content is text, `{ link }`, or `{ mode, text }`. */
export function treeOf(files) {
  const entries = Object.entries(files).filter(([, content]) => content !== null)
  const textOf = (content) => (typeof content === 'string' ? content : (content?.text ?? content?.link))
  const modeOf = (content) => content.mode ?? (typeof content.link === 'string' ? '120000' : '100644')
  return {
    modes: new Map(entries.map(([path, content]) => [path, modeOf(content)])),
    read: (path) => textOf(files[path]),
  }
}

/** In `changes`, null deletes a file. */
export function classify(base, changes, settings = {}) {
  const change = { base: treeOf(base), head: treeOf({ ...base, ...changes }), paths: Object.keys(changes) }
  return classifyChange(change, { tests: [], guarded: [], ...settings })
}
