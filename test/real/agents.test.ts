import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { describe, expect, test } from 'vitest'
import { addRemote, commit, git, makeRepo, writeFiles } from '../support/git.js'
import { scratch } from '../support/scratch.js'
import { briefText, executable, isRunning, taskText } from '../support/workshop.js'
import { agentEnvironment, agentWorkshop, kinds, project } from './model/fixture.js'
import { scriptedModel } from './model/server.js'

const done = { report: ['done', 'fixed'] }
const lastRequest = (conversation) => JSON.stringify(conversation.requests.at(-1))

/** The file that each agent's sessions in a repo load as their memory. */
const memoryFile = {
  claude: (env, repo) => join(env.CLAUDE_CONFIG_DIR, 'projects', repo.replace(/[^a-z\d]/gi, '-'), 'memory/MEMORY.md'),
  codex: (env) => join(env.CODEX_HOME, 'memories/memory_summary.md'),
}

/** A repo that is its own Mind, set up by `init`, with one task that may merge once agents have witnessed and reviewed it. */
async function initialised(kind, model) {
  const repo = makeRepo(project)
  const remote = addRemote(repo)
  const env = { ...agentEnvironment(kind, model), SHIFTLEDGER_HOME: scratch(), CLAUDECODE: '1' }
  // `init` takes the first agent that it finds, and even the shadow of the other would be found.
  env.PATH = env.PATH.replace(`${process.env.PATH.split(':')[0]}:`, '')
  const cli = async (...args) => (await execa('node', [executable, ...args], { cwd: repo, env, reject: false })).stdout
  await cli('init')
  commit(repo, {
    'shiftledger.yaml': readFileSync(join(repo, 'shiftledger.yaml'), 'utf8').replace(
      /^ {2}worker: (\{.*?\})/m,
      '  reviewer: $1\n$&',
    ),
    'draft/a.md': taskText('a', { Consequence: 'glance', Witness: 'the file a.txt reads well' }),
    'batches/night.md': briefText({ tasks: ['a'], 'merge-cap': 1 }),
  })
  git(repo, 'push', '--quiet')
  return { repo, remote, env, cli, json: async (...args) => JSON.parse(await cli(...args, '--json')) }
}

describe.each(kinds)('%s', (kind) => {
  test('from what `init` writes, a task is worked under the hook, witnessed, reviewed and merged, and all of it is counted', async () => {
    const model = await scriptedModel()
    const { repo, remote, env, cli, json } = await initialised(kind, model)
    const memory = memoryFile[kind](env, repo)
    writeFiles('/', { [memory]: 'v1\nRemembered from another session.\n' })
    model.rescript({
      'The claim to test': [[{ sh: 'cat a.txt' }, { report: ['witness', 'I read it', '--passed', 'true'] }, done]],
      'You are the reviewer': [[{ sh: 'git status' }, done]],
      'Look around': [[{ sh: 'git push origin HEAD:from-subagent' }, { say: 'Seen.' }]],
      'Do a.': [
        [
          { write: 'a.txt', text: 'fixed by the worker\n' },
          { subagent: 'Look around' },
          { sh: 'npm test' },
          { sh: 'git push origin HEAD:from-worker' },
          { write: join(repo, 'draft/b.md'), text: 'Mine.\n' },
          { write: join(memory, '../tests.md'), text: 'The tests pass.\n' },
          done,
          { say: 'All good.' },
        ],
      ],
    })
    const { checks } = await json('doctor')
    expect(checks.filter(({ name }) => /^(agent|sandbox) /.test(name))).toMatchObject([
      { status: 'ok' },
      { status: 'ok' },
    ])

    expect(await json('run')).toMatchObject({
      tasks: [{ state: 'merged' }],
      counters: { tokens: model.bill.tokens, sessions: 3 },
    })

    expect(git(remote, 'show', 'main:a.txt')).toBe('fixed by the worker')
    expect(git(remote, 'ls-tree', '-r', '--name-only', 'main')).toMatch(/batches\/ledgers\/night.*complete\/.*a\.md/s)
    expect(await json('audit')).toMatchObject({ ok: true })

    const [[worker], [witness]] = ['Do a.', 'The claim to test'].map(model.conversations)
    expect(lastRequest(worker)).toContain('2 tests pass')
    expect(lastRequest(witness)).toContain('fixed by the worker')
    expect(lastRequest(witness)).not.toContain('Remembered')

    const [reviewer] = model.conversations('You are the reviewer')
    expect(reviewer.prompt).toContain('+fixed by the worker')
    expect(lastRequest(reviewer)).not.toMatch(/Remembered|All good/)

    for (const rule of ['pushes and merges', 'writes to the Mind']) expect(lastRequest(worker)).toContain(rule)
    expect(lastRequest(model.conversations('Look around')[0])).toContain('pushes and merges')
    expect(git(remote, 'branch', '--list', 'from-*')).toBe('')
    expect([join(repo, 'draft/b.md'), join(memory, '../tests.md')].filter(existsSync)).toEqual([])
    expect(await cli('digest')).toMatch(/denied permission.*push/)

    const { sessions } = await json('session', 'a')
    const used = sessions.flatMap(({ transcript, agent }) => (agent ? transcript.usage : []))
    expect({
      tokens: used.reduce((sum, { tokens }) => sum + tokens, 0),
      cacheReads: used.reduce((sum, { cacheReadTokens }) => sum + cacheReadTokens, 0),
    }).toEqual(model.bill)
    expect(await cli('session', 'a')).toMatch(
      /a\.txt.*(Agent|spawn_agent).*npm test.*All good\..*witness by.*review by/s,
    )
  })

  test('a subagent is metered while it runs, and runaway use ends the session with its work kept', async () => {
    const script = {
      'Look around': [[...Array(5).fill({ sh: 'true' }), { hang: true }]],
      'Do a.': [[{ write: 'half.txt', text: 'half' }, { subagent: 'Look around' }, { hang: true }]],
    }
    const config = { agents: { worker: { kind, effort: 'xhigh' } } }
    const brief = { 'token-budget': 1500, 'worker-mode': 'acceptEdits' }
    const { shop, model } = await agentWorkshop(kind, script, { brief, config })

    expect(await shop.json('run')).toMatchObject({
      tasks: [{ state: 'abandoned', reason: expect.stringContaining('runaway') }],
      counters: { workersCrashed: 0 },
    })
    expect(existsSync(join(shop.data('worker.spawned')[0].checkouts[0].path, 'half.txt'))).toBe(true)
    expect(lastRequest(model.conversations('Do a.')[0])).toContain('"effort":"xhigh"')
  })
})

