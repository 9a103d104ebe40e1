import { remove } from '../../adapters/files.js'
import { hasOwnBranch } from '../../adapters/mind/own-branch.js'
import { createFile } from '../../adapters/scaffold.js'
import { Failure } from '../../failure.js'
import type { Ports } from '../ports.js'
import { registerMind } from '../registry.js'
import type { ShiftRef } from '../shift/context.js'
import { openShift } from '../shift/open.js'
import type { Proposal } from './propose.js'
import { recordReview } from './review-minutes.js'
import { removeNew } from './tasks.js'

/** Takes back the tasks that were written for a night that is not to be. */
export function withdrawNight({ mind, tasks }: Proposal): Promise<void> {
  return removeNew(mind, tasks)
}

/**
 * Records the last review, writes the brief and opens its shift, which `run` or a service then drives. `minutes`
 * replaces the measured ones.
 */
export async function grantNight(ports: Ports, proposal: Proposal, minutes?: number): Promise<ShiftRef> {
  const { slot, mind, config, brief, review, text } = proposal
  const ref = { slot, mind, config, brief }
  if (!proposal.ok) throw new Failure('not-ready', `${slot} cannot be granted until its errors are mended.`)
  if (review) await recordReview(ports, ref, { ...review, minutes: minutes ?? review.minutes })
  if (!(await createFile(brief, text))) throw new Failure('exists', `${brief} was written meanwhile. Start again.`)
  try {
    const opened = await openShift(ports, ref)
    if ('code' in opened) throw new Failure(opened.code, `${slot} is refused: ${opened.reason}`)
  } catch (error) {
    // Left there, it would run unannounced once the obstacle had gone.
    await remove(brief)
    throw error
  }
  if (hasOwnBranch(mind)) await registerMind(ports, mind, config)
  const unsynced = await ports.mind(mind, config).sync(true)
  if (unsynced) ports.warn(unsynced)
  return ref
}
