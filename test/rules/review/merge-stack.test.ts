import { expect, test } from 'vitest'
import { refuseInStack } from '../../../src/rules/review/merge-stack.js'
import { given, mergeable, openedForEvidence, seen } from '../../support/story.js'

test('a request for changes stops the merge of a stack at a task that the person has not named', () => {
  const refused = (isNamed, status) => {
    const shift = given(openedForEvidence({ tasks: ['a'] }), mergeable('a'), seen('a', status))
    return refuseInStack(shift, 'a', [{ repo: 'app', head: 'a-head' }], isNamed)?.code
  }
  const requested = { changesRequestedBy: ['bob'] }
  expect([refused(false, requested), refused(true, requested), refused(false, {})]).toEqual([
    'changes-requested',
    undefined,
    undefined,
  ])
})
