// No faults here: fast-check alone chooses which process's next call happens, and shrinks an order that fails.
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { dataOf, plainScenario } from './plain.js'
import { scenarioOf } from './scenario.js'
import { simulate } from './simulate.js'

/** Starts these commands together, whenever the ledger gains an event of one of these types. */
const crowd = (types, commandsFor) => (sim, machine) => {
  const { onEvent } = sim
  let crowds = 0
  sim.onEvent = (proc, event) => {
    onEvent(proc, event)
    if (types.includes(event.type) && crowds++ < 6)
      for (const command of commandsFor(event.data.task)) sim.start(machine, command)
  }
}

async function holds(scenarios, also, check = () => undefined) {
  const property = fc.asyncProperty(scenarios, fc.scheduler(), async (scenario, scheduler) => {
    const sim = await simulate(plainScenario(scenario), { scheduler, also })
    expect(sim.failure).toBeUndefined()
    check(sim)
  })
  await fc.assert(property, { seed: 1, numRuns: 8 })
}

const anyShift = fc
  .noShrink(fc.nat())
  .map(scenarioOf)
  .map(({ brief, tasks, heart, dice }) => ({ brief, tasks: tasks.slice(0, 3), heart, dice }))
const ticks = [['tick'], ['tick'], ['tick']]

test('concurrent ticks and reports keep the invariants', async () => {
  await holds(
    anyShift,
    crowd(['shift.claimed', 'worker.reported', 'worker.exited'], () => ticks),
  )
})

test('stops, resumes and ticks in any order keep the invariants', async () => {
  const commands = [['stop'], ['tick'], ['resume'], ['stop', '--kill'], ['resume']]
  await holds(
    anyShift,
    crowd(['lease.granted', 'work.sealed'], () => commands),
  )
})

test('concurrent close-outs fill the merge cap, and never pass it', async () => {
  const repos = fc.constantFrom({ repos: ['app'] }, { repos: ['lib'] })
  const ready = fc.record({ brief: fc.constant({ maxWorkers: 3, mergeCap: 2 }), tasks: fc.tuple(repos, repos, repos) })
  const closeOuts = crowd(['branch.pushed', 'merge.reserved'], () => [...ticks, ['refresh'], ['commit']])
  await holds(ready, closeOuts, (sim) => {
    expect(dataOf(sim, 'merge.landed').map(({ by }) => by)).toEqual(['watcher', 'watcher'])
  })
})

test("a person's merge that races the watcher's lands once", async () => {
  const ready = fc.record({ mergeQueue: fc.boolean(), tasks: fc.constantFrom([{}], [{ repos: ['lib'] }]) })
  const race = crowd(['change.seen'], (task) => [['merge', task], ['tick']])
  await holds(ready, race, (sim) => expect(dataOf(sim, 'merge.landed')).toHaveLength(1))
})

test('concurrent closes end the shift once, and post one digest', async () => {
  const closes = crowd(['worker.spawned'], () => [['close'], ['close'], ['tick'], ['commit']])
  await holds(
    anyShift.map(({ tasks }) => ({ tasks })),
    closes,
    (sim) => {
      expect([dataOf(sim, 'shift.closed').length, sim.comments.length]).toEqual([1, 1])
    },
  )
})
