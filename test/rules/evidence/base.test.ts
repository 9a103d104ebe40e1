import { expect, test } from 'vitest'
import { event, exited, granted, holder, inspected, reaped, seen } from '../../support/story.js'
import { fix, nextMove, open } from './stories.js'

let leases = 0

/** `failing` has the failing tests' names, or is true when they have none. */
function ran(task, fields, checkout, failing) {
  const lease = `run${++leases}`
  const heads = [{ repo: 'app', head: checkout.start }]
  const checkouts = [{ repo: 'app', path: '/app', branch: null, ...checkout }]
  return [
    ...granted(task, lease, { cause: 'close-out', agent: null, heads, ...fields }),
    event('worker.spawned', { task, lease, process: holder(3), folder: '/', checkouts }),
    ...exited(task, lease, { code: failing ? 1 : 0, ...(failing?.length && { failing }) }),
    ...reaped(task, lease, 'released', { verdict: { passed: !failing, output: '' } }),
  ]
}

const twice = (run) => [...run(), ...run()]
const check = (failing) => twice(() => ran('a', { role: 'check' }, { start: 'a-head', base: 'b1' }, failing))
const witness = (failing) => twice(() => ran('a', { role: 'witness' }, { start: 'a-head' }, failing))
const base = (failing, start = 'b1') => ran('(base)', { role: 'check', gathers: 'base' }, { start }, failing)
const sameCommand = inspected('a', { witnessIsCheck: true })

test.each([
  ['the base is unknown', [check(true)], 'lease base'],
  ['another commit of the base is red', [check(true), base(true, 'b0')], 'lease base'],
  ['the base is green', [check(true), base()], 'repair checks-red'],
  ['it fails a test of its own', [check(['x', 'y']), base(['x'])], 'repair checks-red'],
  ['it fails fewer tests', [sameCommand, check(['x']), base(['x', 'y'])], 'hold base-red'],
  ['the base names no test', [sameCommand, check(['x']), base(true)], 'hold base-red'],
  ['its witness is another command', [check(true), base(true)], 'lease witness'],
  ['its witness passes', [check(true), base(true), witness()], 'hold base-red'],
  ['its witness fails as the base does', [check(['x']), base(['x']), witness(['x'])], 'hold base-red'],
  ['its witness fails otherwise', [check(['x']), base(['x']), witness(['y'])], 'repair witness-failed'],
  ['its witness names no test', [check(true), base(true), witness(true)], 'repair witness-failed'],
  ['the red base has moved', [check(true), base(true)], 'update', { behind: true }],
])('a red change, when %s', (_, story, move, status = {}) => {
  const red = [fix({}, { checkedBy: 'command' }), inspected('a'), ...story]
  expect(nextMove(open(), ...red, seen('a', status))).toBe(move)
})

test.each([
  [undefined, 'repair checks-red'],
  ['pending', 'wait checks-pending'],
  ['red', 'hold base-red'],
])('a red pull request whose checks are %s on the base', (onBase, move) => {
  expect(nextMove(open(), fix(), sameCommand, seen('a', { checks: 'red', onBase }))).toBe(move)
})
