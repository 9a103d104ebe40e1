// Each fault that the simulator has found in the product, as the rule that now prevents it or its smallest scenario.
import { expect, test } from 'vitest'
import { admit } from '../../src/rules/lease/admit.js'
import { isStopped } from '../../src/rules/shift/stop.js'
import { agent, entryOf, event, given, host, opened, start, taskOf } from '../support/story.js'
import { dataOf, plainScenario } from './plain.js'
import { simulate } from './simulate.js'

test('a stop that came during the close does not hold up the hand-over for ever', () => {
  const stopped = [...opened(), event('shift.stopped', { host, by: 'command', kill: false })]
  expect(isStopped(given(stopped))).toBe(true)
  expect(isStopped(given(stopped, [event('shift.closed', { reason: 'done' })]))).toBe(false)
})

test("a tick that meets another host's close does not record that over what had held a task", () => {
  const plan = [{ ...entryOf('a'), task: taskOf('a'), repos: ['app'] }]
  const admission = { host, tick: 't', lease: 'l', plan, earlier: new Map(), agents: { work: agent }, tried: new Set() }
  expect(admit(given(opened()), admission, start)).not.toEqual([])
  expect(admit(given(opened(), [event('shift.closing', { reason: 'done' })]), admission, start)).toEqual([])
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

test('a merge that a queue took just before a crash keeps its place under the cap', async () => {
  const faults = [{ kind: 'torn write and crash', point: 'log.append merge.queued' }]
  const tasks = [{ repos: ['lib'] }, { repos: ['lib'] }]
  const sim = await survives({ tasks, faults, mergeQueue: true, queueTakes: 20_000 })
  expect(dataOf(sim, 'ledger.repaired')).toHaveLength(1)
  expect(dataOf(sim, 'merge.reserved')).toHaveLength(1)
  expect(dataOf(sim, 'merge.landed')).toMatchObject([{ by: 'watcher' }])
})

test("a merge that threw in one `run` is settled by another's tick, though the first lives on", async () => {
  const faults = [
    { kind: 'concurrent tick', point: '', nth: 422 },
    { kind: 'retry', point: '' },
    { kind: 'failed call', point: 'forge.merge' },
    { kind: 'pause', point: 'forge.look', later: 8, size: 5 },
    { kind: 'concurrent run', point: '', nth: 541 },
  ]
  const sim = await survives({ faults, brief: { issue: false, packets: 0 }, dice: -810721638 })
  expect(dataOf(sim, 'merge.landed')).toMatchObject([{ by: 'watcher' }])
})

test('a new head that is seen just before `run` closes the shift is still checked', async () => {
  const faults = [
    { kind: 'push to a branch', point: 'log.append shift.closing', lingers: true },
    { kind: 'refresh', point: 'log.append shift.closing' },
  ]
  const sim = await survives({ faults, brief: { mergeCap: 0 } })
  expect(dataOf(sim, 'lease.granted').filter(({ role, gathers }) => role === 'check' && !gathers)).toHaveLength(2)
})

test('a task is not sent back while a queue may hold its merge', async () => {
  const faults = [
    { kind: 'lost reply', point: 'forge.merge' },
    { kind: 'retry', point: 'log.append merge.failed', later: 3, lingers: true },
  ]
  const sim = await survives({ tasks: [{ repos: ['lib'] }], faults, mergeQueue: true, queueTakes: 20_000 })
  expect(dataOf(sim, 'task.retried')).toEqual([])
  expect(dataOf(sim, 'merge.landed')).toMatchObject([{ by: 'watcher' }])
})

test("hunks do not start between another task's leases, to hold up each and use up their tries", async () => {
  const sim = await survives({ tasks: [{}, { isBlocked: true }], brief: { maxWorkers: 1, mergeCap: 2 } })
  expect(dataOf(sim, 'lease.refused').filter(({ task }) => task === 'b')).toEqual([])
  expect(dataOf(sim, 'evidence.found').filter(({ kind }) => kind === 'hunks')).toHaveLength(2)
})

test('hunks do not make a spent cap look as if it could free up, which held the changes in line behind', async () => {
  const tasks = [{ tier: 'judge', hunks: ['hang'] }, { witness: 'agent' }, {}]
  const sim = await survives({ tasks, brief: { maxSessions: 3, maxWorkers: 3 } })
  const seqOf = (isWanted) => sim.ledger.lines.findIndex(({ event }) => isWanted(event))
  const hunks = dataOf(sim, 'lease.granted').find(({ gathers }) => gathers === 'hunks')
  const landed = seqOf(({ type }) => type === 'merge.landed')
  expect(landed).toBeGreaterThan(0)
  expect(landed).toBeLessThan(seqOf(({ type, data }) => type === 'lease.reaped' && data.lease === hunks.lease))
})

test('hunks do not give way to a lease that a spent cap would refuse', async () => {
  const sim = await survives({ reviewer: true, brief: { maxSessions: 1 } })
  expect(dataOf(sim, 'lease.granted').filter(({ gathers }) => gathers === 'hunks')).toHaveLength(1)
})

test.each([
  ['waits for its blocker', false, ['a']],
  ['starts on its blocker, in a stack', true, ['a', 'b on a']],
])('a task that was dropped before it ran, and is brought back, %s', async (_what, stack, started) => {
  const faults = [
    { kind: 'drop', point: 'log.append worker.spawned', size: 1, lingers: true },
    { kind: 'retry', point: 'log.append worker.exited', size: 1, lingers: true },
  ]
  const sim = await survives({
    tasks: [{ tier: 'judge' }, { isBlocked: true }],
    brief: { stack, maxWorkers: 1 },
    faults,
  })
  const work = dataOf(sim, 'lease.granted').filter(({ role }) => role === 'work')
  expect(dataOf(sim, 'task.retried')).toHaveLength(1)
  expect(work.map(({ task, parents }) => (parents ? `${task} on ${parents[0].task}` : task))).toEqual(started)
})

test('after a long outage of the store, the first host back does not give up the others', async () => {
  const faults = [{ kind: 'long outage', point: 'log.append branch.pushed', size: 7 }]
  const sim = await survives({
    hosts: 2,
    tasks: [{}, {}],
    brief: { maxWorkers: 2, mergeCap: 2 },
    faults,
    watchesState: false,
  })
  expect([dataOf(sim, 'host.lost'), dataOf(sim, 'merge.landed').length]).toEqual([[], 2])
})

test('an alert about a lost login names its host, where there are several', async () => {
  const loggedOut = { attempts: ['is logged out'] }
  const sim = await survives({ tasks: [loggedOut, {}, loggedOut], hosts: 3 })
  const hosts = dataOf(sim, 'push.reserved').map(({ text }) => /^No session can start on (\w+):/.exec(text)[1])
  expect(hosts).toEqual(dataOf(sim, 'agent.paused').map(({ host }) => host))
  expect(hosts).not.toEqual([])
})

test('a host that was given up while it slept does not make the merge that it had announced', async () => {
  const faults = [{ kind: 'host sleeps', point: 'log.append merge.reserved', later: 4, size: 3 }]
  const sim = await survives({ tasks: [{ repos: ['lib'] }], hosts: 2, faults, watchesState: false })
  expect(dataOf(sim, 'merge.failed')).toMatchObject([{ assumed: true }])
  expect(sim.repos.get('lib').base).toEqual([])
})

test('a child that falls behind while the brief is half-saved only waits, so no other host may close the shift', async () => {
  const faults = [{ kind: 'brief half-saved', point: 'worktrees.seal', nth: 1, size: 2 }]
  const scenario = plainScenario({ tasks: [{ tier: 'judge' }, { isBlocked: true }], brief: { stack: true }, faults })
  const sim = await simulate(scenario, { also: (it, machine) => it.start(machine, ['merge', 'a'], 30_000) })
  expect(sim.failure).toBeUndefined()
  expect(dataOf(sim, 'merge.refused').filter(({ code }) => code === 'behind')).toMatchObject([{ waiting: true }])
  expect(dataOf(sim, 'merge.landed').map(({ task }) => task)).toEqual(['a', 'b'])
})
