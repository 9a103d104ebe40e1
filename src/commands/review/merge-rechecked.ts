import type { Heads } from '../../events/lease.js'
import { Failure, hasCode } from '../../failure.js'
import { whyStale } from '../../projections/evidence/lookups.js'
import { refuseRechecked } from '../../rules/review/recheck.js'
import type { ShiftContext } from '../shift/context.js'
import { mergeTask, taskNow } from './merge-task.js'
import { recheckTask } from './recheck.js'
import { failureOf, type Outcome } from './request.js'

/** A person's merge that first gathers stale evidence again. Only that part can be interrupted. */
export async function mergeRechecked(
  context: ShiftContext,
  id: string,
  interruption: () => AbortSignal,
  reviewed?: Heads,
): Promise<Outcome> {
  const { ports, journal } = context
  try {
    return await mergeTask(context, id, reviewed)
  } catch (stale) {
    if (!hasCode(stale, 'stale-evidence')) throw stale
    ports.warn(
      `Before ${id} merges: ${whyStale(taskNow(journal.lastKnown(), id))}. Gathering it again, which \`--anyway\` would skip.`,
    )
    await recheckTask(context, id, interruption(), { withHunks: false }).catch((error) => {
      throw error instanceof Failure ? new Failure('stale-evidence', `${stale.message}\n${error.message}`) : error
    })
  }
  const shift = await journal.state()
  const refused = refuseRechecked(shift, taskNow(shift, id))
  if (refused) throw failureOf(`merge ${id}`, refused)
  return mergeTask(context, id)
}
