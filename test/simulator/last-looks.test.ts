// tests safeguards: second looks
import { expect, test } from 'vitest'
import { dataOf, plainScenario } from './plain.js'
import { simulate } from './simulate.js'

test.each([
  ['a session', 'finishes', 'processes.startGated', 'lease.reaped'],
  ['a merge', 'finishes', 'log.append merge.reserved', 'merge.failed'],
  ['a push', 'raises alarms', 'log.append push.reserved', 'push.failed'],
  ['a cluster job', 'sends a packet', 'log.append packet.reserved', 'packet.failed'],
])('a STOP file that appears just as %s is announced prevents it', async (_act, attempt, point, outcome) => {
  const faults = [{ kind: 'STOP file', point, size: 1 }]
  const sim = await simulate(plainScenario({ tasks: [{ attempts: [attempt] }], faults }))
  expect(sim.failure).toBeUndefined()
  expect(dataOf(sim, outcome)[0].reason).toContain('a STOP came first')
})