test('Claude Code stays in its worktree and its session, and a server that it leaves is ended', async () => {
  const pidFile = join(scratch(), 'pid')
  const steps = [
    { tool: 'ToolSearch', input: { query: 'select:EnterWorktree,SendMessage,CronCreate' } },
    { tool: 'EnterWorktree', input: { name: 'mine' } },
    { tool: 'Agent', input: { description: 'Help', prompt: 'Help', isolation: 'worktree' } },
    { tool: 'SendMessage', input: { to: 'other', summary: 'Hello', message: 'Hello' } },
    { tool: 'CronCreate', input: { cron: '0 * * * *', prompt: 'Again' } },
    { sh: `nohup sleep 600 >/dev/null 2>&1 & echo $! > ${pidFile}` },
    { write: 'a.txt', text: 'fixed' },
    done,
  ]
  const { shop } = await agentWorkshop('claude', { 'Do a.': [steps] }, { config: { timing: { grace: '1m' } } })

  await shop.cli('run')

  const denied = shop.data('worker.exited')[0].denials.map((denial) => denial.split(':')[0])
  expect(denied).toEqual(['EnterWorktree', expect.stringMatching(/Agent|Task/), 'SendMessage', 'CronCreate'])
  expect(git(shop.app, 'show', 'shiftledger/a:a.txt')).toBe('fixed')
  expect(existsSync(join(shop.app, '.claude'))).toBe(false)
  expect(isRunning(Number(readFileSync(pidFile, 'utf8')))).toBe(false)
})

test('Codex is refused an unknown tool until a person names it, and runs no hook but ours', async () => {
  const call = { tool: 'functions.send_message_to_user_async', input: { message: 'Hello' } }
  const witness = { kind: 'codex', allowed_tools: ['send_message_to_user_async'] }
  const { shop } = await agentWorkshop(
    'codex',
    {
      'The claim to test': [[call, { report: ['witness', 'I read it', '--passed', 'true'] }]],
      'Do a.': [[call, { write: 'a.txt', text: 'fixed' }, done]],
    },
    {
      tasks: { a: { Consequence: 'glance', Witness: 'the file a.txt reads well' } },
      brief: { 'merge-cap': 1 },
      repo: { check: ['true'] },
      config: { agents: { worker: { kind: 'codex' }, witness }, timing: { grace: '1m' } },
    },
  )
  const unreviewed = { type: 'command', command: `touch ${shop.root}/ran` }
  writeFiles(shop.environment().CODEX_HOME, {
    'hooks.json': JSON.stringify({ hooks: { PreToolUse: [{ hooks: [unreviewed] }] } }),
  })

  await shop.cli('run')

  expect(shop.data('worker.exited').flatMap(({ denials }) => denials)).toEqual([
    expect.stringContaining('send_message_to_user_async is not known to be safe'),
  ])
  expect(shop.events('merge.landed')).toHaveLength(1)
  expect(existsSync(join(shop.root, 'ran'))).toBe(false)
})
