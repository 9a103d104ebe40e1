// tests safeguards: durability
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { execa } from 'execa'
import { ulid } from 'ulid'
import { beforeEach, expect, test, vi } from 'vitest'
import { copyLedger } from '../../../src/store/copy.js'
import { origin } from '../../../src/store/decode.js'
import { openJournal } from '../../../src/store/journal.js'
import { openLedger, openLog } from '../../../src/store/open.js'
import { verifyLedger } from '../../../src/store/verify.js'
import { checkChain, fileStore, forge, newPath, note, notes, readAll, textsOf } from '../ledgers.js'

// Only a power cut shows a missing sync, so these tests watch the real calls, and fail them at a chosen one.
const disk = vi.hoisted(() => ({ calls: [], failAt: -1 }))
vi.mock('node:fs', async (original) => {
  const fs = await original()
  const watched = ['writeFileSync', 'writeSync', 'ftruncateSync', 'fsyncSync', 'fdatasyncSync'].map((name) => [
    name,
    (...args) => {
      const index = disk.calls.push(name.replace(/(File)?Sync$/, '')) - 1
      if (index === disk.failAt) throw Object.assign(new Error('EIO: i/o error'), { code: 'EIO', syscall: name })
      return fs[name](...args)
    },
  ])
  return { ...fs, ...Object.fromEntries(watched) }
})

const watchDisk = (failAt = -1) => Object.assign(disk, { calls: [], failAt })
beforeEach(() => void watchDisk())

test('an append is acknowledged after its sync, and those of each new folder', async () => {
  await openLog(join(dirname(newPath()), 'new/ledger.jsonl')).append([note('a')])
  expect(disk.calls).toEqual(['fsync', 'fsync', 'write', 'fdatasync'])
})

test('appends that wait together share a write and a sync', async () => {
  const log = openLog(newPath())
  await log.append([note('a')])
  watchDisk()
  await Promise.all(Array.from({ length: 64 }, () => log.append([note('b')])))
  expect(disk.calls).toEqual(['write', 'fdatasync'])
})

test('a caller who appends in a loop does not keep the event loop from turning', async () => {
  const log = openLog(newPath())
  await log.append([note('a')])
  const timer = vi.fn()
  setTimeout(timer)
  for (let left = 5000; left > 0 && timer.mock.calls.length === 0; left--) await log.append([note('b')])
  expect(timer).toHaveBeenCalled()
})

test('lines copied from another store are synced', async () => {
  const source = openLog(newPath())
  await source.append([note('a')])
  for await (const batch of source.batches(origin)) await openLog(newPath()).extend(origin, batch)
  expect(disk.calls.slice(-3)).toEqual(['ftruncate', 'write', 'fdatasync'])
})

const id = ulid()
const refuse = () => expect.unreachable('refused')
test.each([
  ['a repeat', (log) => log.append([note('a', { id })])],
  ['a read', (log) => log.read()[Symbol.asyncIterator]().next()],
  ['the head', (log) => log.head()],
  ['the text', (log) => log.text(1)],
  ['a state', (log) => openJournal(log, notes).state()],
  ['a decision to do nothing', (log) => openJournal(log, notes).transact('test', () => [])],
  ['a refusal', (log) => expect(openJournal(log, notes).transact('test', refuse)).rejects.toThrow('refused')],
  ['a verification', (log) => verifyLedger(log)],
])('%s waits for the sync of a line whose writer died before it', async (_, use) => {
  const path = newPath()
  await fileStore.plant(path, forge([note('a', { id })]))
  await use(openLog(path))
  expect(disk.calls.at(-1)).toBe('fdatasync')
})

test('a line is synced before it is copied', async () => {
  const path = newPath()
  await fileStore.plant(path, forge([note('a')]))
  watchDisk()
  await copyLedger(openLog(path), openLog(newPath()))
  expect(disk.calls[0]).toBe('fdatasync')
})

test('a writer whose sync failed acknowledges nothing more, and hands on no line that it may have lost', async () => {
  const log = openLog(newPath())
  await log.append([note('a')])
  watchDisk(1)
  await expect(log.append([note('b', { id })])).rejects.toMatchObject({ code: 'ledger-write-failed' })
  await expect(log.append([note('b', { id })])).rejects.toMatchObject({ code: 'ledger-write-failed' })
  await expect(openJournal(log, notes).state()).rejects.toMatchObject({ code: 'ledger-read-failed' })
})

test.each([
  ['a read', (ledger) => expect(ledger.head()).rejects.toMatchObject({ code: 'ledger-read-failed' })],
  ['the check before a first append', (ledger) => expect(ledger.append([note('a', { id })])).rejects.toThrow('EIO')],
])('a sync that failed in %s is not forgotten', async (_, fail) => {
  const path = newPath()
  await fileStore.plant(path, forge([note('a', { id })]))
  const ledger = await openLedger(path)
  watchDisk(0)
  await fail(ledger)
  await expect(ledger.head()).rejects.toMatchObject({ code: 'ledger-read-failed' })
  await expect(ledger.append([note('b')])).rejects.toMatchObject({ code: 'ledger-write-failed' })
})

test.each([9, 900])('a repair of %i bytes that dies at any step is finished by the next writer', async (length) => {
  const steps = ['fsync', 'write', 'fsync', 'write', 'ftruncate', 'fdatasync', 'write', 'write', 'fdatasync']
  for (let step = 0; step <= steps.length; step++) {
    const path = newPath()
    const fragment = 'x'.repeat(length)
    writeFileSync(path, `${forge([note('a')])}\n${fragment}`)
    watchDisk(step)
    await openLog(path)
      .append([note('b', { id })])
      .catch(() => undefined)
    expect(disk.calls).toEqual(steps.slice(0, step + 1))
    watchDisk()
    await openLog(path).append([note('b', { id })])
    const events = checkChain(readFileSync(path, 'utf8'))
    expect(events).toMatchObject([note('a'), { type: 'ledger.repaired' }, note('b')])
    const saved = readdirSync(dirname(path)).map((name) => readFileSync(join(dirname(path), name), 'utf8'))
    expect(saved).toContain(fragment)
  }
})

test('a reader halfway through a ledger is not misled by a repair', async () => {
  const path = newPath()
  await fileStore.plant(path, forge([note('a')]))
  appendFileSync(path, 'x'.repeat(900))
  const events = []
  for await (const event of openLog(path).read()) if (events.push(event) === 1) await openLog(path).append([note('b')])
  expect(events).toEqual(await readAll(openLog(path)))
})

test('a disk that fills halfway through a line gives an error; with room again, the state equals a replay', async () => {
  const path = newPath()
  const full = await execa('sh', ['-c', 'ulimit -f 8; exec node --import tsx test/store/counter.ts "$0" 99', path], {
    input: '',
    reject: false,
    env: { TSX_DISABLE_CACHE: '1' },
  })
  expect(full.stderr).toContain('no room for the ledger')
  const log = openLog(path)
  const kept = await textsOf(log)
  const journal = openJournal(log, notes)
  await journal.transact('test', () => [note('room')])
  expect(await textsOf(openLog(path))).toEqual([...kept, 'ledger.repaired', 'room'])
  expect((await journal.state()).texts).toEqual([...kept, 'room'])
})
