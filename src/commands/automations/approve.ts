import { Failure } from '../../failure.js'
import { recordOf } from '../../projections/automations/state.js'
import { capital } from '../../projections/text.js'
import { approve, compareTerms, type FieldChange, isRunnable, type Runnable } from '../../rules/automations/approval.js'
import { settle } from '../../rules/automations/fires.js'
import { describeSchedule } from '../../rules/automations/schedule.js'
import { actorOf, type World } from '../world.js'
import { automationsOf, recordNow } from './journal.js'
import { keepPrivate } from './privacy.js'
import type { Found } from './survey.js'

/** What a person is asked to approve. It is what gets recorded, whatever becomes of the files while they read. */
export interface Proposal {
  found: Found & Runnable
  /** The terms' fields, then the schedule. */
  fields: FieldChange[]
  isFirst: boolean
  /** False when exactly this is approved already. */
  isNews: boolean
}

function requireRunnable(found: Found): Found & Runnable {
  if (isRunnable(found)) return found
  const { code, reason } = 'code' in found.terms ? found.terms : { code: 'broken', reason: found.path }
  throw new Failure(code, code === 'no-agent' ? capital(reason) : reason, { errors: found.problems })
}

export async function propose(world: World, candidate: Found): Promise<Proposal> {
  const found = requireRunnable(candidate)
  const record = await recordNow(world, found)
  const { approval } = record
  // The ledger's text is masked, so a secret that has not changed would otherwise show as a change.
  const shown = ({ current, ...rest }: FieldChange): FieldChange => ({
    ...rest,
    current: current && world.mask(current),
  })
  const schedule = {
    field: 'schedule',
    approved: approval && describeSchedule(approval.schedule),
    current: describeSchedule(found.manifest.schedule),
  }
  const fields = [...compareTerms(approval?.terms, found.terms).map(shown), schedule]
  return { found, fields, isFirst: !approval, isNews: approve(record, found).length > 0 }
}

/** A fire that came while it was blocked is settled first: an approval covers only what comes after it. */
export async function grantApproval(world: World, { found }: Proposal): Promise<void> {
  await automationsOf(world).transact(actorOf(world, 'person'), (automations, now) => {
    const record = recordOf(automations, found)
    return [...settle(record, found, now, world.newId), ...approve(record, found)]
  })
  await keepPrivate(world, found)
}
