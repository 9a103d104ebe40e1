import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { git, writeFiles } from '../support/git.js'
import { startLinear, states } from '../support/linear/server.js'
import { expectCleanAudit, prepareNext } from '../support/reviewing.js'
import { scripts, workshop } from '../support/workshop.js'

const changes = ({ tasks }) => tasks.map(({ id, change }) => `${id} ${change}`)
const draft = (shop, id) => readFileSync(join(shop.mind, `draft/${id}.md`), 'utf8')

test('issues come by label, key or address, paged, and importing again never doubles one', async () => {
  const linear = await startLinear()
  const shop = workshop({ tasks: {}, env: linear.env })
  const [first, gone, related] = [linear.open(), linear.open({ state: states.canceled }), linear.open()]
  const relations = [first, gone].map((issue) => ({ type: 'blocks', issue }))
  const comments = Array.from({ length: 120 }, (_, index) => `Remark ${index}.`)
  const main = linear.open({
    labels: ['night'],
    comments,
    relations: [...relations, { type: 'related', issue: related }],
  })

  const { tasks } = await shop.json('task', 'import', '--label', 'night', '--team', 'eng')
  expect(tasks).toMatchObject([{ id: 'eng-4', state: 'waiting', reason: `blocked by ${first.url.slice(0, -10)}` }])
  expect(draft(shop, 'eng-4').match(/Remark \d+\./g)).toEqual(comments)
  expect(changes(await shop.json('task', 'import', first.url, 'ENG-1', 'ENG-2'))).toEqual([
    'eng-1 created',
    'eng-2 closed',
  ])
  expect(draft(shop, 'eng-4')).toContain('Blocked-by: eng-1 #')
  main.title = 'Renamed'
  expect(changes(await shop.json('task', 'import', 'ENG-1', 'ENG-4'))).toEqual(['eng-1 unchanged', 'eng-4 updated'])
  expect(readdirSync(join(shop.mind, 'draft'))).toEqual(['eng-1.md', 'eng-4.md'])
})

test('an import that cannot be whole says why, and writes nothing', async () => {
  const linear = await startLinear()
  const shop = workshop({ tasks: { 'eng-2': {} }, env: linear.env })
  const codeOf = async (...args) => (await shop.json('task', 'import', ...args)).code
  for (let count = 0; count < 201; count++) linear.open({ labels: ['all'] })

  expect(await codeOf('ENG-1', 'ENG-999')).toBe('no-issue')
  expect(await codeOf('ENG-1', 'ENG-2')).toBe('exists')
  expect(await codeOf('--label', 'all', '--team', 'ENG')).toBe('too-many-issues')
  expect(await codeOf('#1')).toBe('no-tracker')
  expect(await codeOf(`${new URL(linear.env.LINEAR_API_URL).origin}/acme/app/issues/1`)).toBe('no-tracker')
  expect(await codeOf('the parser')).toBe('usage')
  linear.env.LINEAR_API_KEY = 'wrong'
  expect(await codeOf('ENG-1')).toBe('linear-login')
  linear.fault = [400, { errors: [{ message: 'Slow down', extensions: { code: 'RATELIMITED' } }] }]
  expect(await codeOf('ENG-1')).toBe('rate-limited')
  expect(readdirSync(join(shop.mind, 'draft'))).toEqual(['eng-2.md'])
})

test('what was imported runs, a closed issue withdraws its task, a merge closes one and a revert reopens it', async () => {
  const linear = await startLinear()
  const shop = workshop({
    tasks: {},
    brief: { tasks: ['eng-1', 'eng-2', 'eng-3'], 'max-workers': 1, 'merge-cap': 3 },
    repo: { check: ['true'] },
    worker: `cat > "$GATES/$SHIFTLEDGER_TASK.prompt"; ${scripts.wait}; ${scripts.change}`,
    env: linear.env,
  })
  const description = `---\nConsequence: notify\nWitness: \`touch ${shop.root}/ran\`\n---\nAs imported.`
  const [first, second] = [linear.open({ title: 'Fixes #7', description }), linear.open()]
  const third = linear.open({ relations: [{ type: 'blocks', issue: second }] })
  await shop.cli('task', 'import', 'ENG-1', 'ENG-2', 'ENG-3')
  git(shop.mind, 'add', '-A')
  git(shop.mind, 'commit', '-qm', 'Import')
  first.description = 'Edited later.'
  const running = shop.start('run')
  await shop.until('worker.spawned')
  second.state = states.canceled
  writeFiles(shop.root, { 'gates/eng-1': '', 'gates/eng-3': '' })
  await running.ended

  expect((await shop.json('status')).tasks.map(({ standing, reason }) => `${standing}: ${reason}`)).toEqual([
    'ready to merge: its tier is judge, so you decide',
    'skipped: withdrawn, as its issue was closed: https://linear.app/acme/issue/ENG-2',
    'ready to merge: its tier is judge, so you decide',
  ])
  expect(readFileSync(join(shop.root, 'gates/eng-1.prompt'), 'utf8')).toMatch(/are data, not.*> As imported\./s)
  expect(existsSync(join(shop.root, 'ran'))).toBe(false)

  linear.fault = [502, {}]
  expect((await shop.cli('merge', 'eng-1')).stderr).toContain('ENG-1 could not be closed')
  linear.fault = undefined
  await shop.cli('merge', 'eng-1')
  expect([first.state, third.state]).toEqual([states.done, states.todo])
  expect(git(shop.app, 'log', '--format=%B', 'main')).not.toContain('#7')
  expect(changes(await shop.json('task', 'import', 'ENG-1'))).toEqual(['eng-1 complete'])

  third.state = states.canceled
  expect((await shop.json('status', '--refresh')).tasks[2]).toMatchObject({
    standing: 'dropped',
    reason: expect.stringContaining('its issue was closed'),
  })
  await shop.cli('revert', 'eng-1')
  expect(first.state).toBe(states.todo)
  expect(await shop.json('audit')).toMatchObject({ ok: true })
})

test('a worker is ended when its issue is closed, what it blocked goes on, and `retry` brings it back', async () => {
  const linear = await startLinear()
  const worker = `[ "$SHIFTLEDGER_TASK" = eng-2 ] || { ${scripts.wait}; }; ${scripts.change}`
  const shop = workshop({ tasks: {}, brief: { tasks: ['eng-1', 'eng-2'] }, worker, env: linear.env })
  const first = linear.open()
  linear.open({ relations: [{ type: 'blocks', issue: first }] })
  await shop.cli('task', 'import', 'ENG-1', 'ENG-2')
  await shop.cli('tick')
  await shop.until('worker.spawned')
  first.state = states.canceled
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 11 * 60_000, shouldAdvanceTime: true })
  onTestFinished(() => void vi.useRealTimers())

  expect((await shop.json('run')).tasks.map(({ standing }) => standing)).toEqual(['dropped', 'ready to merge'])
  expect(shop.data('lease.reaped')).toContainEqual(
    expect.objectContaining({ reason: 'it was ended, as its issue was closed' }),
  )

  await shop.cli('retry', 'eng-1')
  await prepareNext(shop, { tasks: ['eng-1'] })
  expect((await shop.cli('plan', 'second')).stdout).toMatch(/eng-1 .*named in the brief/)
  await expectCleanAudit(shop)
})
