import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { keepAwake } from '../../src/adapters/keep-awake.js'
import { bench } from '../automations/bench.js'
import { scratch } from '../support/scratch.js'

afterEach(() => vi.unstubAllEnvs())

/** Like the real ones, it holds for as long as the command after its options runs. `sleep` lasts while `bin` does. */
function inhibitor(bin = scratch()) {
  const script = `#!/bin/sh\nwhile [ "\${1#-}" != "$1" ]; do shift; done\ntouch ${bin}/held; "$@"; rm ${bin}/held\n`
  const sleep = `#!/bin/sh\necho $1 >> ${bin}/slept; while [ -d ${bin} ]; do /bin/sleep 0.1; done\n`
  writeFileSync(join(bin, 'sleep'), sleep, { mode: 0o755 })
  for (const name of ['caffeinate', 'systemd-inhibit']) writeFileSync(join(bin, name), script, { mode: 0o755 })
  vi.stubEnv('PATH', bin + delimiter + process.env.PATH)
  return () => existsSync(join(bin, 'held'))
}

test('sleep is held off until the release', async () => {
  const isHeld = inhibitor()
  const { release } = await keepAwake()
  expect(isHeld()).toBe(true)
  release()
  await expect.poll(isHeld).toBe(false)
})

test('the hold ends when its holder is killed', async () => {
  const isHeld = inhibitor()
  const holder = `const { keepAwake } = await import('./src/adapters/keep-awake.ts')
    if ('release' in (await keepAwake())) process.kill(process.pid, 'SIGKILL')`
  expect(spawnSync(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', holder]).signal).toBe('SIGKILL')
  await expect.poll(isHeld).toBe(false)
})

test('an inhibitor that refuses or is missing gives a warning', async () => {
  expect(await keepAwake()).toEqual({ warning: expect.stringMatching(/may sleep.*no stand-in/) })
  vi.stubEnv('PATH', scratch())
  expect(await keepAwake()).toEqual({ warning: expect.stringMatching('could not be started') })
})

test('a pass of the timer holds off sleep past its own end, but only while a shift is running', async () => {
  const bin = scratch()
  const isHeld = inhibitor(bin)
  const shop = await bench({ withBrief: true, tasks: {}, realProcesses: true })
  await shop.cli('dispatch')
  expect(isHeld()).toBe(true)
  await expect.poll(() => readFileSync(join(bin, 'slept'), 'utf8')).toBe('180\n')

  rmSync(join(bin, 'held'))
  for (const command of ['stop', 'close']) {
    await shop.cli(command, 'night')
    await shop.cli('dispatch')
    expect(isHeld(), command).toBe(false)
  }
})
