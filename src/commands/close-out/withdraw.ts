import { causeOf } from '../../failure.js'
import { changeOf } from '../../projections/shift/lookups.js'
import { isLeftBehind } from '../../rules/close-out/merge.js'
import { dueWithdrawals, recordWithdrawal, type UnwantedMerge } from '../../rules/close-out/withdraw.js'
import type { Handle } from '../handle.js'
import { repoNamed } from '../sessions/job.js'
import { isGone } from '../shift/turn.js'
import { actorOf } from '../world.js'
import { look } from './look.js'

async function withdraw(handle: Handle, unwanted: UnwantedMerge): Promise<void> {
  const { world, journal, mind } = handle
  const [on, actor] = [{ task: unwanted.intent.task, repo: unwanted.repo }, actorOf(world, 'closeout')]
  try {
    const config = await mind.config()
    const [repo, change] = [
      await repoNamed(handle, config, on.repo),
      await journal.copy((shift) => changeOf(shift, on)),
    ]
    if (change) await world.forge(repo).withdraw(repo, change)
    // The queue may have been quicker.
    await look(handle, config, on, true)
    await journal.transact(actor, (shift, now) => recordWithdrawal(shift, unwanted, now))
  } catch (error) {
    await journal.transact(actor, ({ merging }) =>
      merging.has(on.repo) ? [{ type: 'withdrawal.failed', data: { ...on, ...causeOf(error) } }] : [],
    )
  }
}

/** Takes back each merge that a forge may still carry out, and should not. */
export async function withdrawMerges(handle: Handle): Promise<void> {
  const { world, journal } = handle
  for (const unwanted of await journal.copy((shift) => dueWithdrawals(shift, world.clock.now()))) {
    const { intent } = unwanted
    // Whoever is still asking for the merge withdraws it, once the answer has come.
    const isAsked = intent.queued || isLeftBehind(journal.lastKnown(), intent) || (await isGone(world, intent.holder))
    if (isAsked) await withdraw(handle, unwanted)
  }
}
