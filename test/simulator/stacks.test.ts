// tests safeguards: stacks
import { expect, test } from 'vitest'
import { hour, limits } from '../../src/limits.js'
import { dataOf, plainScenario } from './plain.js'
import { simulate } from './simulate.js'

const judge = { tier: 'judge' }
const child = { isBlocked: true }
const workers = (sim) =>
  dataOf(sim, 'lease.granted').flatMap(({ role, task, repairs }) => (role === 'work' ? [repairs ?? task] : []))
const landings = (sim) => dataOf(sim, 'merge.landed').map(({ task, by }) => `${task} by ${by}`)
const lastHold = (sim, id) => dataOf(sim, 'merge.refused').findLast(({ task }) => task === id)

/** The shift stays open all night, and the person gives one command an hour. */
async function night(tasks, commands = [], brief = {}) {
  const scenario = plainScenario({ tasks, watcher: 'timer', brief: { stack: true, mergeCap: 3, ...brief } })
  const also = (sim, machine) => commands.map((command, index) => sim.start(machine, command, (index + 1) * hour))
  const sim = await simulate(scenario, { also })
  expect(sim.failure).toBeUndefined()
  return sim
}

test('nobody merges a child before its parent, and the watcher merges it after', async () => {
  const sim = await night(
    [judge, child, child],
    [
      ['merge', 'c'],
      ['merge', 'b'],
      ['merge', 'a'],
    ],
  )
  expect(dataOf(sim, 'merge.refused')).toContainEqual(expect.objectContaining({ task: 'c', code: 'parent-unmerged' }))
  expect(landings(sim)).toEqual(['a by person', 'b by watcher', 'c by watcher'])
})

test.each([['app'], ['lib']])('one command merges a diamond in %s while the watcher is at work', async (repo) => {
  const tasks = [undefined, 'a', 'a', 'b, c'].map((blockedBy) => ({ ...judge, repos: [repo], blockedBy }))
  const sim = await night(tasks, [['merge', 'd', '--stack']])
  expect(landings(sim)).toEqual([...'abcd'].map((id) => `${id} by person`))
})

test('the children of a parent that is sent back are checked again, and only a conflict gets a worker', async () => {
  const sim = await night([{ ...judge, sharesFile: true }, child, { ...child, sharesFile: true }], [['retry', 'a']])
  expect(workers(sim)).toEqual(['a', 'b', 'c', 'a', 'conflict'])
  const [{ head }] = dataOf(sim, 'branch.updated').filter(({ task }) => task === 'b')
  expect([sim.referee.witnessed.has(head), lastHold(sim, 'c').code]).toEqual([true, 'parent-unmerged'])
})

test('a dropped parent holds all that is on it', async () => {
  const sim = await night(
    [judge, child, child],
    [
      ['drop', 'a'],
      ['merge', 'c', '--stack'],
    ],
  )
  expect(lastHold(sim, 'c').reason).toBe(
    'it is stacked on b, which is stacked on a, which was dropped, so it is held with its work kept',
  )
  expect([landings(sim), workers(sim)]).toEqual([[], ['a', 'b', 'c']])
})

test.each([
  ['has a fault', [{ ...judge, verdicts: Array(9).fill('fail') }, child], {}],
  ['is in another repo', [judge, { ...child, repos: ['lib'] }], {}],
  ['is not to be stacked on', [judge, child], { stack: false }],
])('no task starts on a blocker that %s', async (_why, tasks, brief) => {
  expect(workers(await night(tasks, [], brief))).not.toContain('b')
})

test('a stack grows no deeper than its limit, and again once its lowest change has merged', async () => {
  const tasks = [judge, ...Array(limits.stackDepth + 1).fill({ ...judge, ...child })]
  const sim = await night(tasks, [['merge', 'a']])
  expect(workers(sim)).toHaveLength(limits.stackDepth + 1)
  expect(dataOf(sim, 'plan.made').at(-1).entries.at(-1).reason).toBe(
    'blocked by f; f tops a stack of 5, the most that one may have',
  )
})
