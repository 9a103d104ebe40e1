import type { Config } from '../../documents/config.js'
import { recordHolds } from '../../rules/close-out/holds.js'
import { nextSteps, type Step } from '../../rules/next-steps.js'
import { holdsLock } from '../../rules/tick-lock.js'
import { closeOut } from '../close-out/close-out.js'
import { withdrawMerges } from '../close-out/withdraw.js'
import { commitShift } from '../commit.js'
import { lookAtLostMerges } from '../hosts/losses.js'
import { reapLeases, unsupervised } from '../sessions/reap.js'
import { reviewAutonomy } from '../shift/autonomy.js'
import { lookForStop } from '../shift/stop-files.js'
import type { Turn } from '../shift/turn.js'
import { prepareDispatch } from './dispatch.js'
import { tendPackets } from './packets.js'
import { sendPush, settleLostPushes } from './pushes.js'

const keyOf = (step: Step): string => (step.kind === 'close-out' ? `${step.kind} ${step.task}` : step.kind)

/**
 * Takes the most urgent step, again and again, until none moves the ledger on. The close is left to the caller.
 * Returns the last milestone that a plan has seen.
 */
export async function takeSteps(turn: Turn, config: Config): Promise<number> {
  const { world, journal, tick } = turn
  const { host } = world
  let dispatch: (() => Promise<void>) | undefined
  let planned = 0
  const fruitless = new Set<string>()

  async function take(step: Step): Promise<unknown> {
    switch (step.kind) {
      case 'withdraw':
        return withdrawMerges(turn)
      case 'reap':
        return reapLeases(turn)
      case 'dispatch': {
        // The Mind's tasks are read only once the brief grants something, which may begin in the middle of a tick.
        dispatch ??= await prepareDispatch(turn, config)
        planned = (await journal.state()).milestone
        return dispatch()
      }
      case 'push':
        return sendPush(turn, config)
      case 'close-out':
        return closeOut(turn, config, step.task, step.act)
      case 'packets':
        return tendPackets(turn, config)
      case 'commit':
        return commitShift(turn, config)
      case 'hold':
        return turn.decide('closeout', (shift, now) => recordHolds(shift, host, now))
      case 'close':
        return undefined
    }
  }

  async function next(): Promise<Step | undefined> {
    if ((await lookForStop(turn)) && !(await journal.state()).closing) return undefined
    await reviewAutonomy(turn)
    const facts = { host, mustPlan: true, hasOrphans: (await unsupervised(turn)).length > 0 }
    const [shift, now] = [await journal.state(), world.clock.now()]
    if (!holdsLock(shift, host, tick, now)) return undefined
    return nextSteps(shift, facts, now).steps.find((step) => !fruitless.has(keyOf(step)))
  }

  await reapLeases(turn)
  await settleLostPushes(turn)
  await lookAtLostMerges(turn, config)
  for (let step = await next(); step; step = await next()) {
    const before = turn.appended()
    await take(step)
    if (turn.appended() > before) fruitless.clear()
    else fruitless.add(keyOf(step))
  }
  return planned
}
