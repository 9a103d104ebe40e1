import { mindOf } from '../../projections/home/registry.js'
import { adoptRevocations } from '../../rules/hosts/revocations.js'
import type { Handle } from '../handle.js'
import { registryOf } from '../registry.js'
import { actorOf } from '../world.js'

/** Records in this home what was revoked or reinstated on a shared shift's other hosts. */
export async function shareRevocations({ world, claim, journal }: Handle): Promise<void> {
  if (!claim.shared) return
  await journal.state()
  await registryOf(world).transact(actorOf(world, 'orchestrator'), (registry) =>
    adoptRevocations(journal.lastKnown(), claim.mind, mindOf(registry, claim.mind)),
  )
}
