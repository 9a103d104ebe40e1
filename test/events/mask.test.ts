import { readFileSync } from 'node:fs'
import { globSync } from 'tinyglobby'
import { expect, test } from 'vitest'
import * as z from 'zod'
import { refuseEvent } from '../../src/events/envelope.js'
import { maskEvent, maskValue } from '../../src/events/mask.js'
import { identifier, verbatim } from '../../src/events/verbatim.js'
import { eventSchemas } from '../../src/events/vocabulary.js'

const everything = () => '[secret]'
const events = globSync('test/golden/**/*.jsonl')
  .flatMap((file) => readFileSync(file, 'utf8').trim().split('\n'))
  .map((line) => JSON.parse(line))
  .filter(({ type }) => type in eventSchemas)

test('a new text field is masked, with no line elsewhere', () => {
  const schema = eventSchemas['task.launched'].extend({ why: z.string(), more: z.array(z.string()).optional() })
  const masked = maskValue(schema, { task: 'a', why: 'b', more: ['c'] }, everything)
  expect(masked).toEqual({ task: 'a', why: '[secret]', more: ['[secret]'] })
})

test('text under a kind of schema that masking does not know is masked too', () => {
  expect(maskValue(z.record(z.string(), z.string()), { a: 'b' }, everything)).toEqual({ a: '[secret]' })
})

test.each([
  [identifier.describe('An id').nullable(), 'a'],
  [z.enum(['a']).optional(), 'a'],
  [z.union([z.number(), z.literal('a')]), 'a'],
  [verbatim(z.object({ text: z.string() })), { text: 'a' }],
])('what is acted on stays as it is: %#', (schema, value) => {
  expect(maskValue(schema, value, everything)).toEqual(value)
})

test('an event of any type is still valid when all its text is taken for a secret', () => {
  expect(events.flatMap((event) => refuseEvent({ ...event, ...maskEvent(event, everything) }) ?? [])).toEqual([])
})

test.each([
  'lease.refused',
  'merge.refused',
  'plan.made',
  'host.configured',
  'brief.amended',
  'brief.read',
  'autonomy.changed',
  'automation.scheduled',
  'briefing.shown',
])('%s is recorded when it differs from the state, so masking must not make it differ', (type) => {
  const samples = events.filter((event) => event.type === type)
  expect(samples).not.toEqual([])
  expect(samples.map((event) => maskEvent(event, everything).data)).toEqual(samples.map(({ data }) => data))
})
