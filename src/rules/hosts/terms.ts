import { isDeepStrictEqual } from 'node:util'
import type { Brief } from '../../events/brief.js'
import type { Revocation, Rule } from '../../events/values.js'
import type { NewEvent } from '../../events/vocabulary.js'
import { type MindRecord, revocationKey } from '../../projections/home.js'
import type { Shift } from '../../projections/shift/state.js'
import { decideAmendments, type Terms } from '../shift/terms.js'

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

function holds(revoked: Revocation[], revocation: Revocation): boolean {
  return revoked.some((it) => revocationKey(it) === revocationKey(revocation))
}

function isLifted(shift: Shift, revocation: Revocation): boolean {
  return shift.company.everRevoked.has(revocationKey(revocation)) && !holds(shift.revoked, revocation)
}

/** What any host has revoked, less what a person has reinstated on any. */
export function pooledRevocations(shift: Shift, home: MindRecord): Revocation[] {
  const isReinstatedHere = (it: Revocation): boolean =>
    home.everRevoked.has(revocationKey(it)) && !holds(home.revoked, it)
  return [
    ...shift.revoked.filter((it) => !isReinstatedHere(it)),
    ...home.revoked.filter((it) => !shift.company.everRevoked.has(revocationKey(it))),
  ]
}

/** Brings a home's ledger in line with a shared shift's, so that the same holds when this host opens the next. */
export function adoptRevocations(shift: Shift, mind: string, home: MindRecord): NewEvent[] {
  const isReinstated = (rule: Rule): boolean => home.revoked.every((it) => it.rule !== rule || isLifted(shift, it))
  const rules = [...new Set(home.revoked.map(({ rule }) => rule))].filter(isReinstated)
  const unheardOf = shift.revoked.filter((it) => !home.everRevoked.has(revocationKey(it)))
  return [
    ...rules.map((rule): NewEvent => ({ type: 'rule.reinstated', data: { mind, rule } })),
    ...unheardOf.map((revocation): NewEvent => ({ type: 'rule.revoked', data: { mind, ...revocation } })),
  ]
}
