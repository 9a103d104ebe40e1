import { execa } from 'execa'
import { describe, expect, test, vi } from 'vitest'
import { agents } from '../../src/adapters/agents/index.js'
import { git } from '../support/git.js'
import { scratch } from '../support/scratch.js'
import { agentEnvironment, agentWorkshop, kinds } from './model/fixture.js'
import { limitSeconds } from './model/script.js'
import { scriptedModel } from './model/server.js'

const configOf = (kind) => ({ name: 'worker', kind, allowedTools: [] })
const trouble = (kind, more = {}) => ({ trouble: { kind, until: null, unserved: true, ...more } })

async function transcriptOf(kind, model) {
  const env = agentEnvironment(kind, model, { subscription: true })
  const [program, ...args] = agents[kind].command(configOf(kind), [])
  const { stdout } = await execa(program, args, { cwd: scratch(), env, input: 'Go on.', reject: false })
  const reader = agents[kind].reader()
  for (const line of stdout.split('\n')) reader.read(line)
  return reader.transcript()
}

describe.each(kinds)('%s', (kind) => {
  test.each([
    ['rate-limit', trouble('outage')],
    ['unheard-of', trouble('outage', { message: expect.stringContaining('The kettle is on') })],
    ['unknown-model', trouble('login', { cause: 'unknown-model' })],
  ])('the fault %s is read from its output', async (fail, expected) => {
    const model = await scriptedModel({ 'Go on.': [[{ fail }]] })

    expect(await transcriptOf(kind, model)).toMatchObject(expected)
  })

  test('it gives up on a service that refuses every connection', async () => {
    const model = await scriptedModel()
    model.disconnect()

    expect(await transcriptOf(kind, model)).toMatchObject(trouble('outage'))
  })

  test('without its key, it is not logged in', async ({ onTestFinished }) => {
    const { ANTHROPIC_API_KEY, SCRIPTED_KEY, ...env } = agentEnvironment(kind, await scriptedModel())
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value)
    onTestFinished(() => void vi.unstubAllEnvs())

    expect(await agents[kind].diagnose(configOf(kind))).toMatch(/is not logged in .* Run `.*login`/)
  })

  test('through a bad night, only a kill costs an attempt, and the person is woken for what needs them', async () => {
    const failing = (...faults) => faults.map((fail) => [{ fail }])
    const script = {
      'Do a.': [
        ...failing('overload', 'lost-network'),
        [{ write: 'half.txt', text: 'half' }, { hang: true }],
        [{ write: 'rest.txt', text: 'rest' }, { report: ['done'] }],
      ],
      'Do b.': failing('too-long'),
      'Do c.': failing('login', 'no-credit', 'usage-limit'),
    }
    const { shop, model } = await agentWorkshop(kind, script, {
      tasks: { a: {}, b: {}, c: {} },
      brief: { 'max-workers': 1, 'max-sessions': 4 },
      config: { notify: [{ command: ['true'] }] },
      subscription: true,
    })
    shop.start('run')

    // The first pause runs out by itself. `resume` cuts the second short.
    await shop.until('agent.paused', 2)
    await model.reconnect()
    await shop.cli('resume')
    await expect.poll(() => model.conversations('Do a.')[2]?.requests.length).toBe(2)
    process.kill(-shop.data('worker.spawned')[2].process.pid, 'SIGKILL')
    for (const pushes of [1, 2]) {
      await shop.until('push.sent', pushes)
      await shop.cli('resume')
    }
    const pauses = await shop.until('agent.paused', 5)
    await shop.until('lease.reaped', 8)

    expect(pauses.map(({ kind }) => kind)).toEqual(['outage', 'outage', 'login', 'login', 'usage-limit'])
    const seconds = shop.events('agent.paused').map(({ at, data }) => (Date.parse(data.until) - Date.parse(at)) / 1000)
    expect(seconds[0]).toBeLessThanOrEqual(5)
    expect(Math.abs(seconds[4] - limitSeconds)).toBeLessThan(300)
    expect(shop.data('push.reserved').map(({ text }) => text)).toEqual([
      expect.stringContaining('is not logged in'),
      expect.stringContaining('has no credit left'),
    ])
    expect(await shop.json('status')).toMatchObject({
      tasks: [
        { state: 'done' },
        { state: 'abandoned', reason: expect.stringContaining('its prompt is too long') },
        { state: 'waiting', reason: expect.stringContaining('usage limit') },
      ],
      counters: { sessions: 3, workersCrashed: 2 },
    })
    expect(model.conversations('Do b.')).toHaveLength(1)
    expect(git(shop.app, 'ls-tree', '--name-only', 'shiftledger/a')).toMatch(/half\.txt.*rest\.txt/s)
    expect(await shop.json('audit')).toMatchObject({ ok: true })
  })
})
