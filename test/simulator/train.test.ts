import { expect, test } from 'vitest'
import { limits, minute } from '../../src/limits.js'
import { dataOf, plainScenario } from './plain.js'
import { simulate } from './simulate.js'

/** `slow` says how long each call of a kind takes. */
async function night(tasks, { slow = {}, ...rest } = {}) {
  const brief = { maxWorkers: 4, mergeCap: tasks.length, maxSessions: 2 * tasks.length }
  function also({ kernel }) {
    const { call } = kernel
    kernel.call = async (proc, point, ...args) => {
      if (point in slow) await proc.sleep(slow[point])
      return call(proc, point, ...args)
    }
  }
  const sim = await simulate(plainScenario({ tasks, brief, watchesState: false, ...rest }), { also })
  expect(sim.failure).toBeUndefined()
  expect(dataOf(sim, 'merge.landed')).toHaveLength(tasks.length)
  return sim
}

const plain = (count) => Array(count).fill({})
const runsOf = (sim, role) => dataOf(sim, 'lease.granted').filter((it) => it.role === role && !it.gathers)

test('each change is checked and witnessed once, and no branch is updated', async () => {
  const sim = await night(plain(8))
  expect([runsOf(sim, 'check').length, runsOf(sim, 'witness').length]).toEqual([8, 8])
  expect(dataOf(sim, 'candidate.built').filter(({ after }) => after).length).toBeGreaterThan(4)
  expect(dataOf(sim, 'branch.updated')).toEqual([])
})

test('a change that fails costs one repair, and those behind it none', async () => {
  const sim = await night([{ verdicts: ['pass', 'fail', 'fail'] }, ...plain(3)])
  expect(runsOf(sim, 'work').flatMap(({ task, repairs }) => (repairs ? task : []))).toEqual(['a'])
})

test('a watcher that is slower than its workers records no more for each of 24 tasks than of 6', async () => {
  const slow = { 'worktrees.seal': 1000, 'mind.push': 1000, 'forge.look': 300 }
  const each = async (count) => (await night(plain(count), { slow })).ledger.lines.length / count
  expect((await each(24)) / (await each(6))).toBeLessThan(1.2)
})

test('a long line does not lengthen a tick', async () => {
  const sim = await night(plain(12), { slow: { 'worktrees.seal': 0.4 * limits.tickMs } })
  const ticks = sim.ledger.lines.flatMap(({ event }) => (event.type.startsWith('tick.') ? Date.parse(event.at) : []))
  const lengths = ticks.flatMap((at, index) => (index % 2 === 1 ? at - ticks[index - 1] : []))
  expect(Math.max(...lengths)).toBeLessThan(2 * limits.tickMs)
})

test('a Heart and a forge that each outlast a tick still let a change merge', async () => {
  await night(plain(2), { heart: true, slow: { heart: minute, 'forge.look': 2 * limits.tickMs } })
})
