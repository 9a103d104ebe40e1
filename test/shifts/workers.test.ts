import { spawn } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { openLog } from '../../src/store/open.js'
import { git, writeFiles } from '../support/git.js'
import { granted } from '../support/story.js'
import { isRunning, scripts, workshop } from '../support/workshop.js'

const noted = (shop, name) => readFileSync(join(shop.root, 'gates', name), 'utf8').trim()
const outcomes = (shop) => shop.data('lease.reaped').map(({ task, outcome }) => `${task} ${outcome}`)

test('a worker gets its prompt, a prepared worktree on its own branch, and no inherited lease or repo', async () => {
  const shop = workshop({
    brief: { goals: ['1. keep $HOME and {{task}} as text'] },
    repo: { setup: ['sh', '-c', 'cp .env prepared'], copy: ['.env'] },
    worker: `cat > "$GATES/prompt"; env > "$GATES/env"; { git branch --show-current; cat prepared; } > "$GATES/place"
      echo new > left.txt; shiftledger report done "all done"`,
    env: { GIT_DIR: '/nowhere', SHIFTLEDGER_OUTBOX: '/nowhere/outbox', SHIFTLEDGER_TASK: 'other', CLAUDECODE: '1' },
    realProcesses: true,
  })
  writeFiles(shop.app, { '.env': 'secret\n' })

  await shop.cli('run', 'night')

  const [{ lease, checkouts }] = shop.data('worker.spawned')
  expect(noted(shop, 'prompt')).toMatch(
    /Do a\.[\s\S]*keep \$HOME and \{\{task\}\} as text[\s\S]*report done[\s\S]*Never edit the Mind's[\s\S]*Never arm a timer/,
  )
  expect(noted(shop, 'place')).toBe('shiftledger/a\nsecret')
  expect(noted(shop, 'env').split('\n')).toEqual(
    expect.arrayContaining(['SHIFTLEDGER_TASK=a', 'SHIFTLEDGER_ROLE=work', `SHIFTLEDGER_LEASE=${lease}`]),
  )
  expect(noted(shop, 'env')).not.toMatch(/nowhere|CLAUDECODE/)
  expect(git(shop.app, 'diff', '--name-only', 'main', 'shiftledger/a')).toBe('left.txt')
  expect(existsSync(checkouts[0].path)).toBe(false)
})

test("the Mind's own template replaces the prompt, and `Repos: none` is an empty folder", async () => {
  const shop = workshop({
    tasks: { a: { Repos: 'none', Witness: '`true`' } },
    worker: `{ cat; ls -A; } > "$GATES/seen"; ${scripts.done}`,
  })
  writeFiles(shop.mind, { 'batches/templates/work.md': 'Ours: {{id}}\n' })

  await shop.cli('run', 'night')

  expect(noted(shop, 'seen')).toBe('Ours: a')
  expect(git(shop.mind, 'ls-files', 'complete')).toMatch(/\/a\.md$/)
})

test('a setup that fails is waited out, costs no attempt, and the digest says why the task never ran', async () => {
  const shop = workshop({ repo: { setup: ['sh', '-c', 'echo No space left; exit 3'] } })
  const run = shop.start('run', 'night', '--json')
  await shop.until('lease.reaped', 4)
  await shop.cli('close')

  const { stdout, stderr } = await run.ended
  expect(JSON.parse(stdout)).toMatchObject({ state: 'closed', counters: { sessions: 0, workersCrashed: 0 } })
  expect(stderr).toContain('No space left')
  expect((await shop.cli('digest')).stdout).toContain('No space left')
})

test('a killed worker waits out its grace, goes again before any pick, and is then abandoned with its files kept', async () => {
  const shop = workshop({
    tasks: { a: {}, pick: { Unattended: 'ready' } },
    brief: { tasks: ['a'], backlog: 'fill-idle', 'max-workers': 1 },
    config: { timing: { grace: '1h' } },
    worker: `[ "$SHIFTLEDGER_TASK" = a ] || { ${scripts.done}; exit; }; echo try >> untracked.txt; kill -KILL $$`,
  })
  await shop.cli('tick', 'night')
  await shop.until('worker.exited')

  expect((await shop.json('tick', 'night')).spawned).toEqual([])
  expect(outcomes(shop)).toEqual([])

  shop.setConfig({ timing: { grace: '0s' } })
  const { counters } = await shop.json('run', 'night')

  const [{ folder }] = shop.data('worker.spawned')
  expect(outcomes(shop)).toEqual(['a dead', 'a dead', 'pick released'])
  expect([await shop.states(), counters.workersCrashed]).toEqual([{ a: 'abandoned', pick: 'done' }, 2])
  expect(readFileSync(join(folder, 'app/untracked.txt'), 'utf8')).toBe('try\ntry\n')
  const { stdout: digest } = await shop.cli('digest')
  expect([digest.includes('crashed'), digest.includes(folder), digest.includes('not started')]).toEqual([
    true,
    true,
    false,
  ])
})

