import { expect, test } from 'vitest'
import { dataOf, plainScenario } from './plain.js'
import { simulate } from './simulate.js'

const ports = ['log', 'forge', 'mind', 'worktrees']

test.each([
  ['forge', 'forge.publish'],
  ['forge', 'forge.merge'],
  ['mind', 'mind.push'],
  ['mind', 'log.append shift.closed'],
  ['worktrees', 'log.append lease.granted'],
])('with the %s away for 40 seconds from %s, every task still merges and is committed', async (port, point) => {
  // The one size that picks both this port and the longest outage.
  const size = [2, 5, 8, 11].find((it) => it % ports.length === ports.indexOf(port))
  const faults = [{ kind: 'outage', point, size }]
  const sim = await simulate(plainScenario({ tasks: [{}, {}], brief: { mergeCap: 2 }, faults }))
  const types = sim.ledger.lines.map(({ event }) => event.type)

  expect(sim.failure).toBeUndefined()
  expect(sim.ledger.lines.some(({ line }) => line.includes('simulated fault'))).toBe(true)
  expect(dataOf(sim, 'merge.landed')).toMatchObject([{ by: 'watcher' }, { by: 'watcher' }])
  // By `run` itself, and not by the morning's refresh.
  const closedAt = Date.parse(sim.ledger.lines[types.indexOf('shift.closed')].event.at)
  expect(Date.parse(sim.ledger.lines[types.lastIndexOf('mind.committed')].event.at) - closedAt).toBeLessThan(120_000)
})

test('a digest that could not be posted is posted once the tracker is back', async () => {
  const sim = await simulate(plainScenario({ faults: [{ kind: 'failed call', point: 'tracker.comment' }] }))
  expect([sim.failure, dataOf(sim, 'digest.failed').length, sim.comments.length]).toEqual([undefined, 1, 1])
})

const awayFor = (port, ms) => ({ also: (sim) => sim.outages.set(port, ms + sim.kernel.time) })

test('a Heart that is away for 45 seconds is asked a few times, and the task merges', async () => {
  const sim = await simulate(plainScenario({ heart: true }), awayFor('heart', 45_000))
  const verdicts = dataOf(sim, 'heart.read').map(({ verdict }) => verdict)
  expect([sim.failure, verdicts]).toEqual([undefined, ['UNREADABLE', 'UNREADABLE', 'UNREADABLE', 'GREEN']])
  expect(dataOf(sim, 'merge.landed')).toHaveLength(1)
})

test('a blocker that the forge cannot be asked about is waited for, and the plan says so', async () => {
  const sim = await simulate(plainScenario({ tasks: [{ blockedBy: 'app#12' }] }), awayFor('tracker', 45_000))
  expect(sim.failure).toBeUndefined()
  expect(dataOf(sim, 'plan.made')[0].entries[0].reason).toMatch(/app#12; the forge could not be asked: /)
  expect(dataOf(sim, 'blocker.seen').map(({ closed }) => closed)).toEqual([false, false, false, true])
  expect(dataOf(sim, 'merge.landed')).toHaveLength(1)
})

test('with no configuration for 11 minutes, `run` ticks about once a minute', async () => {
  const faults = [{ kind: 'configuration half-saved', point: 'log.append worker.spawned', size: 3 }]
  const sim = await simulate(plainScenario({ faults }))
  expect([sim.failure, dataOf(sim, 'brief.suspended').length, dataOf(sim, 'merge.landed').length]).toEqual([
    undefined,
    1,
    1,
  ])
  expect(dataOf(sim, 'tick.ended').length).toBeLessThan(30)
})

test('`run` waits out a ledger that is away until the amended review-at, not the first', async () => {
  const faults = [
    { kind: 'review-at moved', point: 'log.append tick.ended' },
    { kind: 'outage', point: 'log.append brief.amended', later: 1, size: 8 },
  ]
  const failures = []
  const log = (line) => / run\[\d+\] failed: /.test(line) && failures.push(line)
  const sim = await simulate(plainScenario({ brief: { window: 'short' }, faults }), { log })
  expect([sim.failure, dataOf(sim, 'brief.amended').length, failures]).toEqual([undefined, 1, []])
})
