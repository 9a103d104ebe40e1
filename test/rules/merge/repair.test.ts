// tests safeguards: merge rules
import { expect, test } from 'vitest'
import { movesOf } from '../../../src/rules/merge/moves.js'
import { event, finished, given, granted, host, opened, published, reaped, start } from '../../support/story.js'

const reason = 'the pre-push hook refused the push:\nno tabs'
const refused = (step) => event('closeout.failed', { task: 'a', step, code: 'hook-refused', reason })
const repaired = (lease) => [...granted('a', lease, { cause: 'repair' }), ...reaped('a', lease, 'released')]

function moveAfter(policy, ...story) {
  const shift = Object.assign(given(opened({ tasks: ['a'] }), finished('a'), ...story), { policy })
  return movesOf(shift, host, start)[0].move
}

test.each([
  ['commit', [refused('seal')]],
  ['push', [published('a').slice(0, 1), refused('publish')]],
])('a hook’s refusal of the %s is a repair, in the hook’s words', (_, story) => {
  expect(moveAfter(2, ...story).request).toMatchObject({
    repairs: 'hook-refused',
    remark: expect.stringContaining(reason),
  })
  expect(moveAfter(1, ...story).refusal.code).toBe('step-failed')
})

test('after two repairs it is the person’s', () => {
  expect(moveAfter(2, repaired('b'), repaired('c'), refused('seal'))).toMatchObject({
    kind: 'hold',
    refusal: { code: 'repair-limit', reason: expect.stringContaining('no tabs') },
  })
})
