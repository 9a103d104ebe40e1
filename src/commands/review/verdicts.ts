import { Failure } from '../../failure.js'
import { mindOf } from '../../projections/home.js'
import { countersOf } from '../../projections/shift/counters.js'
import {
  decideMinutes,
  decideOnDrafts,
  decideOnPush,
  decideReading,
  type Reading,
} from '../../rules/review/verdicts.js'
import { plural } from '../../text/wording.js'
import { actorOf, type Ports } from '../ports.js'
import { registryOf } from '../registry.js'
import type { ShiftContext, ShiftRef } from '../shift/context.js'
import { beginLedger } from '../shift/tick-lock.js'
import { type Outcome, passOn, request } from './request.js'

/**
 * Records that a person read a task's proof and left it as it is. An unattended merge's Shadow row says so, and a
 * kept task that changed nothing moves to complete/.
 */
export async function markReviewed(context: ShiftContext, id: string, action: Reading): Promise<Outcome> {
  const events = await request(context, `mark ${id} as read`, (shift) => decideReading(shift, id, action))
  const outcome = { changed: events.length > 0, message: `${id} is ${action}.` }
  const { merges, tasks } = await context.journal.state()
  const hasRow = merges.some(({ task, by }) => task === id && by === 'watcher')
  const completes = action === 'kept' && tasks.get(id)?.result?.changes.length === 0
  return hasRow || completes ? passOn(context, outcome) : outcome
}

/** Approves or rejects drafts of one shift, with one commit to the Mind. An approved draft is ready to be run. */
export async function decideDrafts(context: ShiftContext, names: string[], approved: boolean): Promise<Outcome> {
  const what = `${approved ? 'approve' : 'reject'} ${names.join(', ')}`
  const events = await request(context, what, (shift) => decideOnDrafts(shift, names, approved))
  const message = `${approved ? 'Approved' : 'Rejected'} ${names.join(', ')}.`
  return passOn(context, { changed: events.length > 0, message })
}

export function decideDraft(context: ShiftContext, name: string, approved: boolean): Promise<Outcome> {
  return decideDrafts(context, [name], approved)
}

/** Records whether an alert was worth being woken for. Two in one shift that were not revoke the alert rule. */
export async function judgePush(context: ShiftContext, cause: string, needed: boolean): Promise<Outcome> {
  const events = await request(context, `judge the alert ${cause}`, (shift) => decideOnPush(shift, cause, needed))
  const message = `The alert ${cause} was ${needed ? 'needed' : 'not needed'}.`
  return passOn(context, { changed: events.length > 0, message })
}

/** Records how long a review took, which the next brief waits for. A later figure replaces an earlier one. */
export async function recordMinutes(context: ShiftContext, minutes: number): Promise<Outcome> {
  await beginLedger(context)
  const events = await request(context, 'record the review', (shift) => decideMinutes(shift, minutes))
  const { reviewMinutesPlanned } = countersOf(await context.journal.state())
  const message = `The review of ${context.claim.slot} took ${plural(minutes, 'minute')}, against ${reviewMinutesPlanned} planned.`
  return passOn(context, { changed: events.length > 0, message })
}

/** The same for a record whose shift never ran in this home, and so has no ledger here. */
export async function recordMinutesElsewhere(ports: Ports, ref: ShiftRef, minutes: number): Promise<Outcome> {
  const { slot, mind } = ref
  if ((await ports.mind(mind, ref.config).read(ref.brief)) === undefined)
    throw new Failure('no-shift', `There is no shift ${slot}, and no brief ${ref.brief}.`)
  const events = await registryOf(ports).transact(actorOf(ports, 'person'), (registry) =>
    mindOf(registry, mind).reviewed.has(slot) ? [] : [{ type: 'brief.reviewed', data: { slot, mind, minutes } }],
  )
  return { changed: events.length > 0, message: `${slot} did not run in this home. It now counts as reviewed here.` }
}
