// A real Mind, home and ledger, for tests of the commit to the Mind.
import { join } from 'node:path'
import { openHome } from '../../src/adapters/home/index.js'
import { openMindWriter } from '../../src/adapters/mind/writer.js'
import { commitShift } from '../../src/commands/mind/commit.js'
import { shiftProjection } from '../../src/projections/shift/fold.js'
import { openJournal } from '../../src/store/journal.js'
import { openLog } from '../../src/store/open.js'
import { addRemote, git, makeRepo } from './git.js'
import { scratch } from './scratch.js'
import { briefOf, event, finished, landed, published, reserved, start } from './story.js'

export const brief = '# Batch\n- review-at: 2026-11-04T11:30Z\n'
export const files = { 'batches/slot.md': brief, 'draft/a.md': '# A\n', 'draft/b.md': '# B\n', 'app.txt': 'code\n' }

export function mindWithRemote(content = files) {
  const root = makeRepo(content)
  return { root, remote: addRemote(root) }
}

export const merged = (task) => [...finished(task), ...published(task), ...reserved(task), ...landed(task)]
export const note = (text = 'news') => [event('note.added', { text })]
export const treeOf = (repo, ref = 'main') => git(repo, 'ls-tree', '-r', '--name-only', ref).split('\n')
export const fileAt = (repo, path, ref = 'main') => git(repo, 'show', `${ref}:${path}`)

/** A shift on a Mind, opened unless `ledger` names one that exists. `wrap` comes between the command and the writer. */
export async function shiftOn(root, { slot = 'slot', branch, fields, ledger, at = start, wrap = () => ({}) } = {}) {
  const home = openHome(scratch())
  const path = ledger ?? join(home.path, slot, 'leases', 'ledger.jsonl')
  const clock = { now: at }
  const journal = openJournal(openLog(path, { now: () => clock.now }), shiftProjection)
  const warnings = []
  const ports = { host: 'laptop', home, mask: (text) => text, warn: (message) => warnings.push(message) }
  const writer = openMindWriter(root)
  const config = { mind: { branch } }
  const handle = { ports, claim: { slot }, journal, mind: { ...writer, ...wrap(writer) } }
  const add = (...parts) => journal.transact('watcher@laptop', () => parts.flat())
  const opening = { slot, mind: 'mind', briefPath: `batches/${slot}.md`, brief: briefOf(fields) }
  if (!ledger) await add(event('shift.opened', opening))

  async function events(type) {
    const found = []
    for await (const each of journal.log.read()) if (each.type === type) found.push(each)
    return found
  }
  const commit = async (...parts) => add(...parts).then(() => commitShift(handle, config))
  const record = async () => (await journal.state()).committed
  return { add, commit, events, record, clock, config, home, journal, ledger: path, warnings, writer }
}
