import { text } from 'node:stream/consumers'
import { handleOf } from '../../commands/handle.js'
import { registryOf } from '../../commands/registry.js'
import { supervise } from '../../commands/sessions/supervise.js'
import { Failure } from '../../failure.js'
import type { Handler } from '../command.js'
import { textOption } from '../options.js'
import { termination } from '../signals.js'

export const handler: Handler = async (call) => {
  // An earlier release's watcher, still running after an upgrade, names the lease on standard input, or none.
  const lease = call.args[0] ?? (await text(process.stdin))
  const world = await call.world()
  const claim = (await registryOf(world).state()).claims.get(textOption(call, 'shift') ?? '')
  if (!claim) throw new Failure('usage', '--shift must name a shift of this home.')
  if (lease) await supervise(await handleOf(world, claim), lease, termination())
  return { json: { ok: true }, text: '' }
}
