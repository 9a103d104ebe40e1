import { once } from 'node:events'
import { appendFileSync, readFileSync } from 'node:fs'
import { connect } from 'node:net'
import { expect, onTestFinished, test, vi } from 'vitest'
import { openLog } from '../../../src/store/open.js'
import { event, opened } from '../../support/story.js'
import { staged } from '../in-process.js'

const notes = (count, text = 'a note\nof two lines, é\u2028') =>
  Array.from({ length: count }, () => event('note.added', { text }))
const range = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => from + index)
const linesOf = ({ log }) => readFileSync(log.name, 'utf8').split('\n').slice(0, -1)
const openStreams = async (api) => Number(/^shiftledger_http_streams (\d+)/m.exec((await api.call('metrics')).text)[1])

test('pages hold the ledger’s lines exactly, and readers far apart do not send each other back to the start', async () => {
  const api = await staged([...opened(), ...notes(2996)])
  const seen = []
  for (let page = { next: 0, more: true }; page.more; ) {
    page = await api.ok('events', { query: { after: page.next, limit: 750 } })
    seen.push([page.events.map((it) => JSON.stringify(it)), page.more])
  }
  expect(seen.flatMap(([lines]) => lines)).toEqual(linesOf(api))
  expect(seen.map(([, more]) => more)).toEqual([true, true, true, false])
  expect(await api.ok('events', { query: { after: 5000 } })).toEqual({ events: [], next: 5000, more: false })

  const batches = vi.spyOn(api.log, 'batches')
  for (const after of [2900, 1500, 2000]) {
    batches.mockClear()
    expect((await api.ok('events', { query: { after, limit: 1 } })).events[0].seq).toBe(after + 1)
    expect(batches.mock.calls[0][0].seq).toBeGreaterThan(after - 400)
  }
})

test('a page of large events ends early', async () => {
  const api = await staged([...opened(), ...notes(12, 'x'.repeat(1_000_000))])
  expect(await api.ok('events')).toMatchObject({ next: 13, more: true })
})

test('a stream that is dropped and resumed, while another writer appends, has no gap and no repeat', async () => {
  const api = await staged([...opened(), ...notes(496)])
  const writer = openLog(api.log.name)
  onTestFinished(() => writer.close())
  const writing = (async () => {
    for (let batch = 0; batch < 100; batch++) await writer.append(notes(5).map((it) => ({ ...it, actor: 'other' })))
  })()
  const taken = []
  while (taken.length < 997) {
    const stream = await api.stream({ after: 3, headers: taken.length > 0 ? { 'last-event-id': taken.at(-1).id } : {} })
    await expect.poll(() => stream.messages.length, { interval: 5 }).toBeGreaterThan(0)
    stream.close()
    taken.push(...stream.messages.slice(0, 170))
  }
  await writing
  expect(taken.map(({ id }) => Number(id))).toEqual(range(4, 1000))
  expect(taken.map(({ data }) => data)).toEqual(linesOf(api).slice(3))
  await expect.poll(() => openStreams(api)).toBe(0)
})

test('streams that are level share each read, and all get each event', async () => {
  const api = await staged(opened())
  const streams = await Promise.all(range(1, 30).map(() => api.stream({ after: 4 })))
  const batches = vi.spyOn(api.log, 'batches')
  await api.append(notes(3))
  await expect.poll(() => streams.map(({ ids }) => ids())).toEqual(streams.map(() => [5, 6, 7]))
  expect(batches).toHaveBeenCalled()
  expect(batches.mock.calls.length).toBeLessThan(15)
})

test('a stream cannot resume from an event that the ledger lacks', async () => {
  const api = await staged(opened())
  expect(await api.refusal('stream', { headers: { 'last-event-id': '5' } })).toBe('409 past-the-head')
  expect(await api.refusal('stream', { headers: { 'last-event-id': 'x' } })).toBe('400 bad-request')
})

test('a client that stops reading is cut off, and a quiet one is not', async () => {
  const api = await staged([...opened(), ...notes(24, 'x'.repeat(1_000_000))], { slowClientMs: 1500 })
  const quiet = await api.stream({ after: 28 })
  const socket = connect(Number(new URL(api.url).port), '127.0.0.1')
  onTestFinished(() => void socket.destroy())
  socket.write(`GET /api/shifts/slot/stream HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ${api.token}\r\n\r\n`)
  await once(socket, 'readable')
  await expect.poll(() => openStreams(api)).toBe(1)
  await api.append(notes(1))
  await expect.poll(quiet.ids).toEqual([29])
})

test('damage ends a page and a stream after the sound lines, and is named', async () => {
  const api = await staged(opened())
  const stream = await api.stream()
  appendFileSync(api.log.name, 'not a line\n')
  expect(await stream.ended).toBe('cleanly')
  expect(stream.messages.map(({ id, event }) => event ?? id)).toEqual(['1', '2', '3', '4', 'failure'])
  expect(await api.ok('events')).toMatchObject({ next: 4, more: true })
  expect(await api.call('events', { query: { after: 4 } })).toMatchObject({ status: 500, json: { line: 5 } })
  expect(await api.ok('shifts')).toMatchObject({ shifts: [], unreadable: [{ slot: 'slot' }] })
})
