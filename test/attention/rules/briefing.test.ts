import { expect, test } from 'vitest'
import { attentionProjection, inboxOf } from '../../../src/attention/projections/state.js'
import { decideBriefing } from '../../../src/attention/rules/cooldowns.js'
import { hour } from '../../../src/limits.js'
import { fold } from '../../../src/projections/projection.js'
import { eventsOf, start } from '../../support/story.js'

/** Each look is an hour, and the mark of the one signal if it is there. Returns what each appended. */
function looks(...steps) {
  const events = []
  return steps.map(([hours, mark, force = false]) => {
    const [inboxState, at] = [inboxOf(fold(attentionProjection, eventsOf(events)), 'm'), start + hours * hour]
    const signals = mark ? [{ name: 'inbox', mark }] : []
    const decided = decideBriefing(inboxState, { mind: 'm', signals, cooldown: 8 * hour, force }, at)
    events.push(...decided.map((event) => ({ ...event, at })))
    return decided[0]?.type.replace('briefing.', '') ?? '-'
  })
}

test('it shows only when the cooldown has passed and the state has shifted', () => {
  expect(looks([0, 'a'], [1, 'b'], [9, 'a'], [10, 'b'], [11, 'b', true])).toEqual(['shown', '-', '-', 'shown', 'shown'])
})

test('with nothing waiting, nothing is appended', () => {
  expect(looks([0], [9, undefined, true])).toEqual(['-', '-'])
})

test('a signal that cleared is noted once, and shows again as it was', () => {
  expect(looks([0, 'a'], [1], [2], [3, 'a'], [9, 'a'])).toEqual(['shown', 'cleared', '-', '-', 'shown'])
})

test('a briefing dated far in the future holds nothing back', () => {
  expect(looks([1000, 'a'], [0, 'b'])).toEqual(['shown', 'shown'])
})
