import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { isRunning, scripts, workshop } from '../support/workshop.js'

/** Shell text that leaves an orphan in a session of its own, as an agent's shell tool does. It ends with the test. */
function daemon(name) {
  const script = `echo $$ > "$GATES/new-${name}"; mv "$GATES/new-${name}" "$GATES/${name}"; while [ -d "$GATES" ]; do sleep 1; done`
  const start = `child_process.spawn("sh", ["-c", process.argv[1]], { detached: true, stdio: "ignore" }).unref()`
  return `"${process.execPath}" -e '${start}' '${script}'; until [ -e "$GATES/${name}" ]; do sleep 0.05; done`
}

async function pidOf(shop, name) {
  const file = join(shop.root, 'gates', name)
  await expect.poll(() => existsSync(file)).toBe(true)
  return Number(readFileSync(file, 'utf8'))
}

async function killSupervisor(shop) {
  const [{ supervisor }] = shop.data('lease.accepted')
  process.kill(supervisor.pid, 'SIGKILL')
  await expect.poll(() => isRunning(supervisor.pid)).toBe(false)
}

const endings = {
  'its own end': (shop) => shop.open('a'),
  'stop --kill': (shop) => shop.cli('stop', '--kill'),
  'the tick that finds its supervisor killed': async (shop) => {
    await killSupervisor(shop)
    await shop.cli('tick', 'night')
  },
}

test.for(Object.keys(endings))('what a worker and its setup detached lasts until %s', async (ending) => {
  const shop = workshop({
    brief: { 'max-sessions': 1 },
    repo: { setup: ['sh', '-c', daemon('database')] },
    worker: `${daemon('server')}; ${scripts.wait}; ${scripts.done}`,
  })
  await shop.cli('tick', 'night')
  const pids = [await pidOf(shop, 'database'), await pidOf(shop, 'server')]
  expect(pids.map(isRunning)).toEqual([true, true])

  await endings[ending](shop)

  const [exit] = await shop.until('worker.exited')
  expect([pids.map(isRunning), exit.survivors]).toEqual([[false, false], undefined])
})

test('a setup whose supervisor is killed is ended by the next tick', async () => {
  const setup = `${daemon('helper')}; echo $$ > "$GATES/new"; mv "$GATES/new" "$GATES/setup"; exec sleep 600`
  const shop = workshop({ repo: { setup: ['sh', '-c', `[ -e "$GATES/setup" ] && exit 1; ${setup}`] } })
  await shop.cli('tick', 'night')
  const pids = [await pidOf(shop, 'setup'), await pidOf(shop, 'helper')]
  await killSupervisor(shop)

  await shop.cli('tick', 'night')

  expect(pids.map(isRunning)).toEqual([false, false])
  expect(shop.data('lease.reaped')[0]).toMatchObject({ outcome: 'refused' })
})
