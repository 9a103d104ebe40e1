// tests safeguards: merge rules
import { expect, test } from 'vitest'
import { changeOf } from '../../../src/projections/shift/lookups.js'
import { refuseCandidate, refuseMerge } from '../../../src/rules/merge/guards.js'
import {
  event,
  finished,
  given,
  holder,
  host,
  judged,
  landed,
  mergeable,
  opened,
  published,
  reaped,
  reserved,
  said,
  seen,
  start,
  working,
} from '../../support/story.js'

const hour = 3_600_000
const open = (brief = {}, settings = {}) => opened({ tasks: ['a', 'b'], mergeCap: 2, ...brief }, settings)
const withHeart = open({}, { heart: true })
const heart = (verdict, ...reasons) => event('heart.read', { verdict, reasons })
const revoked = event('autonomy.changed', {
  revoked: [{ rule: 'merge', slot: 'before', seq: 9, reason: 'it was reverted' }],
})
const sealed = (fields) => [...finished('a'), ...published('a', fields)]
const decided = [
  ...working('a'),
  ...said('a', 'a1', { kind: 'decision', text: 'Dropped v1' }),
  ...reaped('a', 'a1', 'released'),
]
const nextTick = event('tick.started', { tick: 'u', holder: holder() })
const committed = (seq) =>
  event('mind.committed', {
    commit: 'c',
    branch: 'main',
    head: { seq, hash: 'h' },
    digest: 'batches/slot.md',
    tasks: [],
    drafts: [],
    problems: [],
    advice: null,
  })

function inTwoRepos() {
  const [sealing, pushed] = published('a')
  const [change] = sealing.data.changes
  return [event('work.sealed', { ...sealing.data, changes: [change, { ...change, repo: 'lib' }] }), pushed]
}

function verdictOn(story, now = start) {
  const shift = given(...story)
  return refuseMerge(shift, shift.tasks.get('a'), changeOf(shift, { task: 'a', repo: 'app' }), host, now)?.code
}

test.each([
  ['a glance task', [open(), mergeable('a')]],
  ['a notify task', [open(), mergeable('a', { tier: 'notify' })]],
  ['a green Heart', [withHeart, mergeable('a'), heart('GREEN')]],
  [
    'a green `check` command',
    [
      open(),
      sealed({ checkedBy: 'command' }),
      judged('a', 'check'),
      judged('a', 'witness'),
      seen('a', { checks: 'none' }),
    ],
  ],
  [
    'a cap that only a person has drawn on',
    [open({ mergeCap: 1 }), mergeable('b'), landed('b', 'person'), mergeable('a')],
  ],
  [
    'an earlier merge whose Shadow row is in',
    [open(), mergeable('b'), reserved('b'), landed('b'), committed(99), mergeable('a')],
  ],
])('%s may merge unattended', (_what, story) => {
  expect(verdictOn(story)).toBeUndefined()
})

