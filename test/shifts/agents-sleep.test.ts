import { expect, onTestFinished, test, vi } from 'vitest'
import { supervise } from '../../src/commands/lease/supervise.js'
import { openPorts } from '../../src/commands/real-ports.js'
import { findContext } from '../../src/commands/shift/context.js'
import { tick } from '../../src/commands/shift/tick.js'
import { inMinutes, scripts, workshop } from '../support/workshop.js'

/** Runs the task `a` under a supervisor in this process, whose clock jumps eight hours once the worker is up. */
async function sleepThrough(reviewMinutes) {
  const shop = workshop({ brief: { 'review-at': inMinutes(reviewMinutes) } })
  shop.setWorker(`GATES=${shop.environment().GATES}; ${scripts.wait}; ${scripts.change}`)
  const real = openPorts(shop.home, () => undefined)
  onTestFinished(() => real.close())
  let [slept, looks] = [0, 0]
  const clock = {
    now: () => Date.now() + slept,
    async sleep(ms, signal) {
      if (++looks === 3) slept = 8 * 3_600_000
      await real.clock.sleep(ms, signal)
    },
  }
  const launch = vi.fn(async () => undefined)
  const ports = { ...real, processes: { ...real.processes, supervise: launch } }
  const ref = { slot: 'night', mind: shop.mind, brief: `${shop.mind}/batches/night.md`, config: null }
  await tick(ports, ref)
  expect(launch).toHaveBeenCalledOnce()
  // Under another identity, so that whatever ends the supervisor does not end this test's process.
  const self = async () => ({ ...(await real.processes.self()), start: 'another' })
  const handle = await findContext({ ...ports, clock, processes: { ...ports.processes, self } }, ref)
  const supervised = supervise(handle, shop.data('lease.granted')[0].lease, new AbortController().signal)
  await shop.until('host.slept')
  return { shop, supervised }
}

test('eight hours of sleep are charged as neither a stall nor a timeout, and show in the digest', async () => {
  const { shop, supervised } = await sleepThrough(12 * 60)
  shop.open('a')
  await supervised

  expect(await shop.json('run')).toMatchObject({ tasks: [{ state: 'done' }], counters: { workersCrashed: 0 } })
  expect((await shop.cli('digest')).stdout).toContain('slept for 8h')
})

test('review-at holds through a sleep: the worker is ended, and no crash is charged', async () => {
  const { shop, supervised } = await sleepThrough(60)
  await supervised
  await shop.cli('close')

  expect(shop.data('lease.reaped')).toMatchObject([{ outcome: 'interrupted', reason: 'it was ended with the shift' }])
})
