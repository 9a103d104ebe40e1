// tests safeguards: merge queue
// Nothing that the watcher asked of a merge queue outlives a STOP, the close or the head that it was asked for.
import { expect, test } from 'vitest'
import { dataOf, plainScenario } from './plain.js'
import { simulate } from './simulate.js'

const onceQueued = (kind, fields = {}) => ({ kind, point: 'log.append merge.queued', later: 3, ...fields })
const merges = (sim) =>
  sim.ledger.lines.map(({ event }) => event.type).filter((type) => /^merge\.(?!refused)/.test(type))

async function night(...faults) {
  const sim = await simulate(
    plainScenario({ tasks: [{ repos: ['lib'] }], mergeQueue: true, queueTakes: 20_000, faults }),
  )
  expect(sim.failure).toBeUndefined()
  return sim
}

test.each([
  ['stop', 'the shift was stopped'],
  ['STOP file', 'the shift was stopped'],
  ['push to a branch', 'its branch moved'],
])('after "%s" a queued merge is withdrawn, and later asked for afresh', async (kind, reason) => {
  const sim = await night(onceQueued(kind, { size: 2 }))
  expect(dataOf(sim, 'merge.withdrawn')).toMatchObject([{ reason }])
  expect(merges(sim).join(' ').replaceAll('merge.', '')).toBe('reserved queued withdrawn reserved queued landed')
})

test('the close withdraws a queued merge, and waits out a forge that is away to do so', async () => {
  const sim = await night(onceQueued('close'), { kind: 'failed call', point: 'forge.withdraw' })
  expect(dataOf(sim, 'withdrawal.failed')).toHaveLength(1)
  expect(dataOf(sim, 'merge.withdrawn')).toMatchObject([{ reason: 'the shift ended' }])
  expect(sim.repos.get('lib').base).toEqual([])
})

test('a pull request that the queue ejects is repaired, and frees the repo', async () => {
  const sim = await night(onceQueued('queue ejects'))
  expect(dataOf(sim, 'lease.granted').filter(({ cause }) => cause === 'repair')).toHaveLength(1)
  expect(merges(sim).join(' ').replaceAll('merge.', '')).toBe('reserved queued failed reserved queued landed')
})

test('a merge is not asked for while a review is outstanding', async () => {
  const sim = await night({ kind: 'review required', point: 'forge.look', size: 3 })
  expect(dataOf(sim, 'merge.refused')).toContainEqual(
    expect.objectContaining({ reason: 'the forge waits for a required review', waiting: true }),
  )
  expect(merges(sim)).toEqual(['merge.reserved', 'merge.queued', 'merge.landed'])
})

test.each(['stop', 'STOP file'])('"%s" withdraws a queued merge even when the ledger takes no event', async (kind) => {
  const sim = await night(onceQueued('outage', { size: 8 }), onceQueued(kind, { size: 2 }))
  const [queued, landed] = ['merge.queued', 'merge.landed'].map((type) => dataOf(sim, type))
  expect([queued.length, landed.length]).toEqual([2, 1])
})

test('a configuration that does not read keeps no merge in the queue', async () => {
  const sim = await night(onceQueued('configuration half-saved', { size: 3 }), onceQueued('close'))
  expect([dataOf(sim, 'withdrawal.failed'), dataOf(sim, 'merge.withdrawn').length]).toEqual([[], 1])
  expect(sim.repos.get('lib').base).toEqual([])
})
