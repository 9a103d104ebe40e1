import { once } from 'node:events'
import { connect } from 'node:net'
import Ajv from 'ajv/dist/2020.js'
import { expect, test } from 'vitest'
import { limits } from '../../src/limits.js'
import { endpoints } from '../../src/server/app.js'
import { routes } from '../../src/server/routes.js'
import { event, opened, working } from '../support/story.js'
import { staged } from './in-process.js'

const story = () => [...opened({ tasks: ['a'] }), ...working('a')]
const params = { task: 'a', lease: 'a-1', draft: 'd' }

test('every route that holds data refuses a missing, wrong or misplaced token', async () => {
  const api = await staged(story())
  const before = await api.log.head()
  const guarded = Object.keys(routes).filter((name) => routes[name].token !== 'none')
  for (const name of guarded) {
    const others = routes[name].token === 'lease' ? api.token : api.tokenOf('slot', params.lease)
    for (const authorization of [null, 'Bearer ', `Bearer ${api.token.slice(0, -1)}é`, `Bearer ${others}`, api.token]) {
      const input = { ...params, headers: { authorization }, query: { token: api.token } }
      expect(await api.refusal(name, input), `${name} ${authorization}`).toBe('401 unauthorized')
    }
  }
  expect(await api.log.head()).toEqual(before)
})

test.each([
  [{ host: 'localhost:9' }, 200],
  [{ host: '[::1]:9' }, 200],
  [{ host: 'box.test', origin: 'https://box.test' }, 200],
  [{ origin: 'https://box.test' }, 200],
  [{ host: 'localhost:9', origin: 'http://localhost:9' }, 200],
  [{ host: 'elsewhere.test' }, 403],
  [{ host: 'localhost.elsewhere.test' }, 403],
  [{ host: 'localhost:9', origin: 'http://localhost:8' }, 403],
  [{ origin: 'https://elsewhere.test' }, 403],
  [{ origin: 'null' }, 403],
])('a request with %j gets %i', async (headers, status) => {
  const api = await staged(story())
  expect((await api.call('status', { headers })).status).toBe(status)
})

test('bad requests get JSON that names the cause, under the right status', async () => {
  const api = await staged(story())
  const large = JSON.stringify({ text: 'x'.repeat(limits.requestBytes) })
  expect([
    await api.refusal('status', { slot: 'other' }),
    await api.refusal('status', { slot: '../slot' }),
    await api.refusal('explain', { task: 'constructor' }),
    await api.refusal('output', { lease: '../..x' }),
    await api.refusal('figure', { task: 'a' }),
    await api.refusal('events', { query: { after: '-1' } }),
    await api.refusal('stop', { body: '{"kill":' }),
    await api.refusal('answer', { task: 'a', body: large }),
    await api.refusal('answer', { task: 'a', body: large, headers: { 'transfer-encoding': 'chunked' } }),
    await api.refusal('answer', { task: 'a', body: { text: 'yes' }, headers: { 'transfer-encoding': 'chunked' } }),
  ]).toEqual([
    '404 no-shift',
    '404 no-shift',
    '404 no-task',
    '404 no-lease',
    '404 no-figure',
    '400 bad-request',
    '400 bad-request',
    '413 body-too-large',
    '413 body-too-large',
    '409 leased',
  ])
  expect((await api.call('stop', { body: { kil: true } })).json.error).toMatch(/body.*"kil"/)
  expect(await api.send('/api/shifts/slot/stop')).toMatchObject({ status: 405, headers: { allow: 'POST' } })
  expect(await api.send('/api/nothing')).toMatchObject({ status: 404, json: { code: 'no-route' } })
  expect((await api.ok('status')).state).toBe('open')
})

test.each([
  ['nothing', ''],
  ['half its headers', 'GET /api/shifts HTTP/1.1\r\nHost: localhost\r\n'],
  [
    'half its body',
    'POST /api/shifts/slot/stop HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer TOKEN\r\nContent-Length: 9\r\n\r\n{',
  ],
])('a client that sends %s is cut off', async (_what, sent) => {
  const api = await staged(story(), { slowClientMs: 200 })
  const socket = connect(Number(new URL(api.url).port), '127.0.0.1').resume()
  socket.write(sent.replace('TOKEN', api.token))
  await once(socket, 'close')
  expect((await api.log.head()).seq).toBe(story().length)
})

test('the OpenAPI document describes each route, and the replies that are really sent', async () => {
  const api = await staged(story())
  const { paths } = await api.ok('openapi', { headers: { authorization: null } })
  expect(Object.values(routes).filter((route) => !endpoints.some((it) => it.route === route))).toEqual([])
  expect(Object.values(paths).flatMap(Object.keys)).toHaveLength(endpoints.length)
  const events = paths['/api/shifts/{slot}/events'].get
  expect(events.parameters.map(({ name, required }) => [name, required])).toEqual([
    ['slot', true],
    ['after', false],
    ['limit', false],
  ])
  const ajv = new Ajv({ validateFormats: false })
  for (const [name, operation] of Object.entries({ events, status: paths['/api/shifts/{slot}'].get })) {
    const isValid = ajv.compile(operation.responses[200].content['application/json'].schema)
    expect([isValid(await api.ok(name)), isValid({})]).toEqual([true, false])
  }
})

test('metrics give the shift’s caps and states, and leave out what was never measured', async () => {
  const api = await staged(story())
  await api.call('status', { slot: 'other' })
  const { text, headers } = await api.call('metrics')
  expect(headers['content-type']).toContain('version=0.0.4')
  expect(text.split('\n')).toEqual(
    expect.arrayContaining([
      'shiftledger_shift_state{slot="slot",state="open"} 1',
      'shiftledger_tasks{slot="slot",state="running"} 1',
      'shiftledger_cap_used{slot="slot",cap="workers"} 1',
      `shiftledger_ledger_events{slot="slot"} ${story().length}`,
      'shiftledger_http_requests_total{route="/api/shifts/:slot",status="404"} 1',
    ]),
  )
  expect(text).not.toMatch(/name="(tokens|costUsd)"/)
})

test('metrics give the dollars spent, and their cap', async () => {
  const usage = { task: 'a', lease: 'a1', tokens: 9, cacheReadTokens: null, costUsd: 1.25 }
  const api = await staged([...opened({ costBudget: 20 }), ...working('a'), event('worker.metered', usage)])
  const { text } = await api.call('metrics')
  expect(text.split('\n').filter((line) => line.includes('costUsd'))).toEqual([
    'shiftledger_shift_counter{slot="slot",name="costUsd"} 1.25',
    'shiftledger_cap_used{slot="slot",cap="costUsd"} 1.25',
    'shiftledger_cap_limit{slot="slot",cap="costUsd"} 20',
  ])
})
