import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { git } from '../support/git.js'
import { agentStandIn } from '../support/stand-ins/install.js'
import { scripts, workshop } from '../support/workshop.js'

const done = { report: ['done', 'fixed'] }

test('a brief chooses an agent, which needs no configuration, and its mode', async () => {
  const agent = agentStandIn('claude', { sessions: { a: [[done]] } })
  const shop = workshop({ brief: { 'worker-backend': 'claude', 'worker-mode': 'dontAsk' }, env: { PATH: agent.PATH } })

  expect(await shop.json('run')).toMatchObject({ tasks: [{ state: 'done' }] })
  expect(agent.calls()[0].args.join(' ')).toContain('--permission-mode dontAsk')
})

test('bypassPermissions starts nothing, from the brief or from the configuration', async () => {
  const claude = agentStandIn('claude')
  const worker = { kind: 'claude', command: claude.command, permissions: 'bypassPermissions' }
  const shop = workshop({ brief: { 'worker-mode': 'bypassPermissions' }, config: { agents: { worker } } })
  expect(await shop.cli('run')).toMatchObject({ code: 1, stderr: expect.stringContaining('bypassPermissions') })

  shop.setBrief({ 'worker-mode': undefined })
  expect((await shop.json('run')).tasks[0].reason).toContain('bypassPermissions, which no shift may use')
  expect(claude.calls()).toEqual([])
})

test('done_on_exit takes exit 0 as done, and no other status', async () => {
  const command = ['sh', '-c', 'echo "did $SHIFTLEDGER_TASK"; [ $SHIFTLEDGER_TASK = a ]']
  const shop = workshop({ tasks: { a: {}, b: {} }, config: { agents: { worker: { command, done_on_exit: true } } } })

  expect(await shop.json('run')).toMatchObject({ tasks: [{ state: 'done' }, { state: 'abandoned' }] })
  expect((await shop.cli('session', 'b')).stdout).toMatch(/exited with 1[\s\S]*did b[\s\S]*exited with 1[\s\S]*did b/)
  expect(await shop.cli('session', 'c')).toMatchObject({ code: 1, stderr: expect.stringContaining('had a task c') })
})

test('a stalled worker is ended, and its retry is told so and starts from its work', async () => {
  const shop = workshop({
    config: { timing: { stall: '2s' } },
    worker: `if [ -e half.txt ]; then cat > prompt.txt; ${scripts.done}; exit; fi
      echo half > half.txt; echo "got as far as the lexer"; sleep 600`,
  })

  const { stdout, stderr } = await shop.cli('run', '--json')

  expect(JSON.parse(stdout)).toMatchObject({ tasks: [{ state: 'done' }], counters: { workersCrashed: 1 } })
  expect(stderr, 'there is no sleep inhibitor here').toContain('This machine may sleep')
  expect(git(shop.app, 'show', 'shiftledger/a:prompt.txt')).toMatch(
    /it stalled, and was ended[\s\S]*as far as the lexer/,
  )
})

test('secrets reach neither the ledger nor `session`, in lines, in output or escaped', async () => {
  const [token, password] = [`ghp_${'a1B2'.repeat(9)}`, 'hunter"2\\9x-Zq7']
  const claude = agentStandIn('claude', {
    sessions: {
      a: [
        [
          { report: ['note', `used ${token} and ${password}`] },
          { sh: `printf '%s\\n' 'not JSON ${JSON.stringify(password)}' >> "$SHIFTLEDGER_OUTBOX"` },
          { tool: 'WebSearch', input: { query: `line\n${token} ${password}` } },
          { denied: `login ${token}` },
          done,
          { say: `${'x '.repeat(1990)}${token}` },
        ],
      ],
    },
  })
  const worker = { kind: 'claude', command: claude.command }
  const shop = workshop({ config: { agents: { worker } }, env: { DEPLOY_PASSWORD: password } })

  await shop.cli('run')

  expect(shop.data('worker.reported')[0].line.text).toBe('used [secret] and [secret]')
  expect(shop.data('worker.rejected')[0].excerpt).toBe('not JSON "[secret]"')
  for (const text of [readFileSync(shop.ledger(), 'utf8'), (await shop.cli('session', 'a')).stdout]) {
    expect(text.match(/.{0,60}(ghp_|hunter|9x-Zq7).{0,20}/g)).toBeNull()
  }
})

test('a 20 MB line of output costs neither the result that follows it nor room in the ledger', async () => {
  const result = { type: 'result', subtype: 'success', result: 'Seen.', usage: { input_tokens: 42 } }
  const script = `head -c 20000000 /dev/zero | tr '\\0' x; echo; echo '${JSON.stringify(result)}'; ${scripts.done}`
  const shop = workshop({ config: { agents: { worker: { kind: 'claude', command: ['sh', '-c', script] } } } })

  expect(await shop.json('run')).toMatchObject({ tasks: [{ state: 'done' }], counters: { tokens: 42 } })
  expect(readFileSync(shop.ledger()).length).toBeLessThan(50_000)
})
