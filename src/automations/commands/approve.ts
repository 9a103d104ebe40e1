import { actorOf, type Ports } from '../../commands/ports.js'
import { Failure } from '../../failure.js'
import { capital } from '../../text/wording.js'
import { recordOf } from '../projections/state.js'
import { approve, compareTerms, type FieldChange, isRunnable, type Runnable } from '../rules/approval.js'
import { settle } from '../rules/fires.js'
import { describeSchedule } from '../rules/schedule.js'
import type { Found } from './manifests.js'
import { keepPrivate } from './privacy.js'
import { automationsOf, recordNow } from './runs.js'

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

export async function propose(ports: Ports, candidate: Found): Promise<Proposal> {
  const found = requireRunnable(candidate)
  const record = await recordNow(ports, found)
  const { approval } = record
  // The ledger's text is masked, so a secret that has not changed would otherwise show as a change.
  const shown = ({ current, ...rest }: FieldChange): FieldChange => ({
    ...rest,
    current: current && ports.mask(current),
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
export async function grantApproval(ports: Ports, { found }: Proposal): Promise<void> {
  await automationsOf(ports).transact(actorOf(ports, 'person'), (automations, now) => {
    const record = recordOf(automations, found)
    return [...settle(record, found, now, ports.newId), ...approve(record, found)]
  })
  await keepPrivate(ports, found)
}
