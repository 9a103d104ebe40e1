import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { supervise } from '../../src/commands/lease/supervise.js'
import { openPorts } from '../../src/commands/real-ports.js'
import { findContext } from '../../src/commands/shift/context.js'
import { run } from '../../src/commands/shift/run.js'
import { tick } from '../../src/commands/shift/tick.js'
import { Failure } from '../../src/failure.js'
import { hour, limits } from '../../src/limits.js'
import { scripts, workshop } from '../support/workshop.js'

const never = new AbortController().signal

/** A shift in this process, with its lease granted. Once `faults.error` is set, no ledger can be read or written. */
async function granted(worker, brief = {}) {
  const shop = workshop({ tasks: { a: { Repos: 'none' } }, brief })
  shop.setWorker(`GATES=${shop.environment().GATES}; ${worker}`)
  const faults = { error: undefined, skew: 0, warnings: [] }
  const real = openPorts(shop.home, (message) => faults.warnings.push(message))
  onTestFinished(() => real.close())
  const failing =
    (call) =>
    (...args) =>
      faults.error ? Promise.reject(faults.error) : call(...args)
  // Under another identity, so that whatever ends the supervisor does not end this test's process.
  const self = async () => ({ ...(await real.processes.self()), start: '1' })
  const ports = {
    ...real,
    clock: { now: () => Date.now() + faults.skew, sleep: real.clock.sleep },
    processes: { ...real.processes, supervise: async () => undefined, self },
    journal(name, ...rest) {
      const journal = real.journal(name, ...rest)
      return name === shop.ledger()
        ? {
            ...journal,
            state: failing(journal.state),
            copy: failing(journal.copy),
            transact: failing(journal.transact),
          }
        : journal
    },
  }
  const ref = { slot: 'night', mind: shop.mind, brief: `${shop.mind}/batches/night.md`, config: null }
  await tick(ports, ref)
  const [{ lease }] = shop.data('lease.granted')
  const supervised = async () => supervise(await findContext(ports, ref), lease, never)
  return { shop, ports, ref, faults, supervised, folder: real.home.session('night', 'leases', lease) }
}

test.for([
  ['expired', ({ faults }) => (faults.skew = 24 * hour)],
  ['runaway', ({ folder }) => writeFileSync(folder.files.outbox, '{"kind":"usage","tokens":2000}\n')],
])('without the ledger, a worker is still ended as %s', async ([ending, cause]) => {
  const night = await granted(`echo up; ${scripts.wait}`, { 'token-budget': 1000 })
  const supervised = night.supervised()
  await expect.poll(() => night.folder.tail(10)).toBe('up')
  night.faults.error = new Failure('disk-full', 'The disk is full.')

  cause(night)

  await expect(supervised).rejects.toThrow('The disk is full.')
  expect(await night.folder.leftExit()).toMatchObject({ ending })
})

test('a worker that cannot be seen to end is not waited for, and its exit says so', async () => {
  const { shop, ports, faults, supervised } = await granted(scripts.wait)
  const { startGated } = ports.processes
  ports.processes.startGated = async (launch) => ({ ...(await startGated(launch)), end: async () => 'unknown' })
  const ended = supervised()
  await shop.until('worker.spawned')

  faults.skew = 24 * hour
  await ended

  expect(shop.data('worker.exited')).toMatchObject([{ code: null, ending: 'expired', survivors: 'unknown' }])
})

test('`run` retries an error that it does not know, ever more slowly, until review-at', async () => {
  const { ports, ref, faults } = await granted(scripts.done)
  const pauses = []
  ports.clock.sleep = async (ms) => {
    pauses.push(ms)
    faults.skew += ms
  }
  faults.error = new Error('Something new.')

  await expect(run(ports, ref, { signal: never })).rejects.toThrow('Something new.')

  expect(faults.skew).toBeGreaterThan(0.9 * hour)
  expect([pauses.slice(0, 3), Math.max(...pauses)]).toEqual([[200, 400, 800], 30_000])
  expect(faults.warnings).toEqual(['Something new. Trying again, until review-at.'])
})

test.for([
  ['a damaged ledger', ({ faults }) => (faults.error = new Failure('ledger-damaged', 'No.'))],
  ['an error under a STOP', ({ ports }) => ports.home.placeStop('night')],
])('`run` does not wait out %s', async ([, cause]) => {
  const night = await granted(scripts.done)
  night.faults.error = new Error('No.')
  await cause(night)
  await expect(run(night.ports, night.ref, { signal: never })).rejects.toThrow('No.')
  expect(night.faults.warnings).toEqual([])
})

test('of 200 MB of output the start and the end stay, and the use and the result are read', async () => {
  const shop = workshop({ tasks: { a: { Repos: 'none' } } })
  shop.setConfig({ agents: { worker: { kind: 'claude', command: [join(shop.root, 'worker.sh')] } } })
  const said = (id) =>
    JSON.stringify({ type: 'assistant', message: { id, content: [], usage: { input_tokens: 100, output_tokens: 0 } } })
  const flood = `yes ${'x'.repeat(999)} | head -n 100000`
  shop.setWorker(`echo '${said('first')}'; ${flood}; echo '${said('middle')}'; ${flood}
    echo '${said('last')}'; echo '{"type":"result","subtype":"success","result":"All done."}'; ${scripts.done}`)

  await shop.cli('run', 'night')

  const [{ lease, output }] = shop.data('worker.exited')
  const file = join(shop.home, 'night/leases', lease, 'stdout.log')
  expect([output, shop.data('worker.metered').at(-1).tokens]).toEqual(['All done.', 300])
  expect(statSync(file).size).toBeLessThanOrEqual(limits.outputBytes)
  expect(readFileSync(file, 'utf8').match(/"id":"\w+"|left out/g)).toEqual(['"id":"first"', 'left out', '"id":"last"'])
})
