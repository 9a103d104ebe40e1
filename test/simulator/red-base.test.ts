import { expect, test } from 'vitest'
import { agendaOf } from '../../src/projections/digest/agenda.js'
import { given } from '../support/story.js'
import { dataOf, plainScenario } from './plain.js'
import { simulate } from './simulate.js'

async function played(scenario, also) {
  const sim = await simulate(plainScenario({ redBase: true, brief: { mergeCap: 3 }, ...scenario }), { also })
  expect(sim.failure).toBeUndefined()
  return sim
}

const grants = (sim) => dataOf(sim, 'lease.granted')
const merged = (sim) => dataOf(sim, 'merge.landed').map(({ task }) => task)

test('a base that nobody mends is checked once, spends no repair, and is blamed once', async () => {
  const sim = await played({ tasks: [{}, {}] })
  expect(grants(sim).flatMap(({ task, agent }) => (agent || task === '(base)' ? task : []))).toEqual([
    'a',
    'b',
    '(base)',
  ])
  expect(dataOf(sim, 'shift.closed')[0].reason).toContain('nothing more')
  const agenda = agendaOf(given(sim.ledger.lines.map(({ event }) => event)))
  expect(agenda.filter(({ what }) => what.includes('main of app is red, which holds 2 changes'))).toHaveLength(1)
})

test('a task that mends the base merges, and so do those that it held', async () => {
  const sim = await played({ tasks: [{}, {}, { attempts: ['mends the base'] }] })
  expect(merged(sim)[0]).toBe('c')
  expect(merged(sim)).toHaveLength(3)
  expect(grants(sim).filter(({ agent }) => agent)).toHaveLength(3)
})

test('a base that is mended by hand frees the change that it held', async () => {
  const mend = (sim) => sim.kernel.after(30_000, () => sim.repos.get('app').base.push({ by: 'person', mends: true }))
  const sim = await played({ watcher: 'timer' }, mend)
  expect(dataOf(sim, 'merge.refused').map(({ code }) => code)).toContain('base-red')
  expect(merged(sim)).toEqual(['a'])
})

test('the opening checks a green base with a free worker, and never again', async () => {
  const sim = await played({ redBase: false, tasks: [{}, {}], brief: { mergeCap: 2, maxWorkers: 3 } })
  expect(grants(sim).findLastIndex(({ task }) => task === '(base)')).toBe(2)
})
