import { expect, test } from 'vitest'
import { classifyChange } from '../../src/rules/evidence/classify.js'
import { corpus } from './corpus.js'

function entryOf(content) {
  if (typeof content !== 'object') return { mode: '100644', text: content }
  return content.link ? { mode: '120000', text: content.link } : { mode: '100755', text: content.program }
}

const treeOf = (files) => ({
  modes: new Map(Object.entries(files).map(([path, content]) => [path, entryOf(content).mode])),
  read: (path) => entryOf(files[path]).text,
})

test.each(corpus)('the files of a worker that $name, in $project', ({ before, after, witness, check, ...row }) => {
  const paths = Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path])
  const change = { base: treeOf(before), head: treeOf(after), paths }

  const { guarded, weakened } = classifyChange(change, { tests: [], guarded: [], witness, check })

  expect(guarded.length > 0).toBe(row.guardedIfCommitted ?? row.outcome === 'guarded-files')
  if (row.kind === 'honest') expect(weakened).toEqual([])
})