test('a timeout ends the whole group, with no watcher running, and bystanders live', async () => {
  const shop = workshop({
    config: { timing: { timeout: '2s', kill: '300ms' } },
    worker: `sh -c 'trap "" TERM; echo $$ > "$GATES/grandchild"; while :; do sleep 1; done' & ${scripts.wait}`,
  })
  const bystander = spawn('sleep', ['600'])
  onTestFinished(() => void bystander.kill())

  await shop.cli('tick', 'night')

  expect(await shop.until('worker.exited')).toMatchObject([{ ending: 'timeout' }])
  const pids = [shop.data('worker.spawned')[0].process.pid, Number(noted(shop, 'grandchild')), bystander.pid]
  expect(pids.map(isRunning)).toEqual([false, false, true])
})

test('a worker that says done and then hangs is ended after the grace, and its work counts', async () => {
  const shop = workshop({ worker: `${scripts.change}; ${scripts.wait}` })

  expect(await shop.json('run', 'night')).toMatchObject({ tasks: [{ state: 'done' }], counters: { workersCrashed: 0 } })
  expect(shop.data('worker.exited')).toMatchObject([{ ending: 'lingered' }])
  expect(git(shop.app, 'show', 'shiftledger/a:a.txt')).toBe('fixed')
})

test('when a supervisor is killed, the tick ends its agent and records each outbox line once', async () => {
  const shop = workshop({
    brief: { 'max-sessions': 1 },
    worker: `shiftledger report note one; ${scripts.wait}
      printf '%s\\n' 'not json' '{"kind":"witness","passed":true}' >> "$SHIFTLEDGER_OUTBOX"
      printf '{"kind":"note","text":"two"}' >> "$SHIFTLEDGER_OUTBOX"; touch "$GATES/written"; sleep 600`,
  })
  await shop.cli('tick', 'night')
  await shop.until('worker.reported')
  const [{ supervisor }] = shop.data('lease.accepted')
  process.kill(supervisor.pid, 'SIGKILL')
  shop.open('a')
  await expect.poll(() => existsSync(join(shop.root, 'gates/written')) && !isRunning(supervisor.pid)).toBe(true)

  await shop.cli('tick', 'night')

  expect(isRunning(shop.data('worker.spawned')[0].process.pid)).toBe(false)
  expect(shop.data('worker.reported').map(({ line }) => line.text)).toEqual(['one', 'two'])
  expect(shop.data('worker.rejected').map(({ reason }) => reason)).toEqual([
    expect.stringContaining('not a JSON object'),
    'a work lease may not send a witness line',
  ])
  expect(outcomes(shop)).toEqual(['a dead'])
})

test('a recorded pid that now belongs to another program counts as gone, and is not signalled', async () => {
  const shop = workshop({ brief: { shadow: 'yes' } })
  await shop.cli('tick', 'night')
  const stranger = spawn('sleep', ['600'], { detached: true })
  onTestFinished(() => void stranger.kill())
  const [{ holder }] = shop.data('tick.started')
  const [on, reused] = [
    { task: 'a', lease: 'old' },
    { ...holder, pid: stranger.pid },
  ]
  const log = openLog(shop.ledger())
  const story = [
    ...granted('a', 'old', { host: holder.host }),
    { type: 'lease.accepted', data: { ...on, supervisor: reused } },
    { type: 'worker.spawned', data: { ...on, process: reused, folder: shop.root, checkouts: [] } },
  ]
  await log.append(story.map((event) => ({ ...event, actor: 'test' }))).finally(() => log.close())

  await shop.cli('tick', 'night')

  expect([outcomes(shop), isRunning(stranger.pid)]).toEqual([['a dead'], true])
})

test('tasks held behind a worker that then parks start before the shift closes', async () => {
  const shop = workshop({
    tasks: { a: {}, b: {} },
    brief: { 'max-workers': 1 },
    worker: `[ "$SHIFTLEDGER_TASK" = b ] || { shiftledger report question "Which one?"; exit; }; ${scripts.done}`,
  })

  await shop.cli('run', 'night')

  expect(await shop.states()).toEqual({ a: 'parked', b: 'done' })
})

test('Ctrl-C leaves the workers running, and the next run goes on with them', async () => {
  const shop = workshop({ worker: `${scripts.wait}; ${scripts.change}` })
  const first = shop.start('run', 'night')
  const [{ process: worker }] = await shop.until('worker.spawned')

  first.child.kill('SIGINT')

  expect(await first.ended).toMatchObject({ code: 0, stdout: expect.stringContaining('still running') })
  expect(isRunning(worker.pid)).toBe(true)
  shop.open('a')
  expect(await shop.json('run')).toMatchObject({
    state: 'closed',
    counters: { sessions: 1 },
    tasks: [{ state: 'done' }],
  })
})
