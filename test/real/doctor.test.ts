import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { checkLine, trialFile } from '../../src/documents/templates/trial.js'
import { git } from '../support/git.js'
import { agentWorkshop, kinds } from './model/fixture.js'

const steps = (check) => [{ sh: checkLine(check) }, { write: trialFile, text: 'ok\n' }, { report: ['done'] }]

async function tried(kind, check, { script = steps(check), agent = {} } = {}) {
  const config = { agents: { worker: { kind, ...agent } }, timing: { grace: '1m' } }
  const { shop, model } = await agentWorkshop(kind, { 'A trial': [script] }, { repo: { check }, config })
  const { code, stdout } = await shop.cli('doctor', '--live', '--json')
  const checks = Object.fromEntries(JSON.parse(stdout).checks.map((it) => [it.name, it]))
  return { shop, model, code, checks, live: checks['live worker in app'] }
}

const failing = (pattern) => ({ status: 'failed', message: expect.stringMatching(pattern) })

describe.each(kinds)('%s', (kind) => {
  test('a sound set-up passes at the cost that was billed, and nothing is left', async () => {
    const check = ['test', '-f', 'package.json']
    const { shop, model, checks, live } = await tried(kind, check)

    expect(live).toMatchObject({ status: 'ok', cost: { tokens: model.bill.tokens } })
    expect(live.message).toContain('made an edit, passed the check and reported')
    expect(model.conversations('A trial')[0].prompt).toContain(checkLine(check))
    // The newest releases may well be outside the range.
    if (!process.env.REAL_PROGRAMS.endsWith('newest')) expect(checks['version worker'].status).toBe('ok')
    expect([git(shop.app, 'branch'), git(shop.app, 'status', '--short')]).toEqual(['* main', ''])
    expect(git(shop.app, 'worktree', 'list').split('\n')).toHaveLength(1)
    expect([readdirSync(join(shop.home, '_work')), existsSync(shop.ledger())]).toEqual([[], false])
  })

  test.each([
    ['unknown-model', /model/i],
    ['no-credit', /credit|quota/i],
    ['login', /expired|log ?in/i],
  ])('the fault %s is named', async (fail, cause) => {
    const { code, live } = await tried(kind, ['true'], { script: [{ fail }] })

    expect([code, live.status, live.message.split('\n')[0]]).toEqual([1, 'failed', expect.stringMatching(cause)])
  })
})

test('permissions that refuse the edit and the check are both named', async () => {
  const { live } = await tried('claude', ['npm', 'test'], { agent: { permissions: 'dontAsk' } })

  expect(live).toMatchObject(failing(/could not create a file.*permissions refused the check.*denied.*Write/s))
})

test('permissions that name the check let it run', async () => {
  const agent = { permissions: 'acceptEdits', allowed_tools: ['Bash(node test.cjs)'] }

  expect((await tried('claude', ['node', 'test.cjs'], { agent })).live.status).toBe('ok')
})

test('a check that the sandbox refuses fails, though the model says that it passed', async () => {
  const check = ['sh', '-c', 'touch "$HOME/cache"']
  const [run, ...rest] = steps(check)
  const script = [run, { report: ['note', 'check-passed'] }, ...rest, { say: 'The check passed.' }]

  expect((await tried('codex', check, { script })).live).toMatchObject(failing(/passes outside the agent/))
})
