import { spawn } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { selfCommand } from '../../../src/adapters/installation.js'
import { openProcesses } from '../../../src/adapters/processes/index.js'
import { psTable, systemTable } from '../../../src/adapters/processes/table.js'
import { scratch } from '../../support/scratch.js'

afterEach(() => vi.unstubAllEnvs())

async function gated(script, { table = systemTable, env = {} } = {}) {
  const home = scratch()
  const processes = openProcesses('here', home, table)
  const [stdin, stdout, stderr] = ['in', 'out', 'err'].map((name) => join(home, name))
  writeFileSync(stdin, 'the prompt\n')
  const child = await processes.startGated({ command: ['sh', '-c', script], cwd: home, env, stdin, stdout, stderr })
  onTestFinished(() => processes.endFamily(child.id, 0))
  const output = () => readFileSync(stdout, 'utf8')
  const printedPid = async () => {
    await expect.poll(output).toMatch(/^\d+\n/)
    return Number.parseInt(output(), 10)
  }
  return { ...child, processes, home, output, printedPid }
}

const isRunning = async (pid) => (await systemTable.find(pid).catch(() => ({ zombie: false })))?.zombie === false

/** A session that has started a daemon which ignores SIGTERM, and has ended unless it `waits`. */
async function daemonOf(options, waits, table) {
  const args = ['/bin/sh', ['-c', 'trap "" TERM; echo $$; exec /bin/sleep 600'], { ...options, stdio: 'inherit' }]
  const CODE = `child_process.spawn(...${JSON.stringify(args)})${waits ? '' : '.unref()'}`
  const child = await gated('exec "$NODE" -e "$CODE"', { table, env: { NODE: process.execPath, CODE } })
  child.open()
  if (!waits) await child.exited
  return { ...child, daemon: await child.printedPid() }
}

describe.each([
  ['the system’s table', systemTable],
  ['ps, as on macOS', { ...psTable, boot: systemTable.boot }],
])('with %s', (_, table) => {
  test('a process keeps its identity through the gate, and is gone once it ends', async () => {
    const child = await gated('echo $$; exec sleep 600', { table })
    child.open()
    expect(await child.printedPid()).toBe(child.id.pid)
    expect(await child.processes.probe(child.id)).toBe('alive')
    await child.processes.terminate(child.id)
    expect(await child.exited).toEqual({ code: null, signal: 'SIGTERM' })
    expect(await child.processes.probe(child.id)).toBe('gone')
  })

  test('a grandchild that ignores SIGTERM ends with its group, and a bystander lives', async () => {
    const bystander = await gated('sleep 600', { table })
    const child = await gated(`sh -c 'trap "" TERM; echo $$; exec sleep 600' & wait`, { table })
    bystander.open()
    child.open()
    const grandchild = await child.printedPid()
    expect(await child.processes.endFamily(child.id, 50)).toBe('gone')
    expect(await isRunning(grandchild)).toBe(false)
    expect(await bystander.processes.probe(bystander.id)).toBe('alive')
  })

  test.for([
    ['a session of its own, whose parent has ended', { detached: true }, false],
    ['a session of its own and no environment, under a living parent', { detached: true, env: {} }, true],
  ])('a descendant with %s is ended, by a process that did not start it', async ([, options, waits]) => {
    const bystander = await daemonOf({ detached: true }, false, table)
    const { daemon, id, home } = await daemonOf(options, waits, table)
    expect(await openProcesses('here', home, table).endFamily(id, 50)).toBe('gone')
    expect([await isRunning(daemon), await isRunning(bystander.daemon)]).toEqual([false, true])
  })

  test('a zombie that nobody reaps is gone, and so is its group', async () => {
    const leader = `require('child_process').spawn('true', { detached: true })`
    const neverReaps = `fs.writeSync(1, ${leader}.pid + '\\n'); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)`
    const parent = await gated('exec "$NODE" -e "$CODE"', { table, env: { NODE: process.execPath, CODE: neverReaps } })
    parent.open()
    const pid = await parent.printedPid()
    await expect.poll(async () => (await table.find(pid)).zombie).toBe(true)
    const zombie = { ...parent.id, pid, start: (await table.find(pid)).start }
    expect(await parent.processes.probe(zombie)).toBe('gone')
    expect(await parent.processes.endFamily(zombie, 600_000)).toBe('gone')
  })
})

test.runIf(process.platform === 'linux')('on Linux, an orphan with no environment is ended too', async () => {
  const { daemon, id, processes } = await daemonOf({ detached: true, env: {} })
  expect(await processes.endFamily(id, 50)).toBe('gone')
  expect(await isRunning(daemon)).toBe(false)
})

test('a stranger’s group that has the number of an ended process is not signalled', async () => {
  const stranger = await gated('sleep 600 & echo $!')
  stranger.open()
  await stranger.exited
  expect(await stranger.processes.endFamily({ ...stranger.id, start: '1' }, 0)).toBe('gone')
  expect(await isRunning(await stranger.printedPid())).toBe(true)
})

test('its starter ends a process even when no look succeeds', async () => {
  const child = await gated('sleep 600', { table: { ...systemTable, all: () => Promise.reject(new Error('EMFILE')) } })
  child.open()
  expect(await child.end(0)).toBe('unknown')
  expect(await child.exited).toEqual({ code: null, signal: 'SIGKILL' })
})

