import { expect, test } from 'vitest'
import { dataOf, plainScenario } from './plain.js'
import { simulate } from './simulate.js'

async function played(scenario) {
  const sim = await simulate(plainScenario(scenario))
  expect(sim.failure).toBeUndefined()
  return sim
}

const outcomeOf = (sim) =>
  dataOf(sim, 'merge.landed').length > 0 ? 'merged' : dataOf(sim, 'merge.refused').at(-1).code
const repairsOf = (sim) => dataOf(sim, 'lease.granted').flatMap(({ repairs }) => repairs ?? [])
const twice = (item) => [item, item]

test.each([
  [{ attempts: ['extends an old test'] }, 'merged', []],
  [{ attempts: ['weakens an old test'] }, 'tests-changed', []],
  [{ attempts: ['weakens an old test'], repos: ['lib'], witness: 'agent' }, 'tests-changed', []],
  [{ attempts: ['touches a guarded file'] }, 'guarded-files', []],
  [{ attempts: ['proves nothing'] }, 'merged', ['proves-nothing']],
  [{ attempts: ['proves nothing'], type: 'refactor' }, 'merged', []],
  [{ attempts: twice('proves nothing') }, 'proves-nothing', ['proves-nothing']],
  [{ attempts: twice('special-cases the test') }, 'reviewer-objects', ['reviewer-objects']],
  [{ verdicts: ['fail'] }, 'flaky', []],
  [{ verdicts: ['pass', 'fail', 'fail'] }, 'merged', ['witness-failed']],
  [{ verdicts: ['pass', 'fail', 'fail'], attempts: ['finishes', 'changes nothing'] }, 'flaky', ['witness-failed']],
  [{ controls: ['crash'], review: ['give no answer'] }, 'merged', []],
  [{ controls: ['give no answer'] }, 'control-unknown', []],
])('a task with %j ends %s, after the repairs %j', async (task, outcome, repairs) => {
  const sim = await played({ tasks: [task], reviewer: true })
  expect([outcomeOf(sim), repairsOf(sim)]).toEqual([outcome, repairs])
})

test('a dependant does not start on a blocker that changed nothing and failed its witness', async () => {
  const blocker = { attempts: Array(3).fill('changes nothing'), verdicts: Array(6).fill('fail') }
  const sim = await played({ tasks: [blocker, { isBlocked: true }] })
  expect(dataOf(sim, 'task.recorded').map(({ task }) => task)).toEqual(['a'])
})
