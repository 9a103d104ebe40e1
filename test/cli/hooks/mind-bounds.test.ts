import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { leadsIntoMind } from '../../../src/cli/hooks/mind-bounds.js'
import { scratch } from '../../support/scratch.js'

const root = scratch()
const at = (path) => join(root, path)
for (const folder of ['mind/draft', 'tree']) mkdirSync(at(folder), { recursive: true })
symlinkSync(at('mind'), at('alias'))
symlinkSync('../mind/draft', at('tree/link'))
symlinkSync('../mind/unwritten.md', at('tree/dangling'))

const leads = (path, env = {}) => leadsIntoMind(path, at('tree'), { SHIFTLEDGER_MIND: at('alias'), ...env })

test.each(['../mind/new/deep/a.md', 'link/a.md', 'link/../a.md', 'dangling', at('alias/src/a.js')])(
  '%s leads into the Mind',
  (path) => expect(leads(path)).toBe(true),
)

test.each(['a.js', 'draft/a.md', '../mind-two/a.md', '../tree/a.js'])('%s does not', (path) => {
  expect(leads(path)).toBe(false)
})

test('with the home inside the Mind, a session may write in its own folders and no other’s', () => {
  const env = {
    SHIFTLEDGER_TASK: 'a',
    SHIFTLEDGER_OUTBOX: at('mind/.home/leases/L1/outbox.jsonl'),
    CLAUDE_PROJECT_DIR: at('mind/.home/trees/a/app'),
  }
  const blocked = (path) => leads(at(`mind/.home/${path}`), env)
  expect(['trees/a/app/x', 'trees/a/lib/x', 'leases/L1/done'].map(blocked)).toEqual([false, false, false])
  expect(['trees/b/app/x', 'leases/L2/done', 'STOP'].map(blocked)).toEqual([true, true, true])
})

test('a session that was started in the Mind itself gains nothing by it', () => {
  expect(leads(at('mind/draft/a.md'), { CLAUDE_PROJECT_DIR: at('mind') })).toBe(true)
})

test('in a worktree of the Mind’s own repo, the code is a worker’s and the Mind’s files are not', () => {
  const blocked = (path) => leads(path, { SHIFTLEDGER_MIND_WORKTREE: at('tree') })
  expect(['draft/a.md', 'src/../shiftledger.yaml'].map(blocked)).toEqual([true, true])
  expect(['src/draft/a.js', 'drafts.md'].map(blocked)).toEqual([false, false])
})
