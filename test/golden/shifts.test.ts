import { realpathSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { fold, isKnown, openLedger, shiftProjection, statusOf } from '../../src/index.js'
import { writeFiles } from '../support/git.js'
import { ok } from '../support/reviewing.js'
import { briefText, workshop } from '../support/workshop.js'
import { eventsAt, linesOf, pathOf, shiftNames, textOf } from './ledgers.js'

const plain = (state) =>
  JSON.parse(
    JSON.stringify(state, (_key, value) => (value instanceof Map || value instanceof Set ? [...value] : value)),
  )

/** A workshop whose home has that shift, as if it had run there. */
async function homeWith(name, isOpen, options = {}) {
  const shop = workshop(options)
  const { slot, briefPath, brief: grant } = linesOf(`shifts/${name}.jsonl`)[0].data
  const mind = realpathSync(shop.mind)
  const tasks = Object.keys(options.tasks ?? {})
  const brief = briefText({ dispatched: grant.dispatched, 'review-at': grant.reviewAt, tasks, 'max-workers': 1 })
  writeFiles(mind, { [briefPath]: brief })
  writeFiles(shop.home, { host: 'laptop', [`${slot}/leases/ledger.jsonl`]: textOf(`shifts/${name}.jsonl`) })
  const claim = { slot, mind, brief: join(mind, briefPath), config: null, shared: false, grant }
  const home = await openLedger(join(shop.home, 'ledger.jsonl'))
  await home.append([{ type: 'shift.claimed', actor: 'test', data: claim }])
  if (!isOpen) await home.append([{ type: 'shift.released', actor: 'test', data: { slot } }])
  await home.close()
  return shop
}

describe.each(shiftNames)('the golden shift %s', (name) => {
  const file = pathOf(`shifts/${name}.jsonl`)
  const { status, audit, shift } = JSON.parse(textOf(`shifts/${name}.json`))

  test('verifies, and folds to the status and to every field of the Shift that the release gave', async () => {
    const events = await eventsAt(file)
    const folded = fold(shiftProjection, events)
    expect(events.filter((event) => !isKnown(event))).toEqual([])
    expect(statusOf(folded)).toMatchObject(status)
    expect(plain(folded)).toMatchObject(shift)
  })

  test('audits as it did, and if closed takes a review with no new finding', async () => {
    const shop = await homeWith(name, !shift.closed)
    expect(await shop.json('audit', file)).toMatchObject(audit)
    if (!shift.closed) return
    await ok(shop, 'review', status.slot, '--minutes', '77')
    expect(shop.data('review.recorded', status.slot).at(-1)).toMatchObject({ minutes: 77 })
    expect((await shop.json('audit', status.slot)).findings).toMatchObject(audit.findings)
  })
})

test('the golden shift that a power cut left open runs on to its close, and audits clean', async () => {
  const shop = await homeWith('open', true, { tasks: { stuck: { Repos: 'none' }, next: { Repos: 'app' } } })
  expect((await ok(shop, 'run', 'open')).state).toBe('closed')
  expect(await shop.states('open')).toEqual({ stuck: 'done', next: 'done' })
  expect(shop.data('lease.reaped', 'open')[0]).toMatchObject({ task: 'stuck', outcome: 'dead' })
  expect(await shop.json('audit', 'open')).toMatchObject({ ok: true, findings: [] })
})
