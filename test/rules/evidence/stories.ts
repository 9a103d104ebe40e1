// The bug fix `a`, at each stage of its evidence.
import { movesOf } from '../../../src/rules/merge/moves.js'
import {
  controlled,
  finished,
  given,
  granted,
  host,
  inspected,
  judged,
  openedForEvidence,
  published,
  reaped,
  seen,
  start,
} from '../../support/story.js'

let leases = 0

export const brief = { tasks: ['a'], mergeCap: 1, maxSessions: 20 }
export const open = (settings, fields) => openedForEvidence({ ...brief, ...fields }, settings)

export const fix = (document, change) => [
  ...finished('a', { type: 'bug', ...document }),
  ...published('a', change),
  ...seen('a'),
]
export const witnessed = (files, document) => [...fix(document), ...inspected('a', files), ...judged('a', 'witness')]
export const proven = (files, results, document) => [...witnessed(files, document), ...controlled('a', results)]

/** One more run, under a lease of its own. */
export const again = (kind, passed = true, fields = {}) =>
  judged('a', kind, passed, 'a-head', { lease: `again${++leases}`, ...fields })

/** Another worker has had it, for this fault or else for a retry, and left the same head. */
export function repaired(repairs, change) {
  const lease = `repair${++leases}`
  return [
    ...granted('a', lease, repairs ? { cause: 'repair', repairs } : { cause: 'retry' }),
    ...reaped('a', lease, 'released'),
    ...published('a', change),
    ...inspected('a'),
  ]
}

export function nextMove(...story) {
  const [{ move }] = movesOf(given(...story), host, start)
  if (move.kind !== 'lease') return move.refusal ? `${move.kind} ${move.refusal.code}` : move.kind
  const { repairs, gathers, role } = move.request
  return repairs ? `repair ${repairs}` : `lease ${gathers ?? role}`
}
