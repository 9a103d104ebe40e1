import { mindOf } from '../../projections/home.js'
import { adoptRevocations } from '../../rules/hosts/terms.js'
import { actorOf } from '../ports.js'
import { registryOf } from '../registry.js'
import type { ShiftContext } from '../shift/context.js'

/** Records in this home what was revoked or reinstated on a shared shift's other hosts. */
export async function shareRevocations({ ports, claim, journal }: ShiftContext): Promise<void> {
  if (!claim.shared) return
  await journal.state()
  await registryOf(ports).transact(actorOf(ports, 'orchestrator'), (registry) =>
    adoptRevocations(journal.lastKnown(), claim.mind, mindOf(registry, claim.mind)),
  )
}