test.each([
  ['closed', 'its pull request was closed', [open(), mergeable('a'), seen('a', { state: 'closed' })]],
  ['witness-failed', 'its witness failed', [open(), sealed({}), seen('a'), judged('a', 'witness', false)]],
  [
    'repair-limit',
    'it was handed over, and its checks have since turned green',
    [
      open(),
      mergeable('a'),
      event('merge.refused', { task: 'a', code: 'repair-limit', reason: 'red', waiting: false }),
      seen('a'),
    ],
  ],
  ['conflict', 'it conflicts', [open(), mergeable('a'), seen('a', { conflicts: ['x'] })]],
  ['checks-red', 'the forge says red', [open(), mergeable('a'), seen('a', { checks: 'red' })]],
  [
    'checks-red',
    'the `check` command failed',
    [open(), sealed({ checkedBy: 'command' }), seen('a'), judged('a', 'check', false)],
  ],
  ['needs-human', 'its tier is judge', [open(), mergeable('a', { tier: 'judge' })]],
  ['release', 'it is a release', [open(), mergeable('a', { type: 'release' })]],
  ['several-repos', 'it changes two repos', [open(), finished('a'), inTwoRepos(), seen('a')]],
  ['decision-taken', 'its worker reported a decision', [open(), decided, published('a'), seen('a')]],
  [
    'decision-taken',
    'its pull request has the label',
    [open(), mergeable('a'), seen('a', { labels: ['Decision taken'] })],
  ],
  ['mind-files', 'it edits the Mind', [open(), mergeable('a'), seen('a', { mindFiles: ['batches/slot.md'] })]],
  [
    'no-checks',
    'the repo has no `check`',
    [open(), sealed({ checkedBy: 'nobody' }), judged('a', 'witness'), seen('a')],
  ],
  ['merge-cap', 'the cap is 0', [open({ mergeCap: 0 }), mergeable('a')]],
  ['merge-cap', 'the last place is reserved', [open({ mergeCap: 1 }), mergeable('b'), reserved('b'), mergeable('a')]],
  [
    'merge-cap',
    'a worker took the last place',
    [open({ mergeCap: 1 }), mergeable('b'), landed('b', 'worker'), mergeable('a')],
  ],
  ['revoked', 'the merge rule is revoked', [open(), revoked, mergeable('a')]],
  ['out-of-scope', 'the brief no longer names it', [open({ tasks: ['b'] }), mergeable('a')]],
  ['behind', 'its base has moved', [open(), mergeable('a'), seen('a', { behind: true })]],
  ['not-witnessed', 'no witness ran', [open(), sealed({}), seen('a')]],
  ['not-witnessed', 'its head moved after the witness', [open(), mergeable('a'), seen('a', { head: 'later' })]],
  ['checks-pending', 'its checks run', [open(), mergeable('a'), seen('a', { checks: 'pending' })]],
  ['no-checks', 'the forge reports none', [open(), mergeable('a'), seen('a', { checks: 'none' })]],
  ['heart', 'Heart is RED', [withHeart, mergeable('a'), heart('RED', 'the build is down')]],
  ['heart', 'Heart was not read', [withHeart, mergeable('a')]],
  ['heart', 'Heart was read by an earlier tick', [withHeart, mergeable('a'), heart('GREEN'), nextTick, seen('a')]],
  ['shadow', 'the shift is a shadow', [open({ shadow: true }), mergeable('a')]],
  [
    'stopped',
    'a STOP is in force',
    [open(), mergeable('a'), event('shift.stopped', { host, by: 'command', kill: false })],
  ],
  [
    'suspended',
    'the brief does not read',
    [open(), mergeable('a'), event('brief.suspended', { host, reason: 'half saved' })],
  ],
  ['expired', 'the shift is closing', [open(), mergeable('a'), event('shift.closing', { reason: 'asked' })]],
  ['in-line', 'another merge is under way', [open(), mergeable('b'), reserved('b'), mergeable('a')]],
  ['shadow-row', 'the last row is not committed', [open(), mergeable('b'), reserved('b'), landed('b'), mergeable('a')]],
  [
    'shadow-row',
    'the Mind cannot be written',
    [open(), mergeable('a'), event('mind.failed', { reason: 'offline', commit: null })],
  ],
  ['unconfirmed', 'an earlier tick made the last look', [open(), mergeable('a'), nextTick]],
])('%s: %s', (code, _when, story) => {
  expect(verdictOn(story)).toBe(code)
})

test('a merge is allowed from `dispatched` until just before `review-at`', () => {
  const times = [start - 1, start, start + 3 * hour - 1, start + 3 * hour]
  expect(times.map((now) => verdictOn([open(), mergeable('a')], now))).toEqual([
    'not-yet',
    undefined,
    undefined,
    'expired',
  ])
})

test('a change that nobody checks is no candidate, so no session is spent on its witness', () => {
  const shift = given(open(), sealed({ checkedBy: 'nobody' }), seen('a'))
  const change = changeOf(shift, { task: 'a', repo: 'app' })
  expect(refuseCandidate(shift, shift.tasks.get('a'), change)?.code).toBe('no-checks')
})
