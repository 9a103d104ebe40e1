import { text } from 'node:stream/consumers'
import { supervise } from '../../commands/lease/supervise.js'
import { registryOf } from '../../commands/registry.js'
import { contextOf } from '../../commands/shift/context.js'
import { Failure } from '../../failure.js'
import type { Handler } from '../command.js'
import { textOption } from '../options.js'
import { termination } from '../signals.js'

export const handler: Handler = async (call) => {
  // An earlier release's watcher, still running after an upgrade, names the lease on standard input, or none.
  const lease = call.args[0] ?? (await text(process.stdin))
  const ports = await call.ports()
  const claim = (await registryOf(ports).state()).claims.get(textOption(call, 'shift') ?? '')
  if (!claim) throw new Failure('usage', '--shift must name a shift of this home.')
  if (lease) await supervise(await contextOf(ports, claim), lease, termination())
  return { json: { ok: true }, text: '' }
}
