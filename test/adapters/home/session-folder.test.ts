import { execFileSync } from 'node:child_process'
import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { openHome } from '../../../src/adapters/home/index.js'
import { limits } from '../../../src/limits.js'
import { scratch } from '../../support/scratch.js'

async function session() {
  const folder = openHome(scratch()).session('am', 'leases', 'L1')
  await folder.create({ task: 'a' }, 'Do it.')
  return folder
}

const huge = 'x'.repeat(20_000_000)

test('the outbox gives byte offsets, drops blank lines, a BOM and CRs, and waits for an unfinished line', async () => {
  const folder = await session()
  writeFileSync(folder.files.outbox, '\ufeffé\r\n\n  \ntwo\nhalf')
  expect(await folder.outbox(0, false)).toEqual([
    { offset: 0, end: 7, text: 'é', tooLong: false },
    { offset: 11, end: 15, text: 'two', tooLong: false },
  ])
  expect(await folder.outbox(15, true)).toEqual([{ offset: 15, end: 19, text: 'half', tooLong: false }])
})

test('a 20 MB outbox line is cut short, and the line after it is seen', async () => {
  const folder = await session()
  writeFileSync(folder.files.outbox, `${huge}\n${'y'.repeat(limits.outboxLineBytes)}\ndone\n`)
  expect((await folder.outbox(0, false)).map(({ text, tooLong }) => [text.length, tooLong])).toEqual([
    [limits.outboxLineBytes, true],
    [limits.outboxLineBytes, false],
    [4, false],
  ])
})

test('a long outbox comes in batches that join up', async () => {
  const folder = await session()
  writeFileSync(folder.files.outbox, Array.from({ length: limits.outboxLinesAtOnce + 1 }, (_, n) => n).join('\n'))
  const first = await folder.outbox(0, true)
  expect(first).toHaveLength(limits.outboxLinesAtOnce)
  expect(await folder.outbox(first.at(-1).end, true)).toMatchObject([{ text: `${limits.outboxLinesAtOnce}` }])
})

test.each([
  ['deleted', () => undefined],
  ['truncated', (path) => writeFileSync(path, 'x\n')],
  ['a FIFO', (path) => execFileSync('mkfifo', [path])],
  ['a folder', (path) => mkdirSync(path)],
])('an outbox that is now %s has nothing more to say', async (_, replace) => {
  const folder = await session()
  rmSync(folder.files.outbox)
  replace(folder.files.outbox)
  expect(await folder.outbox(10, true)).toEqual([])
})

test('the result is seen after a 20 MB line of output', async () => {
  const folder = await session()
  const seen = []
  const poll = folder.follow((line) => seen.push(line))
  await poll(false)
  appendFileSync(folder.files.stdout, `first\n${huge}`)
  await poll(false)
  appendFileSync(folder.files.stdout, '\nresult')
  await Promise.all([poll(false), poll(true), poll(true)])
  expect(seen).toEqual(['first', 'result'])
})

test('wherever the output is cut, each line is passed on once and whole', async () => {
  const lines = fc.array(fc.stringMatching(/^[aé€😀]{1,9}$/u), { minLength: 1 })
  const property = fc.asyncProperty(lines, fc.integer({ min: 1, max: 40 }), async (written, step) => {
    const folder = await session()
    const seen = []
    const poll = folder.follow((line) => seen.push(line))
    const bytes = Buffer.from(written.join('\n'))
    for (let at = 0; at < bytes.length; at += step) {
      appendFileSync(folder.files.stdout, bytes.subarray(at, at + step))
      await poll(false)
    }
    await poll(true)
    expect(seen).toEqual(written)
  })
  await fc.assert(property, { seed: 1, numRuns: 20 })
})

test('the tail holds the end of both outputs, and activity grows with either', async () => {
  const folder = await session()
  expect([await folder.tail(20), await folder.activity()]).toEqual([undefined, 0])
  writeFileSync(folder.files.stdout, `${'o'.repeat(100)}\n`)
  expect([await folder.tail(20), await folder.activity()]).toEqual(['o'.repeat(20), 101])
  writeFileSync(folder.files.stderr, 'e'.repeat(100))
  expect([await folder.tail(20), await folder.activity()]).toEqual([`${'o'.repeat(9)}\n${'e'.repeat(10)}`, 201])
})

test('only a regular image file of modest size is kept as a figure', async () => {
  const folder = await session()
  const cwd = scratch()
  const passedOver = ['notes.txt', 'big.png', 'pipe.png', 'absent.png', 'nul\0.png']
  writeFileSync(join(cwd, 'plot.PNG'), 'pixels')
  writeFileSync(join(cwd, 'notes.txt'), 'words')
  writeFileSync(join(cwd, 'big.png'), Buffer.alloc(limits.figureBytes + 1))
  execFileSync('mkfifo', [join(cwd, 'pipe.png')])
  for (const figure of ['plot.PNG', ...passedOver]) await folder.keepFigure(figure, cwd)
  rmSync(cwd, { recursive: true })
  expect(String(await folder.figure('plot.PNG'))).toBe('pixels')
  for (const figure of passedOver) expect(await folder.figure(figure)).toBeUndefined()
})

test('the job, the done file and a left exit are read back', async () => {
  const folder = await session()
  const exit = { code: 1, signal: null, ending: null, trouble: null, denials: [], output: 'oh' }
  expect([await folder.job(), await folder.hasDoneFile(), await folder.leftExit()]).toEqual([
    { task: 'a' },
    false,
    undefined,
  ])
  writeFileSync(folder.files.done, '')
  await folder.leaveExit(exit)
  expect([await folder.hasDoneFile(), await folder.leftExit()]).toEqual([true, exit])
})

test('an output past the limit keeps its start and its end, and each line is still read once', async () => {
  const folder = await session()
  const seen = []
  const poll = folder.follow((line) => seen.push(line.slice(0, 8).trim()))
  const names = Array.from({ length: 40 }, (_, index) => `line ${index}`)
  const text = `${names.map((name) => name.padEnd(1 << 20)).join('\n')}\nunfin`
  for (const name of ['stdout', 'stderr']) writeFileSync(folder.files[name], text)

  await folder.boundOutput((work) => work())()
  appendFileSync(folder.files.stdout, 'ish\n')
  await poll(true)

  expect(seen).toEqual([...names, 'unfinish'])
  for (const name of ['stdout', 'stderr']) {
    const kept = readFileSync(folder.files[name], 'utf8')
    expect(kept.length).toBeLessThan(limits.outputBytes / 3)
    expect(kept.replace(/ +/g, ' ')).toMatch(/^line 0 \n.*middle is left out.*line 39 \nunfin/s)
  }
})
