import fs from 'node:fs'
import { dirname, join } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { tryLock } from 'fs-native-extensions'
import { ulid } from 'ulid'
import { describe, expect, test } from 'vitest'
import { withLock } from '../../../src/store/file/lock.js'
import { openJournal } from '../../../src/store/journal.js'
import { openLog } from '../../../src/store/open.js'
import { verifyLedger } from '../../../src/store/verify.js'
import { scratch } from '../../support/scratch.js'
import { conformance } from '../conformance.js'
import { checkChain, fileStore, forge, newPath, note, notes, readAll, textsOf } from '../ledgers.js'

conformance(fileStore)

function restore(path) {
  fs.renameSync(path, `${path}.old`)
  fs.copyFileSync(`${path}.old`, path)
}

describe('a file', () => {
  test('is made by the first append and not by reading, for its owner alone', async () => {
    const root = scratch()
    const log = openLog(join(root, 'slot/leases/ledger.jsonl'))
    await Promise.all([readAll(log), log.head(), openJournal(log, notes, { snapshot: join(root, 'snap') }).state()])
    expect(fs.readdirSync(root)).toEqual([])
    await log.append([note('a')])
    const modes = ['slot', 'slot/leases', 'slot/leases/ledger.jsonl'].map((path) => fs.statSync(join(root, path)).mode)
    expect(modes.map((mode) => mode & 0o777)).toEqual([0o700, 0o700, 0o600])
  })

  test('whose last line is cut at any byte has the fragment set aside, and the chain holds', async () => {
    const [first, last] = forge([note('a'), note('é😀')]).map((line) => Buffer.from(`${line}\n`))
    for (let length = 1; length < last.length; length++) {
      const path = newPath()
      fs.writeFileSync(path, Buffer.concat([first, last.subarray(0, length)]))
      const log = openLog(path)
      expect(await textsOf(log)).toEqual(['a'])
      await log.append([note('b')], { expect: 1 })
      await log.close()
      const [, repaired, ...rest] = checkChain(fs.readFileSync(path, 'utf8'))
      expect([repaired, ...rest]).toMatchObject([{ type: 'ledger.repaired', data: { bytes: length } }, note('b')])
      expect(fs.readFileSync(join(dirname(path), repaired.data.savedAs))).toEqual(last.subarray(0, length))
    }
  })

  test('with a torn tail fails `verify`, and a refused append leaves it as it is', async () => {
    const path = newPath()
    const text = `${forge([note('a')])}\n{"v":1,"se`
    fs.writeFileSync(path, text)
    const log = openLog(path)
    expect(await verifyLedger(log, [])).toMatchObject({ ok: false, line: 2, reason: expect.stringContaining('torn') })
    await expect(log.append([note('b')], { expect: 0 })).rejects.toThrow('expected the head to be 0, but it is 1')
    expect(fs.readFileSync(path, 'utf8')).toBe(text)
  })

  test('with bytes that are not UTF-8 is damaged, even where they decode to the same text', async () => {
    const path = newPath()
    const [before, after] = forge([note('\ufffd')])[0].split('\ufffd')
    fs.writeFileSync(path, Buffer.concat([Buffer.from(before), Buffer.of(0xff), Buffer.from(`${after}\n`)]))
    expect(await verifyLedger(openLog(path), [])).toMatchObject({ ok: false, reason: 'the line is not UTF-8' })
  })

  test.each([
    ['shortened', (path) => fs.truncateSync(path, 0), 'ledger-damaged'],
    ['removed', (path) => fs.rmSync(path), 'ledger-removed'],
    ['moved aside for a copy', restore, 'ledger-removed'],
  ])('that is %s under a writer stops it', async (_, harm, code) => {
    const path = newPath()
    const log = openLog(path)
    await log.append([note('a')])
    harm(path)
    await expect(log.append([note('b')])).rejects.toMatchObject({ code })
  })

  test('is closed by a read that is left early, and gives calls made at once its events in order', async () => {
    const path = newPath()
    await fileStore.plant(path, forge([note('a'), note('b'), note('c')]))
    const log = openLog(path)
    const atOnce = log.read()
    const results = await Promise.all([atOnce.next(), atOnce.next(), atOnce.next(), atOnce.next()])
    expect(results.map(({ value }) => value?.seq)).toEqual([1, 2, 3, undefined])

    const openFiles = () => fs.readdirSync('/dev/fd').length
    const before = openFiles()
    for await (const _ of log.read()) break
    expect(openFiles()).toBeLessThanOrEqual(before)
  })

  test('that is a folder is refused by name', async () => {
    const log = openLog(scratch())
    await expect(log.head()).rejects.toMatchObject({ code: 'ledger-read-failed' })
    await expect(log.append([note('a')])).rejects.toMatchObject({ code: 'ledger-write-failed' })
  })
})

describe('the lock', () => {
  async function held() {
    const path = newPath()
    const log = openLog(path)
    await log.append([note('a')])
    const holder = fs.openSync(path, 'a')
    expect(tryLock(holder)).toBe(true)
    return { path, log, release: () => fs.closeSync(holder) }
  }

  test('holds an append until it is freed, and no reader; a wait that gave up never takes it', async () => {
    const { path, log, release } = await held()
    const waiting = log.append([note('b')])
    const impatient = withLock({ path, fd: fs.openSync(path, 'a') }, () => 'ran', 30)
    await expect(impatient).rejects.toMatchObject({ code: 'ledger-locked' })
    expect(await textsOf(openLog(path))).toEqual(['a'])
    release()
    expect(await waiting).toMatchObject([{ seq: 2 }])
  })

  test('is taken again by a writer that had far to catch up', async () => {
    const path = newPath()
    const log = openLog(path)
    await log.append([note('a')])
    await openLog(path).append([note('x'.repeat(70_000))])
    await log.append([note('b')])
    expect(checkChain(fs.readFileSync(path, 'utf8'))).toHaveLength(3)
  })

  test.each([
    ['catch up', {}],
    ['look for an id', { id: ulid() }],
  ])('is free, and the event loop turns, while a writer reads far to %s', async (_, more) => {
    const path = newPath()
    const log = openLog(path)
    await log.append([note('a')])
    await openLog(path).append(Array.from({ length: 20 }, () => note('x'.repeat(60_000))))
    const rival = fs.openSync(path, 'a')
    const append = log.append([note('b', more)])
    for (let turn = 0; turn < 10; turn++) await nextTurn()
    expect(tryLock(rival)).toBe(true)
    expect(checkChain(fs.readFileSync(path, 'utf8'))).toHaveLength(21)
    fs.closeSync(rival)
    expect(await append).toMatchObject([{ seq: 22 }])
  })

  test('is taken by a transaction that keeps losing races', async () => {
    const path = newPath()
    const log = openLog(path)
    const rival = openLog(path)
    const beaten = { ...log, append: (...args) => rival.append([note('rival')]).then(() => log.append(...args)) }
    await openJournal(beaten, notes).transact('slow', ({ texts }) => [note(`saw ${texts.length}`)])
    expect(await textsOf(log)).toEqual(['rival', 'rival', 'saw 2'])
  })
})
