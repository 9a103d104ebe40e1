import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { openLedger } from '../../src/index.js'
import { scratch } from '../support/scratch.js'
import { fileStore, forge, newPath, note, readAll } from './ledgers.js'

test('a long ledger is read without a trace, and only its first writer checks all of it', async () => {
  const path = newPath()
  await fileStore.plant(path, forge([note('old'), note('x'.repeat(70_000))]))
  expect(await readAll(await openLedger(path))).toHaveLength(2)
  expect(readdirSync(dirname(path))).toEqual(['ledger.jsonl'])

  await (await openLedger(path)).append([note('a')])
  writeFileSync(path, readFileSync(path, 'utf8').replace('old', 'new'))
  const ledger = await openLedger(path)
  expect(await ledger.append([note('b')])).toMatchObject([{ seq: 4 }])
  await expect(readAll(ledger)).rejects.toMatchObject({ code: 'ledger-damaged' })
})

test('the package exports these names, which it must keep', async () => {
  expect(Object.keys(await import('../../src/index.js')).sort()).toEqual([
    'Failure',
    'countersOf',
    'digestOf',
    'envelopeSchema',
    'eventSchemas',
    'fold',
    'formatVersion',
    'isKnown',
    'openLedger',
    'shiftProjection',
    'statusOf',
    'workerLineSchema',
  ])
})

test('a location that is no path is refused', async () => {
  await expect(openLedger(undefined)).rejects.toMatchObject({ code: 'invalid-option' })
})

const consumer = `
import { countersOf, fold, isKnown, type LedgerEvent, openLedger, shiftProjection, statusOf } from './types/index.js'

const ledger = await openLedger('ledger.jsonl')
await ledger.append([{ type: 'note.added', actor: 'ci', data: { text: 'deployed', build: 7 } }], { expect: 0 })
// @ts-expect-error
await ledger.append([{ type: 'note.added', actor: 'ci', data: { text: 7 } }])
// @ts-expect-error
await ledger.append([{ type: 'note.sung', actor: 'ci', data: {} }])

const events: LedgerEvent[] = []
for await (const event of ledger.read({ after: 0 })) if (isKnown(event)) events.push(event)
export const texts: string[] = events.flatMap((event) => (event.type === 'note.added' ? event.data.text : []))
const shift = fold(shiftProjection, events)
export const numbers: number[] = [statusOf(shift).head.seq, countersOf(shift).merges]
`

test('its types work in a strict consumer that has no Node types', async () => {
  const folder = scratch()
  await execa('node_modules/.bin/tsc', ['-p', 'tsconfig.types.json', '--noCheck', '--outDir', join(folder, 'types')])
  mkdirSync(join(folder, 'node_modules'))
  symlinkSync(resolve('node_modules/zod'), join(folder, 'node_modules/zod'))
  const compilerOptions = {
    strict: true,
    exactOptionalPropertyTypes: true,
    module: 'nodenext',
    types: [],
    noEmit: true,
  }
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: ['consumer.ts'] }))
  writeFileSync(join(folder, 'package.json'), '{"type":"module"}')
  writeFileSync(join(folder, 'consumer.ts'), consumer)
  expect(await execa('node_modules/.bin/tsc', ['-p', folder], { reject: false })).toMatchObject({
    stdout: '',
    exitCode: 0,
  })
})
