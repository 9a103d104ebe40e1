// The processes of a round, and the moments at which each kind is killed: in its work, not in its start-up.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { fstatSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect } from 'vitest'
import { openProcesses } from '../../src/adapters/processes/index.js'
import { withFile } from '../../src/store/file/disk.js'
import { readBytes } from '../../src/store/file/scan.js'
import { executable } from '../support/workshop.js'

/** Keeps one process of a kind going, until it is told to end. */
function keepGoing(shop, args, onOutput = () => {}) {
  const options = { cwd: shop.mind, env: shop.environment(), stdio: ['ignore', 'pipe', 'ignore'] }
  let isOver = false
  const runner = {
    /** Whether it was the signal that ended the process. */
    async kill() {
      const { child, closed } = runner
      child.kill('SIGKILL')
      return (await closed)[1] === 'SIGKILL'
    },
    async end() {
      isOver = true
      await runner.kill()
    },
  }
  function start() {
    if (isOver) return
    runner.child = spawn(process.execPath, args, options).on('close', start)
    runner.child.stdout.on('data', onOutput)
    runner.closed = once(runner.child, 'close')
  }
  start()
  return runner
}

/** Follows the ledger: how many lines the shift itself has written, its live leases, and the pid of the latest tick. */
function follow(ledger) {
  const seen = { steps: 0, live: 0, holder: undefined }
  let offset = 0
  return () => {
    const fresh = withFile(ledger, 'r', (fd) => readBytes(fd, offset, fstatSync(fd).size))
    const whole = fresh.subarray(0, fresh.lastIndexOf('\n') + 1)
    offset += whole.length
    for (const line of whole.toString().match(/^(?!.*"actor":"soak").+/gm) ?? []) {
      seen.steps++
      seen.live += line.includes('"type":"lease.granted"') - line.includes('"type":"lease.reaped"')
      seen.holder = Number(/"type":"tick.started".*"pid":(\d+)/.exec(line)?.[1] ?? seen.holder)
    }
    return seen
  }
}

async function timeOf(work) {
  const began = performance.now()
  await work
  return performance.now() - began
}

async function killSupervisor(shop, processes, random) {
  const exited = new Set(shop.data('worker.exited').map(({ lease }) => lease))
  const running = shop.data('lease.accepted').filter(({ lease }) => !exited.has(lease))
  const { supervisor } = running[random(running.length)] ?? {}
  if (!supervisor || (await processes.probe(supervisor)) !== 'alive') return false
  try {
    return process.kill(supervisor.pid, 'SIGKILL')
  } catch {
    return false
  }
}

/** Starts two ticks, a Mind writer and an appender. Each of `strikes` waits for its moment, and says if it killed. */
export function startVictims(shop, random, onAcknowledged) {
  const ticks = [0, 1].map(() => keepGoing(shop, [executable, 'tick', 'night']))
  const writer = keepGoing(shop, [executable, 'commit', 'night'])
  const appender = keepGoing(shop, [join(import.meta.dirname, 'appender.js'), shop.ledger()], onAcknowledged)
  const processes = openProcesses(shop.data('tick.started')[0].holder.host, shop.home)
  const look = follow(shop.ledger())
  // A round that is hard on supervisors seldom gets as far as a merge, so rounds differ.
  const respite = 3 + random(16)
  const commitTakes = timeOf(writer.closed)

  async function afterSteps(most) {
    const wanted = look().steps + 1 + random(most)
    await expect.poll(() => look().steps, { interval: 10 }).toBeGreaterThanOrEqual(wanted)
  }

  const strikes = {
    async ticks() {
      await afterSteps(16)
      await sleep(random(10))
      return ticks.find(({ child }) => child.pid === look().holder)?.kill()
    },
    async supervisors() {
      await afterSteps(respite)
      return killSupervisor(shop, processes, random)
    },
    /** It has just acknowledged one append, and is most likely in the next. */
    async appenders() {
      await afterSteps(8)
      await Promise.race([once(appender.child.stdout, 'data'), appender.closed])
      return appender.kill()
    },
    /** The first is left to finish, which shows how long a commit takes. Others die in the last two thirds of that. */
    async 'Mind writers'() {
      await sleep(((await commitTakes) * (33 + random(67))) / 100)
      return writer.kill()
    },
  }
  return { strikes, look, end: () => Promise.all([...ticks, writer, appender].map(({ end }) => end())) }
}
