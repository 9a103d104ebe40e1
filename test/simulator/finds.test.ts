// Each fault that the simulator has found in the product, as the rule that now prevents it or its smallest scenario.
import { expect, test } from 'vitest'
import { isStopped } from '../../src/rules/stop.js'
import { event, given, host, opened } from '../support/story.js'
import { dataOf, plainScenario } from './plain.js'
import { simulate } from './simulate.js'

test('a stop that came during the close does not hold up the hand-over for ever', () => {
  const stopped = [...opened(), event('shift.stopped', { host, by: 'command', kill: false })]
  expect(isStopped(given(stopped))).toBe(true)
  expect(isStopped(given(stopped, [event('shift.closed', { reason: 'done' })]))).toBe(false)
})

async function survives(scenario) {
  const sim = await simulate(plainScenario(scenario))
  expect(sim.failure).toBeUndefined()
  return sim
}

test("a person's merge just before `run` closes the shift still frees its dependant", async () => {
  const faults = [{ kind: 'merge', point: 'log.append shift.closing', lingers: true }]
  const sim = await survives({ tasks: [{ tier: 'judge' }, { isBlocked: true }], faults })
  expect(dataOf(sim, 'merge.landed').map(({ task }) => task)).toEqual(['a', 'b'])
})

test("a person's merge of a branch that has moved is refused, and not taken for a lost race on the ledger", async () => {
  const faults = ['push to a branch', 'merge'].map((kind) => ({ kind, point: 'log.append shift.closing' }))
  const sim = await survives({ tasks: [{ tier: 'judge' }], faults })
  expect(dataOf(sim, 'change.seen').at(-1).head).not.toBe(dataOf(sim, 'branch.pushed')[0].head)
  expect(dataOf(sim, 'merge.requested')).toEqual([])
})

test('a shift is not released while a paused poster has yet to record its digest', async () => {
  const faults = [
    { kind: 'failed call', point: 'tracker.comment', later: 2 },
    { kind: 'pause past the claim, and a rival tick', point: 'tracker.comment' },
  ]
  const sim = await survives({ faults, dice: -1585601028 })
  expect([sim.comments.length, dataOf(sim, 'digest.posted').length]).toEqual([1, 1])
})

test("a person's merge is not taken for the worker's because a clock was set back", async () => {
  const faults = [
    { kind: 'clock jump back', point: 'forge.publish' },
    { kind: 'merge by hand', point: 'forge.look' },
  ]
  expect(dataOf(await survives({ faults }), 'merge.landed')).toMatchObject([{ by: 'person' }])
})
