import { execa } from 'execa'
import { expect, test } from 'vitest'
import { faults } from './faults.js'
import { dataOf, plainScenario } from './plain.js'
import { scenarioOf } from './scenario.js'
import { shrink } from './shrink.js'
import { simulate } from './simulate.js'
import { behaviours } from './workers.js'

test('seeded shifts keep every invariant under faults, and close', { timeout: 600_000 }, async () => {
  const command = ['--max-semi-space-size=64', `${import.meta.dirname}/launch.js`, '120']
  const { all, exitCode } = await execa(process.execPath, command, {
    all: true,
    reject: false,
  })
  expect(all.match(/^(Seed \d|Replay).*/gm) ?? []).toEqual([])
  expect(exitCode, all).toBe(0)
  const missingOf = (keys) => keys.filter((key) => !all.includes(`  ${key}\n`))
  const common = [
    ...['merged', 'abandoned', 'parked'].map((state) => `task: ${state}`),
    ...['max-workers', 'max-sessions', 'token-budget', 'cost-budget'].map((cap) => `refusal: ${cap}`),
    ...['ledger.repaired', 'candidate.discarded', 'host.lost', 'reply.posted'].map((type) => `event: ${type}`),
    ...['worker: resumed', 'hold: merge-cap', 'morning: merge', 'outcome: write torn', 'lost reply: log.append'],
  ]
  expect(missingOf(common)).toEqual([])
  // Which of the rarer ones these seeds reach changes with every change to the code.
  const rare = [
    ...Object.keys(faults).map((kind) => `fault: ${kind}`),
    ...Object.keys(behaviours).map((behaviour) => `worker: ${behaviour}`),
  ]
  expect(missingOf(rare).length, `${missingOf(rare)}`).toBeLessThan(rare.length / 8)
})

test('a seed gives the same ledger every time', async () => {
  const headOf = async (seed) => (await simulate(scenarioOf(seed))).ledger.lines.at(-1).cursor
  expect(await headOf(7)).toEqual(await headOf(7))
  expect(await headOf(7)).not.toEqual(await headOf(8))
})

test("a seed's scenario shrinks to what matters", async () => {
  const seed = [1, 2, 3, 4, 5, 6].find((it) => scenarioOf(it).faults.length > 3)
  const { kind } = scenarioOf(seed).faults.at(-1)
  const smallest = await shrink(scenarioOf(seed), ({ faults }) => faults.some((fault) => fault.kind === kind))
  expect(smallest).toEqual({ faults: [{ kind }] })
})

test('with no fault, conflicting and dependent tasks all merge', async () => {
  const tasks = [{ sharesFile: true }, { sharesFile: true }, { repos: ['lib'], isBlocked: true }]
  const sim = await simulate(plainScenario({ tasks, brief: { mergeCap: 3 }, heart: true }))
  expect(sim.failure).toBeUndefined()
  expect(dataOf(sim, 'lease.granted').filter(({ cause }) => cause === 'repair')).toHaveLength(1)
  expect(dataOf(sim, 'merge.landed').map(({ by }) => by)).toEqual(['watcher', 'watcher', 'watcher'])
})
