import type { Config } from '../../documents/config.js'
import type { Heads } from '../../events/lease.js'
import { limits, second } from '../../limits.js'
import { changeOf } from '../../projections/shift/lookups.js'
import type { OnChange } from '../../rules/merge/land.js'
import { recordStep, update } from '../merge/close-out.js'
import { poll } from '../merge/land.js'
import type { ShiftContext } from '../shift/context.js'

const pollEvery = 2 * second

/** A forge takes a moment to see a new head, and may then insist on its checks. */
async function awaitForge(context: ShiftContext, config: Config, on: OnChange): Promise<void> {
  const { ports, journal } = context
  for (let waited = 0, pause = pollEvery; waited < limits.restackWaitMs; waited += pause, pause += second) {
    await poll(context, config, on)
    const seen = changeOf(await journal.state(), on)?.seen
    if (seen?.checks !== 'pending' || (!seen.awaits && waited >= limits.checksSettleMs)) return
    if (waited === 0) ports.warn(`Waiting for the forge's checks on ${on.task}, which has taken in its merged parents.`)
    await ports.clock.sleep(pause)
  }
}

/**
 * Before a person's merge, a stacked change takes in the base where its parents have landed: after a squash, nothing
 * else tells a forge which part is its own. Returns the reviewed heads, each replaced by what was made of it.
 */
export async function followLanded(context: ShiftContext, config: Config, id: string, reviewed: Heads): Promise<Heads> {
  const heads: Heads = []
  for (const { repo, head } of reviewed) {
    const on = { task: id, repo }
    const change = await context.journal.copy((shift) => changeOf(shift, on))
    if (change?.merge || change?.head !== head || !change.seen?.stack?.outdated) {
      heads.push({ repo, head })
      continue
    }
    await recordStep(context, id, (task) => update(context, config, task, change))
    heads.push({ repo, head: changeOf(await context.journal.state(), on)?.head ?? head })
    await awaitForge(context, config, on)
  }
  return heads
}
