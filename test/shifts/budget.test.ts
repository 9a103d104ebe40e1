import { expect, test } from 'vitest'
import { agentStandIn } from '../support/stand-ins/install.js'
import { workshop } from '../support/workshop.js'

const done = { report: ['done'] }

function shiftOf(script, { tasks = { a: {} }, brief = {} }) {
  const agent = agentStandIn('claude', script)
  const config = { agents: { worker: { kind: 'claude', command: agent.command } }, notify: [{ command: ['true'] }] }
  return { agent, shop: workshop({ tasks, brief, config }) }
}

test('many tokens at a cost of zero trip the cap, are counted once, and cost "unknown"', async () => {
  const sessions = { '*': [[{ tokens: 600 }, { tokens: 500 }, done]] }
  const { shop } = shiftOf({ sessions }, { tasks: { a: {}, b: {} }, brief: { 'token-budget': 1000 } })

  expect(await shop.json('run')).toMatchObject({
    tasks: [{ state: 'done' }, { reason: expect.stringContaining('the budget of 1,000 tokens is spent') }],
    counters: { tokens: 1100, costUsd: null, sessions: 1 },
  })
  expect((await shop.cli('digest')).stdout).toMatch(/cost.{0,12}unknown/i)
  expect(await shop.json('audit')).toMatchObject({ ok: true })
})

test('ten tasks and an expired login: dispatch pauses, one push, nothing abandoned, and `resume` goes on', async () => {
  const tasks = Object.fromEntries([...'abcdefghij'].map((id) => [id, {}]))
  const { shop, agent } = shiftOf({ loggedOut: true }, { tasks, brief: { 'max-sessions': 3 } })
  await shop.cli('tick')
  await shop.until('worker.exited', 2)
  await shop.cli('tick')

  const { tasks: statuses, counters } = await shop.json('status')
  expect(new Set(statuses.map(({ state }) => state))).toEqual(new Set(['waiting']))
  expect(counters).toMatchObject({ sessions: 0, workersCrashed: 0, pushes: 1 })
  expect(shop.data('push.reserved')).toMatchObject([{ class: 'security', text: expect.stringContaining('log in') }])

  agent.rescript({ sessions: { '*': [[done]] } })
  await shop.cli('resume')
  expect((await shop.json('run')).tasks[0]).toMatchObject({ id: 'a', state: 'done' })
})

test('a cost-budget is refused until every agent has prices, and then ends the dispatch', async () => {
  const worker = { command: ['sh', '-c', 'shiftledger report usage --tokens 300000; shiftledger report done'] }
  const shop = workshop({
    tasks: { a: {}, b: { Agent: 'cheap' } },
    brief: { 'cost-budget': '$2.50' },
    config: { agents: { worker } },
  })
  const mend = /prices: .* to agents.worker/
  expect((await shop.json('brief', 'check')).errors).toMatchObject([{ message: expect.stringMatching(mend) }])
  expect(JSON.stringify(await shop.json('run'))).toMatch(mend)

  const priced = { ...worker, prices: { input: 1, output: 10, cache_read: 0.1 } }
  for (const agents of [
    { worker: priced, cheap: worker },
    { worker: { ...priced, fallback: 'spare' }, cheap: priced, spare: worker },
  ]) {
    shop.setConfig({ agents })
    const unpriced = `to agents.${agents.spare ? 'spare' : 'cheap'}`
    expect((await shop.json('brief', 'check')).errors).toMatchObject([{ message: expect.stringContaining(unpriced) }])
    expect(JSON.stringify(await shop.json('run'))).toContain(unpriced)
    expect(shop.events('shift.opened')).toEqual([])
  }

  shop.setConfig({ agents: { worker: priced, cheap: priced } })
  expect(await shop.json('run')).toMatchObject({
    tasks: [{ state: 'done' }, { reason: expect.stringContaining('the budget of $2.50 is spent') }],
    caps: { costUsd: { used: 3, limit: 2.5 } },
  })
  expect((await shop.cli('status')).stdout).toContain('cost $3.00/$2.50')
  expect(await shop.json('audit')).toMatchObject({ ok: true })
})

test('Claude Code gives no cost until it ends, and a cost-budget still ends its runaway use', async () => {
  const sessions = { '*': [[{ tokens: 1_000_000 }, { sh: 'sleep 600' }, done]] }
  const { shop } = shiftOf({ sessions }, { brief: { 'cost-budget': 1 } })

  expect(await shop.json('run')).toMatchObject({
    tasks: [{ state: 'abandoned', reason: expect.stringContaining('runaway') }],
    counters: { costUsd: 6.25 },
  })
})
