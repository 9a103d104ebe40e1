import { expect, test } from 'vitest'
import { auditLedger, knownEvents } from '../../../src/commands/audit.js'
import { limits } from '../../../src/limits.js'
import { event, granted, opened, reaped, recorded, said, spawned } from '../../support/story.js'
import { staged } from '../in-process.js'

const atWork = (task) => [...recorded(task), ...granted(task, `${task}1`), ...spawned(task, `${task}1`)]
const story = () => [...opened({ tasks: ['a', 'b'] }), ...atWork('a'), ...atWork('b')]
const note = { kind: 'note', text: 'halfway' }

const post = (api, body, { lease = 'a1', token = api.tokenOf('slot', lease), key } = {}) =>
  api.call('report', { lease, body, headers: { authorization: `Bearer ${token}`, 'idempotency-key': key } })
const heard = async ({ log }) => (await knownEvents(log)).filter(({ type }) => /^worker\.re/.test(type))
const outboxFindings = async ({ log }) =>
  (await auditLedger(log, { anchors: [], workerEdits: [] })).findings.filter(({ rule }) => rule === 'outbox')

test('a line is in the ledger, masked, under the seq that its reply gives', async () => {
  const api = await staged(story())
  const secrets = `ghp_${'a1'.repeat(18)} and ${api.tokenOf('slot', 'a1')}`
  const replies = await Promise.all([
    post(api, { kind: 'Note', text: secrets }),
    post(api, { kind: 'usage', tokens: '1,200' }, { lease: 'b1' }),
  ])
  const bySeq = new Map((await heard(api)).map(({ seq, data }) => [seq, [data.task, data.line]]))
  expect(replies.map(({ json }) => bySeq.get(json.seq))).toEqual([
    ['a', { kind: 'note', text: '[secret] and [secret]' }],
    ['b', { kind: 'usage', tokens: 1200 }],
  ])
  expect((await api.ok('status')).counters.tokens).toBe(1200)
})

test('a key makes a line count once: at the same moment, later, and after a restart', async () => {
  const api = await staged(story())
  const usage = { kind: 'usage', tokens: 5 }
  const replies = await Promise.all([1, 2, 3, 4].map(() => post(api, usage, { key: 'k' })))
  replies.push(await post(api, usage, { key: 'k' }))
  await api.end()
  const again = await staged([], { root: api.root })
  replies.push(await post(again, usage, { key: 'k', token: api.tokenOf('slot', 'a1') }))
  await post(again, usage, { key: 'k', lease: 'b1' })
  expect(replies.map(({ json }) => json.seq)).toEqual(replies.map(() => story().length + 1))
  expect((await again.ok('status')).counters.tokens).toBe(10)
})

test('the audit takes posts among outbox lines, and finds one that was recorded twice', async () => {
  const api = await staged([...story(), ...said('a', 'a1', note, 0)])
  for (const key of ['k', undefined, undefined]) await post(api, { kind: 'done' }, { key })
  await post(api, 'nonsense')
  await api.append(said('a', 'a1', note, 10))
  expect(await outboxFindings(api)).toEqual([])
  const [twice] = await api.append([event('worker.reported', (await heard(api))[1].data)])
  expect(await outboxFindings(api)).toMatchObject([{ seq: twice.seq }])
})

test('a line that the outbox would reject is refused, and the rejection recorded', async () => {
  const api = await staged(story())
  const bodies = [{ kind: 'witness', passed: true }, '{"kind":', { ...note, text: 'x'.repeat(limits.outboxLineBytes) }]
  const replies = []
  for (const body of bodies) replies.push(await post(api, body, { key: 'k' }))
  expect(replies.map(({ status }) => status)).toEqual([400, 400, 400])
  expect(replies[0].json.error).toBe('a work lease may not send a witness line')
  expect((await heard(api)).map(({ data }) => data.reason)).toEqual(replies.map(({ json }) => json.error))
  expect((await post(api, note, { key: 'k' })).status).toBe(200)
})

test('posts count under the outbox’s limit, past which only `done` is taken', async () => {
  const lines = Array.from({ length: limits.outboxLines - 1 }, (_, index) => said('a', 'a1', note, 10 * index)[0])
  const api = await staged([...story(), ...lines])
  const statuses = []
  for (const body of [note, note, note, { kind: 'done' }]) statuses.push((await post(api, body)).status)
  expect(statuses).toEqual([200, 400, 429, 200])
})

test('a token is good for its own lease, while that is live', async () => {
  const api = await staged(story())
  expect((await post(api, note, { token: api.tokenOf('slot', 'b1') })).json.code).toBe('unauthorized')
  await api.append(reaped('a', 'a1', 'dead'))
  expect(await post(api, note)).toMatchObject({ status: 401, json: { code: 'lease-ended' } })
  expect(await heard(api)).toEqual([])
})
