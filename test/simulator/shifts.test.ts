import { execa } from 'execa'
import { expect, test } from 'vitest'
import { faults } from './faults.js'
import { dataOf, plainScenario } from './plain.js'
import { scenarioOf } from './scenario.js'
import { shrink } from './shrink.js'
import { simulate } from './simulate.js'
import { behaviours } from './workers.js'

test('seeded shifts keep every invariant under faults, and close', { timeout: 600_000 }, async () => {
  const command = ['--max-semi-space-size=64', `${import.meta.dirname}/launch.js`, '250']
  const { all, exitCode } = await execa(process.execPath, command, {
    all: true,
    reject: false,
  })
  expect(all.match(/^(Seed \d|Replay).*/gm) ?? []).toEqual([])
  expect(exitCode, all).toBe(0)
  const wanted = [
    // These need a change in just the right state, which takes more seeds.
    ...Object.keys(faults).flatMap((kind) => (/branch|by hand|ejects/.test(kind) ? [] : `fault: ${kind}`)),
    ...Object.keys(behaviours).map((behaviour) => `worker: ${behaviour}`),
    ...['merged', 'abandoned', 'parked'].map((state) => `task: ${state}`),
    ...['max-workers', 'max-sessions', 'token-budget', 'cost-budget'].map((cap) => `refusal: ${cap}`),
    ...['resumed', 'could not resume'].map((how) => `worker: ${how}`),
    'hold: merge-cap',
    ...['write torn', 'unsynced lines lost'].map((outcome) => `outcome: ${outcome}`),
    ...['log.append', 'log.sync'].map((point) => `failed call: ${point}`),
    'lost reply: log.append',
    'event: ledger.repaired',
  ]
  expect(wanted.filter((key) => !all.includes(`  ${key}\n`))).toEqual([])
})

test('a seed gives the same ledger every time', async () => {
  const headOf = async (seed) => (await simulate(scenarioOf(seed))).ledger.lines.at(-1).cursor
  expect(await headOf(7)).toEqual(await headOf(7))
  expect(await headOf(7)).not.toEqual(await headOf(8))
})

test("a seed's scenario shrinks to what matters", async () => {
  const seed = [1, 2, 3, 4, 5, 6].find((it) => scenarioOf(it).faults.length > 3)
  const { faults: many } = scenarioOf(seed)
  const { kind } = many.at(-1)
  const smallest = await shrink(seed, (scenario) => scenario.faults.some((fault) => fault.kind === kind))
  expect(many.length).toBeGreaterThan(3)
  expect(smallest).toMatchObject({ faults: [{ kind }], tasks: [{ attempts: [] }] })
})

test('with no fault, conflicting and dependent tasks all merge', async () => {
  const tasks = [{ sharesFile: true }, { sharesFile: true }, { repos: ['lib'], isBlocked: true }]
  const sim = await simulate(plainScenario({ tasks, brief: { mergeCap: 3 }, heart: true }))
  expect(sim.failure).toBeUndefined()
  expect(dataOf(sim, 'lease.granted').filter(({ cause }) => cause === 'repair')).toHaveLength(1)
  expect(dataOf(sim, 'merge.landed').map(({ by }) => by)).toEqual(['watcher', 'watcher', 'watcher'])
})
