import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { git, writeFiles } from '../support/git.js'
import { briefText } from '../support/workshop.js'
import { agentWorkshop, kinds } from './model/fixture.js'
import { price } from './model/script.js'

const lastRequest = (conversation) => JSON.stringify(conversation.requests.at(-1))
const done = [{ report: ['done', 'fixed'] }, { say: 'Done.' }]
const asks = [{ report: ['question', 'Which way?'] }, { say: 'Asked.' }]
const prices = { input: 2, output: 10, cache_read: 0.2 }
/** Under a subscription, Claude Code would not report what the classifier of `auto` mode is billed. */
const settings = { claude: { permissions: 'acceptEdits', allowed_tools: ['Bash'] }, codex: { prices } }

/** Claude Code's last result in a session has the cost of all its runs. */
const billed = {
  claude: (sessions) =>
    ['work', 'witness']
      .map((wanted) => sessions.findLast(({ role }) => role === wanted).folder)
      .map((folder) => /"total_cost_usd":([\d.]+)/.exec(readFileSync(join(folder, 'stdout.log'), 'utf8'))[1])
      .reduce((sum, usd) => sum + Number(usd), 0),
  codex(_sessions, { bill }) {
    const reply = price.input * prices.input + price.output * prices.output + price.cacheReads * prices.cache_read
    return ((bill.cacheReads / price.cacheReads) * reply) / 1e6
  },
}

const sessionFiles = {
  claude: (env) => join(env.CLAUDE_CONFIG_DIR, 'projects'),
  codex: (env) => join(env.CODEX_HOME, 'sessions'),
}

describe.each(kinds)('%s', (kind) => {
  test('one session goes on after a stop, a usage limit, an answer in a later shift and a red check, and is counted once', async () => {
    const steps = [
      ...[{ subagent: 'Look around' }, { sh: 'git push origin HEAD:early' }, { hang: true }],
      ...[{ sh: 'echo before the limit' }, { fail: 'usage-limit' }],
      ...asks,
      ...[{ write: 'a.txt', text: 'fixed' }, ...done],
      ...[{ sh: 'git push origin HEAD:late' }, { write: 'green.txt', text: 'green' }, ...done],
    ]
    const script = {
      'The claim to test': [[{ report: ['witness', 'I read it', '--passed', 'true'] }]],
      'Look around': [[{ say: 'Seen.' }]],
      'Do a.': [steps],
    }
    const { shop, model } = await agentWorkshop(kind, script, {
      tasks: { a: { Consequence: 'glance', Witness: 'the file a.txt reads well' } },
      repo: { check: ['sh', '-c', 'test ! -e a.txt || test -e green.txt'] },
      config: {
        agents: { worker: { kind, ...settings[kind] } },
        timing: { grace: '1m', kill: '10s' },
      },
      subscription: true,
      realProcesses: true,
    })
    const pushWasRefused = () => lastRequest(model.conversations('Do a.')[0] ?? { requests: [{}] })
    const run = shop.start('run')
    await expect.poll(pushWasRefused).toContain('pushes and merges')
    await shop.cli('stop', '--kill')
    await run
    await shop.cli('resume')
    const limited = shop.cli('run')
    expect(await shop.until('agent.paused')).toMatchObject([{ kind: 'usage-limit' }])
    model.conversations('Do a.')[0].steps.shift()
    await shop.cli('resume')
    await limited
    await shop.cli('answer', 'a', 'Go left.')
    await shop.cli('review', '--minutes', '1')
    writeFiles(shop.mind, { 'batches/second.md': briefText({ tasks: ['a'], 'merge-cap': 1, 'cost-budget': '$20' }) })

    expect(await shop.json('run', 'second')).toMatchObject({ tasks: [{ state: 'merged' }] })

    const [worker, ...others] = model.conversations('Do a.')
    expect(others).toEqual([])
    expect(lastRequest(worker)).toMatch(
      /cut short.*before the limit.*Go on with your task.*Go left\..*Your work cannot merge/s,
    )
    expect(lastRequest(worker).split('Do a.')).toHaveLength(2)
    expect(lastRequest(model.conversations('The claim to test')[0])).not.toContain('Go left.')
    const denials = shop.data('worker.exited', 'second').flatMap((exit) => exit.denials)
    expect(denials).toEqual([expect.stringContaining('push')])

    const { total } = await shop.json('stats')
    const { sessions } = await shop.json('session', 'a')
    expect(sessions.filter(({ role }) => role === 'work').map(({ resumed }) => resumed)).toEqual([
      false,
      true,
      true,
      true,
      true,
    ])
    expect(total.tokens).toBe(model.bill.tokens)
    expect(sessions.reduce((sum, { usage }) => sum + usage.cacheReadTokens, 0)).toBe(model.bill.cacheReads)
    expect(total.costUsd).toBeCloseTo(billed[kind](sessions, model), 5)
    expect(await shop.json('audit', 'second')).toMatchObject({ ok: true })
  })

  test('when its session is gone, a new one starts, and costs no attempt', async () => {
    const script = { 'Do a.': [asks, [{ write: 'a.txt', text: 'fixed' }, ...done]] }
    const { shop, model } = await agentWorkshop(kind, script, {
      brief: { 'max-sessions': 2 },
      config: { timing: { grace: '1m' } },
      realProcesses: true,
    })
    await shop.cli('tick')
    await shop.until('worker.exited')
    await shop.cli('tick')
    rmSync(sessionFiles[kind](shop.environment()), { recursive: true })
    await shop.cli('answer', 'a', 'Go left.')

    expect(await shop.json('run')).toMatchObject({
      tasks: [{ state: 'done' }],
      counters: { sessions: 2, workersCrashed: 0, tokens: model.bill.tokens },
    })
    expect(shop.data('lease.reaped').filter(({ code }) => code === 'resume-failed')).toHaveLength(1)
    expect(model.conversations('Do a.')[1].prompt).toMatch(/it asked a question.*Go left\./s)
    expect(git(shop.app, 'show', 'shiftledger/a:a.txt')).toBe('fixed')
    expect(await shop.json('audit')).toMatchObject({ ok: true })
  })
})
