import { once } from 'node:events'
import { symlinkSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { build } from 'esbuild'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { openJournal } from '../../../src/store/journal.js'
import { scratch } from '../../support/scratch.js'
import { forge, note, notes, textsOf } from '../ledgers.js'

const count = ({ texts }) => [{ type: 'note.added', data: { text: `${texts.length}` } }]
const upTo = (length) => Array.from({ length }, (_, index) => `${index}`)

/** Under a loader, each process would compile the store again. */
async function bundleCounter() {
  const folder = scratch()
  const outfile = join(folder, 'counter.mjs')
  symlinkSync(resolve('node_modules'), join(folder, 'node_modules'))
  await build({
    entryPoints: ['test/store/counter.ts'],
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    outfile,
  })
  return outfile
}

export function journaling({ fresh, open, location: newLocation }) {
  test('calls at once, on several journals, each see every earlier event exactly once', async () => {
    const { log, location } = await fresh()
    const journals = [log, log, open(location), open(location)].map((one) => openJournal(one, notes))
    await Promise.all(journals.flatMap((one) => upTo(10).flatMap(() => [one.transact('test', count), one.state()])))
    for (const journal of journals) expect((await journal.state()).texts).toEqual(upTo(40))
  })

  test('a refusal by the rule is not taken for a lost race, whatever its code', async () => {
    const refusal = Object.assign(new Error('the branch moved'), { code: 'head-moved' })
    let tries = 0
    const decide = () => {
      if (tries++ === 0) throw refusal
      return []
    }
    await expect(openJournal((await fresh()).log, notes).transact('test', decide)).rejects.toBe(refusal)
  })

  test('eight processes all finish, and none decides on a stale state', async () => {
    const { log, location } = await fresh()
    const program = await bundleCounter()
    const counters = upTo(8).map(() => execa(process.execPath, [program, location, '25']))
    await Promise.all(counters.map((counter) => Promise.race([once(counter.stdout, 'data'), counter])))
    for (const counter of counters) counter.stdin.end()
    await Promise.all(counters)
    expect(await textsOf(log)).toEqual(upTo(200))
  })

  test('events are stamped with the time that decided them, trimmed, prepared and folded in', async () => {
    let time = 0
    const log = open(await newLocation(), { now: () => (time += 1000) })
    const prepare = (event) => ({ ...event, data: { ...event.data, text: event.data.text.replace('secret', '***') } })
    const journal = openJournal(log, notes, { prepare })
    const state = await journal.state()
    const [event] = await journal.transact('me', (_, now) => [
      { type: 'note.added', data: { text: `secret ${new Date(now).toISOString()}`, wider: new Map() } },
    ])
    expect([event.actor, event.data, state.texts]).toEqual(['me', { text: `*** ${event.at}` }, [`*** ${event.at}`]])
  })

  test('a decision that throws, or is empty, appends nothing and blocks nothing', async () => {
    const journal = openJournal((await fresh()).log, notes)
    await expect(journal.transact('test', () => JSON.parse('{'))).rejects.toThrow(SyntaxError)
    expect(await journal.transact('test', () => [])).toEqual([])
    expect(await journal.transact('test', count)).toMatchObject([{ seq: 1 }])
  })

  test('events of a later version are left out of the state, and refuse any transaction', async () => {
    const { log } = await fresh(forge([note('a'), note('b', { type: 'note.sung' }), note('c', { v: 2 }), note('d')]))
    const journal = openJournal(log, notes)
    expect((await journal.state()).texts).toEqual(['a', 'd'])
    await expect(journal.transact('test', () => [])).rejects.toMatchObject({ code: 'ledger-too-new' })
  })
}
