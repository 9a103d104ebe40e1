import { expect, test } from 'vitest'
import { proofMarkdownOf } from '../../../src/projections/digest/proof-markdown.js'
import { event, finished, given, granted, judged, opened, published, reaped } from '../../support/story.js'
import { delivered } from './nights.js'

function packetOf(...parts) {
  const shift = given(opened({ tasks: ['a'] }), ...parts)
  return proofMarkdownOf(shift, shift.tasks.get('a'))
}

test('a witness of an older commit is not shown as a pass', () => {
  const packet = packetOf(delivered('a', {}, []), event('branch.updated', { task: 'a', repo: 'app', head: 'newer' }))
  expect(packet).toContain('Witness **not run** on this commit (the branch moved after its last run)')
  expect(packet).toContain('Checks in app: **none reported**')
})

test('a proof from an earlier attempt says so', () => {
  const again = [granted('a', 'a2', { cause: 'repair' }), reaped('a', 'a2', 'released'), published('a')]
  expect(packetOf(delivered('a', {}, [{ kind: 'proof', claim: 'It works' }]), ...again)).toContain(
    '- This is from an earlier attempt; the last filed no proof.\n- Claim: It works',
  )
})

test('a red check command shows its output', () => {
  expect(packetOf(finished('a'), published('a', { checkedBy: 'command' }), judged('a', 'check', false))).toContain(
    '- Checks in app: **red**\n  ```text\n  ✗ a test with no name failed\n  ```',
  )
})

test('a long output keeps its end, and says how much went', () => {
  const output = Array.from({ length: 500 }, (_, index) => `line ${index + 1}`).join('\r\n')
  const packet = packetOf(delivered('a', {}, [{ kind: 'proof', claim: 'word '.repeat(5000), output }], { output }))
  expect(packet).toContain('  … 492 earlier lines\n  line 493\n')
  expect(packet.split('\n').length).toBeLessThan(50)
  expect(packet.length).toBeLessThan(1500)
})

test('a worker’s words cannot close an issue when the packet is a pull request’s body', () => {
  const claim = 'Fixes #12, and closes https://github.com/acme/app/issues/13 (@octocat).'
  expect(packetOf(delivered('a', {}, [{ kind: 'proof', claim }]))).toContain(
    'Claim: Fixes `#12`, and closes `https://github.com/acme/app/issues/13` (`@octocat`).',
  )
})