test('members that outlive their leader are ended, and an empty group is not waited for', async () => {
  const child = await gated('sleep 600 & echo $!')
  child.open()
  await child.exited
  const member = await child.printedPid()
  expect(await isRunning(member)).toBe(true)
  expect(await child.processes.endFamily(child.id, 600_000)).toBe('gone')
  expect(await isRunning(member)).toBe(false)
  expect(await child.processes.endFamily(child.id, 600_000)).toBe('gone')
})

test.each([
  ['a reused pid', { start: 'earlier' }, 'gone'],
  ['a pid from before a reboot', { boot: 'earlier' }, 'gone'],
  ['another host’s pid', { host: 'there' }, 'unknown'],
])('%s is never signalled', async (_, difference, liveness) => {
  const { id, processes } = await gated('sleep 600')
  const recorded = { ...id, ...difference }
  await processes.terminate(recorded)
  expect([await processes.probe(recorded), await processes.endFamily(recorded, 0)]).toEqual([liveness, liveness])
  expect(await processes.probe(id)).toBe('alive')
})

test('a look that fails is unknown, not dead', async () => {
  const { id, home, processes } = await gated('sleep 600')
  const blind = openProcesses('here', home, { ...systemTable, find: () => Promise.reject(new Error('EMFILE')) })
  expect([await blind.probe(id), await blind.endFamily(id, 0)]).toEqual(['unknown', 'unknown'])
  expect(await processes.probe(id)).toBe('alive')
})

test('a program never runs when its starter dies before opening the gate', async () => {
  const home = scratch()
  const launch = { command: ['touch', 'ran'], cwd: home, env: {}, stdin: '/dev/null', stdout: 'o', stderr: 'e' }
  const starter = `
    const { openProcesses } = await import(${JSON.stringify(join(process.cwd(), 'src/adapters/processes/index.ts'))})
    process.chdir(${JSON.stringify(home)})
    const { id } = await openProcesses('here', process.cwd()).startGated(${JSON.stringify(launch)})
    console.log(JSON.stringify(id))`
  const parent = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', starter])
  const id = JSON.parse(await new Promise((resolve) => parent.stdout.once('data', resolve)))
  parent.kill('SIGKILL')
  await expect.poll(() => openProcesses('here', home).probe(id)).toBe('gone')
  expect(existsSync(join(home, 'ran'))).toBe(false)
})

test('a session gets its prompt, this home and this installation, and nothing of another session', async () => {
  for (const name of ['SHIFTLEDGER_OUTBOX', 'SHIFTLEDGER_MIND_WORKTREE', 'GIT_DIR', 'CLAUDECODE']) {
    vi.stubEnv(name, 'inherited')
  }
  const child = await gated('cat; env; cat "$(command -v shiftledger)"; exit 3', { env: { SHIFTLEDGER_TASK: 'a' } })
  child.open()
  expect(await child.exited).toEqual({ code: 3, signal: null })
  for (const part of ['the prompt\n', `SHIFTLEDGER_HOME=${child.home}\n`, 'SHIFTLEDGER_TASK=a\n', selfCommand[1]]) {
    expect(child.output()).toContain(part)
  }
  expect(child.output()).not.toContain('inherited')
})

test('a detached command runs in the home and adds to its log', async () => {
  const home = scratch()
  const [log, preload] = [join(home, 'log'), join(home, 'tell.cjs')]
  writeFileSync(log, 'before\n')
  writeFileSync(preload, 'console.error(process.cwd(), process.env.SHIFTLEDGER_HOME, process.argv[2]); process.exit()')
  vi.stubEnv('NODE_OPTIONS', `--require ${preload}`)
  await openProcesses('here', home).detach(['status'], log)
  await expect.poll(() => readFileSync(log, 'utf8')).toBe(`before\n${home} ${home} status\n`)
})

test('a program that cannot run is refused with its mend', async () => {
  const home = scratch()
  const { require } = openProcesses('here', home)
  writeFileSync(join(home, 'plain.sh'), '')
  writeFileSync(join(home, 'dos.sh'), '#!/bin/sh\r\necho\r\n', { mode: 0o755 })
  writeFileSync(join(home, 'fine.sh'), '#!/bin/sh\n', { mode: 0o755 })
  await expect(require('no-such-agent', home)).rejects.toThrow('is not on PATH')
  await expect(require('./absent.sh', home)).rejects.toThrow('does not exist')
  await expect(require('./plain.sh', home)).rejects.toThrow('chmod +x')
  await expect(require('./dos.sh', home)).rejects.toThrow('Windows line ends')
  for (const program of ['./fine.sh', 'sh', 'shiftledger'])
    await expect(require(program, home)).resolves.toBeUndefined()
})

test('ending its own descendants spares the rest of the caller’s pipeline', async () => {
  const [left, bystander] = [0, 1].map(() => spawn('sleep', ['600']))
  onTestFinished(() => bystander.kill())
  const row = (pid, marked) => ({ pid, parent: 1, group: process.pid, start: '1', zombie: false, marked })
  const living = () => [left, bystander].filter(({ signalCode }) => signalCode === null)
  const table = {
    find: async (pid) => row(pid, false),
    all: async () => [row(process.pid, false), ...living().map(({ pid }) => row(pid, pid === left.pid))],
  }
  expect(await openProcesses('here', scratch(), table).endDescendants(0)).toBe('gone')
  expect(living()).toEqual([bystander])
})
