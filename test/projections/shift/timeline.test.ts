import { expect, test } from 'vitest'
import { fold } from '../../../src/projections/projection.js'
import { countersOf } from '../../../src/projections/shift/counters.js'
import { timelineProjection } from '../../../src/projections/shift/timeline.js'
import { eventsOf, given, said } from '../../support/story.js'
import { night } from '../../web/night.js'

const { lanes, marks } = fold(timelineProjection, eventsOf(night))
const drawn = (task) => [
  ...[...lanes.get(task).spans.values()].map(
    ({ role, to, failed }) => `${role}${failed ? ' failed' : to ? '' : ' open'}`,
  ),
  ...lanes.get(task).marks.map(({ kind }) => kind),
]

test('a lane has a span for each lease, and a mark for what came of it', () => {
  expect(drawn('fix_parser')).toEqual(['work', 'witness', 'check', 'merge'])
  expect(drawn('speed_up_import')).toEqual(['work failed', 'work open', 'death'])
  expect(drawn('trim_logs')).toEqual(['work', 'witness failed'])
  expect(drawn('drop_node_18')).toEqual(['work', 'question'])
  expect(marks.map(({ kind }) => kind)).toEqual(['push', 'stop', 'resume'])
})

test('the curve of tokens ends at the counter, whether they were metered or reported', () => {
  const story = [night, said('retry_uploads', 'retry_uploads1', { kind: 'usage', tokens: 7 })]
  expect(fold(timelineProjection, eventsOf(...story)).tokens.at(-1).total).toBe(countersOf(given(...story)).tokens)
})
