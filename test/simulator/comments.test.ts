// tests safeguards: comments
import { expect, test } from 'vitest'
import { repliesIn } from './comments.js'
import { dataOf, plainScenario } from './plain.js'
import { simulate } from './simulate.js'

const onceOpen = (kind, fields = {}) => ({ kind, point: 'forge.look', ...fields })
const workOf = (sim) => dataOf(sim, 'lease.granted').filter(({ role }) => role === 'work')
const lastHold = (sim) => dataOf(sim, 'merge.refused').at(-1)

async function night(faults, task = {}) {
  const sim = await simulate(plainScenario({ tasks: [{ repos: ['lib'], ...task }], faults }))
  expect(sim.failure).toBeUndefined()
  return sim
}

test.each([
  ['lost reply', 'forge.reply', 0],
  ['failed call', 'forge.reply', 0],
  ['crash', 'forge.reply', 0],
  ['crash', 'forge.reply', 1],
  ['pause past the claim, and a rival tick', 'forge.reply', 0],
  ['STOP file', 'log.append reply.reserved', 0],
])('a comment gets one worker and one reply, despite "%s" at %s + %i', async (kind, point, later) => {
  const sim = await night([onceOpen('review comment'), onceOpen('comment by a stranger'), { kind, point, later }])
  const [{ head }] = dataOf(sim, 'merge.landed')
  expect(workOf(sim)).toMatchObject([{ cause: 'first' }, { repairs: 'review-comments' }])
  expect(repliesIn(sim)).toMatchObject([{ path: 'a.js', body: expect.stringContaining(`now at ${head.slice(0, 7)}`) }])
  expect(dataOf(sim, 'reply.posted')).toHaveLength(1)
})

test('a stranger’s comment alone starts no worker, and holds nothing', async () => {
  const sim = await night([onceOpen('comment by a stranger')])
  expect([workOf(sim).length, dataOf(sim, 'merge.landed').length, repliesIn(sim)]).toEqual([1, 1, []])
})

test('the worker after one that died is given the comment too', async () => {
  const sim = await night([onceOpen('review comment')], { attempts: ['finishes', 'crashes'] })
  expect(repliesIn(sim)).toMatchObject([{ body: expect.stringMatching(/^Done/) }])
})

test('a comment that its worker passes over gets a reply that says so, and holds the merge', async () => {
  const sim = await night([onceOpen('review comment')], { attempts: ['finishes', 'changes nothing'] })
  expect(repliesIn(sim)).toMatchObject([{ body: expect.stringMatching(/left no reply.*Nothing was changed/s) }])
  expect(lastHold(sim)).toMatchObject({ code: 'review-comments', waiting: false })
})

test('a request for changes is answered, and still holds the merge', async () => {
  const sim = await night([onceOpen('changes requested', { size: 3 })])
  expect([repliesIn(sim).length, lastHold(sim).reason]).toEqual([1, 'changes are requested by bob'])
})

test('after three rounds, a comment is left to the person', async () => {
  const again = [0, 1, 2].map((nth) => ({ kind: 'review comment', point: 'forge.reply', nth }))
  const sim = await night([onceOpen('review comment'), ...again])
  expect([workOf(sim).length, repliesIn(sim).length, lastHold(sim).code]).toEqual([4, 3, 'review-comments'])
})

test('closing the pull request drops the task', async () => {
  const sim = await night([onceOpen('branch closed')])
  expect(dataOf(sim, 'task.dropped')).toEqual([{ task: 'a', text: 'its pull request was closed' }])
})
