import type { Sighting } from '../events/shift/changes.js'
import type { Change } from './shift/state.js'

/** What the forge last said, if that was about the change's present head. */
export function sightingOf(change: Change): Sighting | undefined {
  return change.seen?.head === change.head ? change.seen : undefined
}

export function checksOf(change: Change): Sighting['checks'] {
  if (change.checkedBy === 'command') return change.check ? (change.check.passed ? 'green' : 'red') : 'pending'
  return change.checkedBy === 'forge' ? (sightingOf(change)?.checks ?? 'none') : 'none'
}
