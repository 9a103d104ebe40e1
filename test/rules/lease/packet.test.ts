// tests safeguards: packets
import { expect, test } from 'vitest'
import { decidePacket, packetsToPoll } from '../../../src/rules/lease/packet.js'
import { event, given, holder, host, opened, reaped, said, start, working } from '../../support/story.js'

const open = (fields = {}) => opened({ ralAllowance: { packets: 2, partition: 'short', cpuHours: 10, ...fields } })
const sent = (task, fields = {}) => [
  ...working(task),
  ...said(task, `${task}1`, { kind: 'packet', script: 'job.sh', cpuHours: 4, ...fields }),
]
const asked = (task, fields) => [...sent(task, fields), ...reaped(task, `${task}1`, 'parked')]
const on = { task: 'a', packet: 'a1' }
const reserved = [...asked('a'), event('packet.reserved', { ...on, partition: 'short', cpuHours: 4, holder: holder() })]
const submitted = [...reserved, event('packet.submitted', { ...on, job: '7' })]
const ended = (cpuHours) => [
  ...submitted,
  event('packet.ended', { ...on, job: '7', state: 'FAILED', exitCode: '1:0', cpuHours }),
]
const decide = (...story) => decidePacket(given(...story), holder(), start)

test('a packet within the allowance is reserved on the brief’s partition', () => {
  expect(decide(open(), asked('a', { cpuHours: 10 }))).toEqual([
    event('packet.reserved', { ...on, partition: 'short', cpuHours: 10, holder: holder() }),
  ])
})

test.each([
  ['no-allowance', [opened(), asked('b')]],
  ['partition', [open(), asked('b', { partition: 'gpu' })]],
  ['packets', [open({ packets: 1 }), reserved, asked('b')]],
  ['cpu-hours', [open(), reserved, asked('b', { cpuHours: 6.5 })]],
  ['cpu-hours', [open(), ended(7), asked('b')]],
  ['expired', [open(), asked('b'), [event('shift.closing', { reason: 'r' })]]],
])('a packet is refused: %s', (code, story) => {
  expect(decide(...story)).toMatchObject([{ type: 'packet.refused', data: { task: 'b', code } }])
})

test('decimal CPU-hours that add up to the allowance fit it', () => {
  const first = [asked('a', { cpuHours: 0.1 }), reserved.slice(-1)]
  const second = (cpuHours) => decide(open({ cpuHours: 0.3 }), ...first, asked('b', { cpuHours }))
  expect(second(0.2)).toMatchObject([{ type: 'packet.reserved' }])
  expect(second(0.25)).toMatchObject([{ data: { reason: 'it asks for 0.25 CPU-hours, and 0.2 are left' } }])
})

test('a packet that Slurm turned down gives its place back', () => {
  const failed = [event('packet.failed', { ...on, reason: 'no' })]
  expect(decide(open({ packets: 1 }), reserved, failed, asked('b', { cpuHours: 10 }))).toMatchObject([
    { type: 'packet.reserved' },
  ])
})

test.each([
  ['its worker still runs', sent('a')],
  ['the shift is stopped', [...asked('a'), event('shift.stopped', { host, by: 'command', kill: false })]],
  ['it is reserved already', reserved],
])('nothing is decided while %s', (_why, story) => {
  expect(decide(open(), story)).toEqual([])
})

test('only the host that submitted a job polls it, and only until it ends', () => {
  const polled = (story, by) => packetsToPoll(given(open(), story), by, start + 600_000).length
  expect([polled(submitted, host), polled(submitted, 'other'), polled(ended(1), host)]).toEqual([1, 0, 0])
})

test('a job’s end lets its task go on, whatever its result', () => {
  expect(given(open(), ended(1)).tasks.get('a').due).toEqual({
    cause: 'packet',
    remark: 'Your cluster job 7 ended: FAILED, exit code 1:0.',
  })
})
