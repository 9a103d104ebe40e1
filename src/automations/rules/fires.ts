import type { Refusal } from '../../events/refusals.js'
import type { ProcessId } from '../../events/values.js'
import type { NewEvent } from '../../events/vocabulary.js'
import { hour, limits } from '../../limits.js'
import { clip } from '../../text/printable.js'
import { plural } from '../../text/wording.js'
import type { Fire } from '../events.js'
import { type AutomationRecord, type Automations, recordOf, recordsOf } from '../projections/state.js'
import { type Candidate, fingerprintOf, isRunnable, type Manifest, type Runnable, refuseRun } from './approval.js'
import { isSameSchedule, pendingFire } from './schedule.js'

/** Who would run it, and under what id. */
interface Claimant {
  run: string
  supervisor: ProcessId
}

interface Skip {
  status: 'blocked' | 'missed'
  reason: string
}

const blocked = ({ reason }: Refusal): Skip => ({ status: 'blocked', reason: clip(reason, limits.outputChars) })

function skipped({ mind, slug }: AutomationRecord, run: string, fire: Fire | null, skip: Skip): NewEvent {
  return { type: 'run.skipped', data: { mind, slug, run, fire, ...skip } }
}

function granted({ mind, slug, manifest, terms }: Runnable, fire: Fire | null, claimant: Claimant): NewEvent {
  const data = { mind, slug, ...claimant, title: manifest.title, fire, fingerprint: fingerprintOf(terms) }
  return { type: 'run.granted', data }
}

/** A manifest that does not parse keeps its last schedule, so that its fires are recorded as blocked. */
function scheduleOf(record: AutomationRecord, candidate: Candidate | undefined): AutomationRecord['schedule'] {
  if (candidate && !candidate.manifest) return record.schedule
  return candidate?.manifest?.enabled ? candidate.manifest.schedule : null
}

function isPastCatchup({ catchupHours }: Manifest, { due }: Fire, now: number): boolean {
  return now - Date.parse(due) > catchupHours * hour
}

/** Why a fire that has come will never run, or undefined when it may. */
function skipOf(record: AutomationRecord, candidate: Candidate | undefined, fire: Fire, now: number): Skip | undefined {
  if (!candidate || !isSameSchedule(record.schedule, scheduleOf(record, candidate))) {
    return { status: 'missed', reason: 'it was disabled, removed or rescheduled before this fire could run' }
  }
  const refused = refuseRun(record, candidate)
  if (refused) return blocked(refused)
  if (!candidate.manifest || !isPastCatchup(candidate.manifest, fire, now)) return undefined
  return { status: 'missed', reason: `it could not start within ${plural(candidate.manifest.catchupHours, 'hour')}` }
}

/** Records a fire that will never run, then a schedule that has changed. With neither, it decides nothing. */
export function settle(
  record: AutomationRecord,
  candidate: Candidate | undefined,
  now: number,
  newId: () => string,
): NewEvent[] {
  const fire = pendingFire(record, now)
  const skip = fire && skipOf(record, candidate, fire, now)
  const events = fire && skip ? [skipped(record, newId(), fire, skip)] : []
  const schedule = scheduleOf(record, candidate)
  if (isSameSchedule(record.schedule, schedule)) return events
  return [...events, { type: 'automation.scheduled', data: { mind: record.mind, slug: record.slug, schedule } }]
}

/** `candidates` are all the manifests of this Mind, so a record without one has lost it. */
export function settleMind(
  automations: Automations,
  mind: string,
  candidates: Candidate[],
  now: number,
  newId: () => string,
): NewEvent[] {
  const bySlug = new Map(candidates.map((candidate) => [candidate.slug, candidate]))
  const slugs = new Set([...bySlug.keys(), ...recordsOf(automations, mind).map(({ slug }) => slug)])
  return [...slugs].flatMap((slug) => settle(recordOf(automations, { mind, slug }), bySlug.get(slug), now, newId))
}

/** The automations that may run now, in the order they came due. */
export function queueOf(
  automations: Automations,
  candidates: Candidate[],
  now: number,
): { candidate: Runnable; fire: Fire }[] {
  const due = candidates.filter(isRunnable).flatMap((candidate) => {
    const record = recordOf(automations, candidate)
    const fire = pendingFire(record, now)
    return fire && !skipOf(record, candidate, fire, now) ? [{ candidate, fire }] : []
  })
  return due.sort((a, b) => Date.parse(a.fire.first) - Date.parse(b.fire.first))
}

/** The grant uses up its fire, so that whatever happens next, the fire runs at most once. */
export function grantNext(
  automations: Automations,
  candidates: Candidate[],
  claimant: Claimant,
  now: number,
): NewEvent[] {
  const [next] = automations.live ? [] : queueOf(automations, candidates, now)
  return next ? [granted(next.candidate, next.fire, claimant)] : []
}

/** A run by hand passes the same guards, and uses up no fire. It decides nothing while another run is live. */
export function grantByHand(automations: Automations, candidate: Candidate, claimant: Claimant): NewEvent[] {
  const record = recordOf(automations, candidate)
  const refused = refuseRun(record, candidate)
  if (refused) return [skipped(record, claimant.run, null, blocked(refused))]
  return automations.live || !isRunnable(candidate) ? [] : [granted(candidate, null, claimant)]
}
