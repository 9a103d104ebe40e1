import { isDeepStrictEqual } from 'node:util'
import type { Brief } from '../../events/brief.js'
import type { NewEvent } from '../../events/vocabulary.js'
import type { Shift } from '../../projections/shift/state.js'
import { decideAmendments, type Terms } from '../amend.js'

/** A brief that names no `dispatched` is read with the shift's own, which is no change. */
function isSameCopy(shift: Shift, brief: Brief, before: Brief): boolean {
  return [before, { ...before, dispatched: shift.brief.dispatched }].some((it) => isDeepStrictEqual(brief, it))
}

/** Checkouts differ, so a host's copy of the brief amends the shift only when that copy changes. */
export function decideSharedAmendments(shift: Shift, terms: Terms, joinedWith: Brief): NewEvent[] {
  const { host, brief } = terms
  if (!brief || isSameCopy(shift, brief, shift.company.copies.get(host) ?? joinedWith))
    return decideAmendments(shift, { ...terms, brief: undefined })
  // The reading comes last, so that no prefix of the batch forgets the amendment.
  return [...decideAmendments(shift, terms), { type: 'brief.read', data: { host, brief } }]
}
