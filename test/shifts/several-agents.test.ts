import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'
import { git } from '../support/git.js'
import { workshop } from '../support/workshop.js'

const standIn = fileURLToPath(new URL('../support/stand-ins/acp-agent.js', import.meta.url))
const acp = (manner, more = {}) => ({ kind: 'acp', command: ['node', standIn, manner], ...more })

test('each task goes to its own ACP agent, or to the fallback of one that is at its limit', async () => {
  const agents = { worker: acp('limited', { fallback: 'spare' }), spare: acp('works'), cheap: acp('pushes') }
  const shop = workshop({
    tasks: { a: {}, b: { Agent: 'cheap' }, c: { Agent: 'cheep' } },
    brief: { 'max-sessions': 2, 'max-workers': 1 },
    config: { agents },
  })
  expect((await shop.cli('plan')).stdout).toMatch(/b .*its agent is cheap.*c .*"cheep".*Did you mean cheap\?/s)

  expect(await shop.json('run')).toMatchObject({
    tasks: [{ state: 'done' }, { state: 'done' }, { state: 'skipped' }],
    counters: { sessions: 2, tokens: 300, costUsd: 0.5 },
  })

  expect(shop.data('agent.paused')).toMatchObject([{ agent: 'worker', kind: 'usage-limit' }])
  expect(git(shop.app, 'show', 'shiftledger/b:made.txt')).toBe('allow_once')
  const { stdout: digest } = await shop.cli('digest')
  for (const words of ['then spare while worker was paused', 'by cheap', 'git push', 'cheep'])
    expect(digest).toContain(words)
  expect((await shop.cli('session', 'b')).stdout).toMatch(/cheap \(acp\).*git push.*made\.txt.*Done, with allow_once/s)
  expect(await shop.json('audit')).toMatchObject({ ok: true })
})
