import { text } from 'node:stream/consumers'
import { type Handle, handleOf } from '../../commands/handle.js'
import { registryOf } from '../../commands/registry.js'
import { supervise } from '../../commands/sessions/supervise.js'
import { Failure } from '../../failure.js'
import type { Call, Handler } from '../command.js'
import { textOption } from '../options.js'
import { termination } from '../signals.js'

async function shiftOf(call: Call): Promise<Handle> {
  const world = await call.world()
  const claim = (await registryOf(world).state()).claims.get(textOption(call, 'shift') ?? '')
  if (!claim) throw new Failure('usage', '--shift must name a shift of this home.')
  return handleOf(world, claim)
}

/** Reads the ledger ahead of the lease. Empty when the watcher ended with no lease to give. */
async function standBy({ journal }: Handle): Promise<string> {
  await journal.state()
  return text(process.stdin)
}

export const handler: Handler = async (call) => {
  const lease = call.args[0] ?? (await standBy(await shiftOf(call)))
  // The shift is found again, since its ledger may have moved to another store during the wait.
  if (lease) await supervise(await shiftOf(call), lease, termination())
  return { json: { ok: true }, text: '' }
}
