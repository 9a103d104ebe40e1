import { expect, test } from 'vitest'
import { shiftProjection } from '../../src/projections/shift/fold.js'
import { plainScenario } from './plain.js'
import { homePath } from './ports/home.js'
import { portsOf } from './ports/index.js'
import { simulate } from './simulate.js'

/** Takes something from the state before a shift has run, and uses it when the shift has moved on. */
async function failureOf(take, use) {
  async function command({ clock, journal: open }) {
    const journal = open(`${homePath}/night/leases/ledger.jsonl`, shiftProjection)
    const held = await take(journal)
    while ((await journal.state()).tasks.size === 0) await clock.sleep(1000)
    use(held)
  }
  const also = (sim, machine) => machine.spawn('holder', (proc) => command(portsOf(sim, proc)), 0)
  return (await simulate(plainScenario(), { also })).failure?.rule
}

test.each([
  ['a field', (shift) => shift.openedAt],
  ['an entry', (shift) => shift.tasks.get('a')],
  ['all entries', (shift) => [...shift.tasks.values()]],
])('a command fails the shift by reading %s that changed while it held the state', async (_what, use) => {
  expect(await failureOf((journal) => journal.state(), use)).toBe('held-state')
})

test('a copy may be held, and stays as it was', async () => {
  const sizes = []
  const take = (journal) => journal.copy(({ tasks }) => tasks)
  expect(await failureOf(take, (tasks) => sizes.push(tasks.size))).toBeUndefined()
  expect(sizes).toEqual([0])
})
