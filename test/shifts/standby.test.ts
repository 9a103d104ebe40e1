import { execFileSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { openSupervisors } from '../../src/adapters/processes/supervisors.js'
import { isRunning, scripts, workshop } from '../support/workshop.js'

/** The pid of a watcher's supervisor that was started with no lease, and has not been given one. */
async function standingBy(shop, watcher) {
  const find = () => {
    const taken = shop.data('lease.accepted').map(({ supervisor }) => supervisor.pid)
    const rows = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' })
    const children = rows.matchAll(new RegExp(`^ *(\\d+) +${watcher.pid} .* supervise --shift=night$`, 'gm'))
    return [...children].map(([, pid]) => Number(pid)).find((pid) => !taken.includes(pid))
  }
  await expect.poll(find, { interval: 200 }).toBeDefined()
  return find()
}

const logsOf = (shop) => readdirSync(join(shop.home, 'night')).filter((name) => name.startsWith('standby'))

test('a supervisor that stands by takes the next lease, is done without if it dies, and ends with its watcher', async () => {
  const plain = { Repos: 'none' }
  const shop = workshop({
    tasks: { a: plain, b: plain, c: plain },
    brief: { 'max-workers': 1 },
    worker: `${scripts.wait}; ${scripts.done}`,
  })
  const run = shop.start('run', 'night')

  const first = await standingBy(shop, run.child)
  shop.open('a')
  expect((await shop.until('lease.accepted', 2))[1]).toMatchObject({ task: 'b', supervisor: { pid: first } })

  const second = await standingBy(shop, run.child)
  process.kill(second, 'SIGKILL')
  await expect.poll(() => isRunning(second)).toBe(false)
  shop.open('b')
  await shop.until('worker.spawned', 3)
  expect(shop.data('lease.reaped').map(({ outcome }) => outcome)).toEqual(['released', 'released'])

  const third = await standingBy(shop, run.child)
  run.child.kill('SIGINT')
  await run.ended
  await expect.poll(() => isRunning(third)).toBe(false)
  expect(logsOf(shop)).toEqual([])
})

test('one stands by for as long as it is asked to, so a service that goes on keeps none for a past shift', async () => {
  const shop = workshop({ tasks: { a: { Repos: 'none' } }, worker: scripts.done })
  await shop.cli('run', 'night')
  const { standBy } = openSupervisors(shop.home)
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  onTestFinished(() => void vi.useRealTimers())

  await standBy('night')
  const first = await standingBy(shop, process)
  for (let look = 0; look < 100; look++) {
    vi.advanceTimersByTime(500)
    await standBy('night')
  }
  expect(await standingBy(shop, process)).toBe(first)

  vi.advanceTimersByTime(60_000)
  vi.useRealTimers()
  await expect.poll(() => isRunning(first)).toBe(false)
  expect(logsOf(shop)).toEqual([])
})
