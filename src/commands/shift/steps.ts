import type { Config } from '../../documents/config.js'
import { recordHolds } from '../../rules/merge/holds.js'
import { nextSteps, type Step } from '../../rules/shift/next-steps.js'
import { holdsLock } from '../../rules/shift/tick-lock.js'
import { settleLostReplies } from '../comments/reply.js'
import { pollLostMerges } from '../hosts/losses.js'
import { prepareDispatch } from '../lease/dispatch.js'
import { tendPackets } from '../lease/packets.js'
import { reapLeases, unsupervised } from '../lease/reap.js'
import { closeOut } from '../merge/close-out.js'
import { describeChange } from '../merge/describe.js'
import { tendIssues } from '../merge/issues.js'
import { withdrawMerges } from '../merge/withdraw.js'
import { commitShift } from '../mind/commit.js'
import { reviewAutonomy } from './autonomy.js'
import type { ShiftContext } from './context.js'
import { watchSettings } from './git-settings.js'
import { sendPush, settleLostPushes } from './pushes.js'
import { checkForStop } from './stop-files.js'
import type { LockedTick } from './tick-lock.js'

const keyOf = (step: Step): string => (step.kind === 'close-out' ? `${step.kind} ${step.task}` : step.kind)

/** A merge must be made by the tick that read Heart and asked the forge for it. */
const leadsToMerge = (step: Step): boolean => step.kind === 'close-out' && ['poll', 'heart'].includes(step.act.kind)

/** For a caller that ticks again at once. */
export interface Pacing {
  onStep(context: ShiftContext): Promise<void> | void
  isTimeUp(): boolean
}

/**
 * Takes the most urgent step, again and again, until none moves the ledger on. The close is left to the caller.
 * Returns the last milestone that a plan has seen or, if its time was up first, undefined.
 */
export async function takeSteps(locked: LockedTick, config: Config, pacing?: Pacing): Promise<number | undefined> {
  const { ports, journal, tick } = locked
  const { host } = ports
  let dispatch: (() => Promise<void>) | undefined
  let planned = 0
  const fruitless = new Set<string>()

  async function take(step: Step): Promise<unknown> {
    switch (step.kind) {
      case 'withdraw':
        return withdrawMerges(locked)
      case 'reap':
        return reapLeases(locked)
      case 'dispatch': {
        // The Mind's tasks are read only once the brief grants something, which may begin in the middle of a tick.
        dispatch ??= await prepareDispatch(locked, config)
        planned = (await journal.state()).milestone
        return dispatch()
      }
      case 'push':
        return sendPush(locked, config)
      case 'close-out':
        return closeOut(locked, config, step.task, step.act)
      case 'describe':
        return describeChange(locked, config, step)
      case 'issues':
        return tendIssues(locked, config)
      case 'packets':
        return tendPackets(locked, config)
      case 'commit':
        return commitShift(locked, config)
      case 'hold':
        return locked.decide('closeout', (shift, now) => recordHolds(shift, host, now))
      case 'close':
        return undefined
    }
  }

  async function next(): Promise<Step | undefined> {
    if ((await checkForStop(locked)) && !(await journal.state()).closing) return undefined
    await reviewAutonomy(locked)
    const facts = { host, mustPlan: true, hasOrphans: (await unsupervised(locked)).length > 0 }
    const [shift, now] = [await journal.state(), ports.clock.now()]
    if (!holdsLock(shift, host, tick, now)) return undefined
    return nextSteps(shift, facts, now).steps.find((step) => !fruitless.has(keyOf(step)))
  }

  await watchSettings(locked, config)
  await reapLeases(locked)
  await settleLostPushes(locked)
  await settleLostReplies(locked)
  await pollLostMerges(locked, config)
  for (let step = await next(); step; step = await next()) {
    const before = locked.appended()
    await take(step)
    if (locked.appended() === before) {
      fruitless.add(keyOf(step))
      continue
    }
    fruitless.clear()
    await pacing?.onStep(locked)
    if (!leadsToMerge(step) && pacing?.isTimeUp()) return undefined
  }
  return planned
}
