import { expect, test } from 'vitest'
import { dataOf, plainScenario } from './plain.js'
import { simulate } from './simulate.js'

async function played(scenario) {
  const sim = await simulate(plainScenario({ watchesState: false, ...scenario }))
  expect(sim.failure).toBeUndefined()
  return sim
}

const landings = (night) => dataOf(night, 'merge.landed').map(({ task, by }) => `${task} by ${by}`)

test('what the person merges or answers in the morning lets the next shift go on', async () => {
  const tasks = [{ tier: 'judge' }, { isBlocked: true }, { attempts: ['asks'] }]
  const { nights } = await played({ tasks, later: [{ brief: { mergeCap: 2 } }] })
  expect(nights.map((night) => landings(night).sort())).toEqual([['a by person'], ['b by watcher', 'c by watcher']])
})

test('the task of a host that is switched off is done by another', async () => {
  const faults = [{ kind: 'host off for an hour', point: 'log.append worker.reported' }]
  const sim = await played({ hosts: 2, faults })
  const hosts = dataOf(sim, 'lease.granted').flatMap(({ role, host }) => (role === 'work' ? host : []))
  expect([new Set(hosts).size, landings(sim)]).toEqual([2, ['a by watcher']])
})

test('a task that is held for something that is not so fails the shift', async () => {
  const also = ({ tasks }) => Object.assign(tasks.get('a'), { tier: 'glance' })
  const { failure } = await simulate(plainScenario({ tasks: [{ tier: 'judge' }], watchesState: false }), { also })
  expect(failure).toEqual({ rule: 'work left undone', message: 'a is held as needs-human, for no true cause' })
})
