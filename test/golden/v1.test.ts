// Neither file in ledger/ is ever regenerated: they stand for what people have stored.
import { copyFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { digestOf, fold, isKnown, openLedger, shiftProjection, statusOf } from '../../src/index.js'
import { scratch } from '../support/scratch.js'
import { workshop } from '../support/workshop.js'

const golden = (suffix) => join(import.meta.dirname, `../../ledger/golden-v1${suffix}`)
const status = JSON.parse(readFileSync(golden('.status.json'), 'utf8'))

test('the golden ledger of version 1 replays to the same status, and audits clean', async () => {
  const { json } = workshop()

  expect(await json('replay', golden('.jsonl'))).toMatchObject(status)
  expect(await json('audit', golden('.jsonl'))).toMatchObject({ ok: true, head: status.head })
})

test('the library draws the status and the digest that the commands print', async () => {
  const [ledger, events] = [await openLedger(golden('.jsonl')), []]
  for await (const event of ledger.read()) events.push(event)
  await ledger.close()
  const shift = fold(shiftProjection, events)

  expect(statusOf(shift)).toMatchObject(status)
  expect(digestOf(shift).trim()).toBe((await workshop().cli('digest', golden('.jsonl'))).stdout.trim())
})

test('each of its events is still known, and it can still be appended to', async () => {
  const copy = join(scratch(), 'ledger.jsonl')
  copyFileSync(golden('.jsonl'), copy)
  const ledger = await openLedger(copy)

  for await (const event of ledger.read()) expect(isKnown(event), event.type).toBe(true)
  const [note] = await ledger.append([{ type: 'note.added', actor: 'test', data: { text: 'still here' } }])
  await ledger.close()

  expect(note.seq).toBe(status.head.seq + 1)
})
