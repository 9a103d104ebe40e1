import { expect, test } from 'vitest'
import { queueOf } from '../../../src/rules/review/queue.js'
import { event, given, landed, mergeable, opened, reaped, said, seen, working } from '../../support/story.js'

const held = (task, code = 'needs-human') => event('merge.refused', { task, code, reason: code, waiting: false })
const ready = (task, fields) => [...mergeable(task, fields), held(task)]
const red = (task) => [...mergeable(task), ...seen(task, { checks: 'red' }), held(task, 'checks-red')]
const merged = (task) => [...mergeable(task), ...landed(task)]
const asking = (task) => [
  ...working(task),
  ...said(task, `${task}1`, { kind: 'question', text: 'Which?' }),
  ...reaped(task, `${task}1`, 'parked'),
]
const reviewed = event('review.recorded', { minutes: 3 })
const night = (slot, ...story) => ({ ...given(opened(), ...story, event('shift.closed', { reason: 'over' })), slot })
const listed = (...args) => queueOf(...args).map(({ slot, id, standing, kind }) => `${slot} ${id}: ${standing ?? kind}`)

const monday = night('mon', merged('old'), red('left'), ready('again'), ready('waits'), reviewed)
const tuesday = night('tue', merged('new'), asking('asks'), red('again'), ready('good'))

test('what needs the person comes first, whichever shift left it', () => {
  expect(listed([monday, tuesday])).toEqual([
    'mon waits: ready to merge',
    'tue good: ready to merge',
    'tue asks: asks you',
    'mon left: failing',
    'tue again: failing',
    'tue new: merged',
    'tue tue: minutes',
  ])
})

test('a shift that is named has all of its own, less what a later one took up', () => {
  expect(listed([monday, tuesday], 'mon')).toEqual([
    'mon waits: ready to merge',
    'mon left: failing',
    'mon old: merged',
  ])
})

test('work comes after what it builds on, and nothing that was dropped comes at all', () => {
  const dropped = [...red('no'), event('task.dropped', { task: 'no', text: null })]
  const stack = [ready('top', { blockedBy: ['middle'] }), ready('middle', { blockedBy: ['root'] }), red('root')]

  expect(queueOf([night('mon', ...stack, dropped, reviewed)]).map(({ id }) => id)).toEqual(['root', 'middle', 'top'])
})
