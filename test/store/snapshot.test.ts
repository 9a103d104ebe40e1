import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { fold } from '../../src/projections/projection.js'
import { openJournal } from '../../src/store/journal.js'
import { openLog } from '../../src/store/open.js'
import { verifyLedger } from '../../src/store/verify.js'
import { fileStore, forge, newPath, note, notes } from './ledgers.js'

const long = (text, more?) => note(text.padEnd(70_000), more)
const replay = (lines) =>
  fold(
    notes,
    lines.map((line) => JSON.parse(line)),
  )

/** Starts as a new process would, and counts the events that it had to fold. */
async function start(path, { open = openJournal, name = notes.name, snapshot = `${path}.snapshot` } = {}) {
  const evolve = vi.fn(notes.evolve)
  const journal = open(openLog(path), { ...notes, name, evolve }, { snapshot })
  return { journal, state: await journal.state(), folded: evolve.mock.calls.length }
}

async function snapshotOf(lines) {
  const path = newPath()
  await fileStore.plant(path, lines)
  await start(path)
  return path
}

const anyNotes = fc.array(fc.tuple(fc.string({ unit: 'binary' }), fc.constantFrom('a', 'b')), { maxLength: 20 })
const notesOf = (pairs) => pairs.map(([text, actor]) => note(text, { actor }))

test('any snapshot plus its tail equals a full replay, and only the tail is folded', async () => {
  const property = fc.asyncProperty(anyNotes, anyNotes, async (before, tail) => {
    const lines = forge([long(''), ...notesOf(before), ...notesOf(tail)])
    const path = await snapshotOf(lines.slice(0, before.length + 1))
    await fileStore.plant(path, lines)
    const { state, folded } = await start(path)
    expect({ state, folded }).toEqual({ state: replay(lines), folded: tail.length })
  })
  await fc.assert(property, { seed: 1, numRuns: 30 })
})

test('a snapshot that is damaged anywhere is rebuilt', async () => {
  const lines = forge([long('a'), note('b')])
  const path = await snapshotOf(lines)
  const sound = readFileSync(`${path}.snapshot`)
  const places = fc.oneof(fc.nat(200), fc.nat(sound.length - 1))
  const property = fc.asyncProperty(places, fc.nat(255), async (at, flip) => {
    const harmed = flip === 0 ? sound.subarray(0, at) : sound.map((byte, index) => (index === at ? byte ^ flip : byte))
    writeFileSync(`${path}.snapshot`, harmed)
    expect(await start(path)).toMatchObject({ state: replay(lines), folded: 2 })
    expect((await start(path)).folded).toBe(0)
  })
  await fc.assert(property, {
    seed: 1,
    numRuns: 30,
    examples: [
      [0, 0],
      [150, 0],
    ],
  })
})

test('a snapshot of another ledger, projection or build is not used', async () => {
  const path = await snapshotOf(forge([long('a')]))
  const other = forge([long('b')])
  await fileStore.plant(path, other)
  expect(await start(path)).toMatchObject({ state: replay(other), folded: 1 })
  expect((await start(path, { name: 'other' })).folded).toBe(1)

  vi.stubEnv('SHIFTLEDGER_FOLD_VERSION', 'next')
  vi.resetModules()
  const { openJournal: open } = await import('../../src/store/journal.js')
  vi.unstubAllEnvs()
  expect((await start(path, { name: 'other', open })).folded).toBe(1)
})

test('a writer checks only the snapshot’s line and the tail; `verify` checks all', async () => {
  const lines = forge([note('old'), long('a')])
  const path = await snapshotOf(lines)
  await fileStore.plant(path, [lines[0].replace('old', 'new'), lines[1]])
  const { journal } = await start(path)
  expect(await journal.transact('test', () => [note('b')])).toMatchObject([{ seq: 3 }])
  expect(await verifyLedger(journal.log, [])).toMatchObject({ ok: false, line: 1 })
})

test('it is private, and written only now and then', async () => {
  const path = await snapshotOf(forge([long('a')]))
  const before = readFileSync(`${path}.snapshot`)
  await (await start(path)).journal.transact('test', () => [note('b')])
  expect(readFileSync(`${path}.snapshot`).equals(before)).toBe(true)
  expect(statSync(`${path}.snapshot`).mode & 0o777).toBe(0o600)
})

test('a ledger at rest is not folded again, however short it is', async () => {
  const path = newPath()
  await fileStore.plant(path, forge([note('a'), note('b')]))
  const open = (log, projection, options) => openJournal(log, { ...projection, isAtRest: () => true }, options)
  expect([(await start(path, { open })).folded, (await start(path, { open })).folded]).toEqual([2, 0])
})

test('a busy process writes at most one a second', async () => {
  const clock = vi.spyOn(performance, 'now').mockReturnValue(0)
  onTestFinished(() => clock.mockRestore())
  const path = newPath()
  const { journal } = await start(path)
  for (const text of ['a', 'b', 'c']) await journal.transact('test', () => [long(text)])
  expect((await start(path)).folded).toBe(2)
  clock.mockReturnValue(1000)
  await journal.transact('test', () => [long('d')])
  expect((await start(path)).folded).toBe(0)
})

test('none hides an event of a later version from the next writer', async () => {
  const path = await snapshotOf(forge([note('a', { type: 'note.sung' }), long('b')]))
  expect(existsSync(`${path}.snapshot`)).toBe(false)
})

test('one that cannot be written is no error', async () => {
  const lines = forge([long('a')])
  const path = await snapshotOf(lines)
  expect((await start(path, { snapshot: join(path, 'under-a-file') })).state).toEqual(replay(lines))
})
