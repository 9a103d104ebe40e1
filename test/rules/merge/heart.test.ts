import { expect, test } from 'vitest'
import { coverageOf, refuseHeart } from '../../../src/rules/merge/heart.js'
import { briefOf } from '../../support/story.js'

const yellow = (...reasons) => ({ verdict: 'YELLOW' as const, reasons })
const stale = '12 stale branches in the parser repo'

test.each([
  ['the whole reason', stale, stale, true],
  ['the reason among other words', `I know of ${stale}, go on`, stale, true],
  ['a short reason, whole', 'disk low', 'Disk low', true],
  ['three whole words of it', 'stale branches in', stale, true],
  ['other digits and letter case', '7 STALE Branches in the parser repo', stale, true],
  ['a leading task name', 'prune_branches: stale branches in', stale, true],
  ['words in another script', 'три старые ветки', 'Три старые ветки в репозитории', true],
  ['two words of it', 'stale branches', stale, false],
  ['two words and a number', '12 stale branches', stale, false],
  ['two words and a task name', 'prune_branches: stale branches', stale, false],
  ['part of a word', 'ale branches in', stale, false],
  ['three words out of order', 'branches stale in', stale, false],
  ['three of its words among others', 'stale branches in the lexer', stale, false],
  ['anything, for a reason that has no words', 'stale branches in', '404', false],
  ['nothing but digits', '12', stale, false],
])('an entry that is %s: %s', (_what, entry, reason, covered) => {
  for (const key of ['heartAck', 'expectedEffects']) {
    const brief = briefOf({ [key]: ['something else entirely', entry] })
    expect(coverageOf(brief, yellow(reason))).toEqual([{ reason, entry: covered ? entry : undefined }])
  }
})

test('every YELLOW reason must be covered, and the refusal names the one that is not', () => {
  const brief = briefOf({ heartAck: [stale] })
  expect(refuseHeart(brief, yellow(stale))).toBeUndefined()
  expect(refuseHeart(brief, yellow(stale, 'disk low'))?.reason).toMatch(/does not cover: disk low$/)
  expect(refuseHeart(brief, yellow())?.reason).toBe('Heart is YELLOW: it gave no reason')
})

test.each(['RED', 'STALE', 'UNREADABLE'] as const)('no entry covers a Heart that is %s', (verdict) => {
  expect(refuseHeart(briefOf({ heartAck: [stale] }), { verdict, reasons: [stale] })?.code).toBe('heart')
})
