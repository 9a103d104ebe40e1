import { expect, test } from 'vitest'
import { statusOf } from '../../../src/projections/shift/status.js'
import {
  event,
  finished,
  given,
  granted,
  inspected,
  landed,
  mergeable,
  opened,
  published,
  reaped,
  said,
  seen,
  working,
} from '../../support/story.js'

const held = (code, waiting = false) => event('merge.refused', { task: 'a', code, reason: code, waiting })
const closed = event('shift.closed', { reason: 'it was time' })
const reverted = event('merge.reverted', { task: 'a', repo: 'app', commit: 'undo', pullRequest: null })
const dropped = event('task.dropped', { task: 'a', text: null })
const retried = event('task.retried', { task: 'a', text: null })
const asked = [working('a'), said('a', 'a1', { kind: 'question', text: 'Which?' }), reaped('a', 'a1', 'parked')]

test.each([
  ['waiting', 'waiting', []],
  ['skipped', 'skipped', [closed]],
  ['running', 'running', [working('a')]],
  ['asks you', 'parked', asked],
  ['unfinished', 'waiting', [working('a'), reaped('a', 'a1', 'interrupted'), closed]],
  ['checking', 'done', [finished('a'), published('a')]],
  ['checking', 'done', [mergeable('a'), held('in-line', true)]],
  ['ready to merge', 'done', [mergeable('a'), held('needs-human')]],
  ['held', 'done', [mergeable('a'), held('guarded-files')]],
  ['held', 'done', [mergeable('a'), held('a-later-versions-code')]],
  ['held', 'done', [mergeable('a'), seen('a', { checks: 'pending' }), held('needs-human'), closed]],
  [
    'held',
    'done',
    [mergeable('a'), inspected('a', { guarded: [{ path: 'Makefile', why: 'it builds' }] }), held('needs-human')],
  ],
  ['held', 'done', [mergeable('a'), seen('a', { checks: 'red' }), held('base-red')]],
  ['failing', 'done', [mergeable('a'), seen('a', { checks: 'red' }), held('needs-human')]],
  ['failing', 'done', [mergeable('a'), seen('a', { conflicts: ['x'] }), held('needs-human')]],
  ['merged', 'merged', [mergeable('a'), landed('a')]],
  ['reverted', 'done', [mergeable('a'), landed('a'), reverted]],
  ['dropped', 'abandoned', [mergeable('a'), held('needs-human'), dropped]],
  ['dropped', 'abandoned', [...asked, dropped]],
  ['sent back', 'waiting', [mergeable('a'), dropped, retried]],
  ['running', 'running', [mergeable('a'), dropped, retried, granted('a', 'a2')]],
])('people read "%s" where programs read "%s" (%#)', (standing, state, story) => {
  expect(statusOf(given(opened({ tasks: ['a'] }), ...story)).tasks).toMatchObject([{ standing, state }])
})
