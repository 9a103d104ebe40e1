import type { Revocation } from '../../events/values.js'
import { mindOf, revocationKey } from '../../projections/home/registry.js'
import { decideAutonomy } from '../../rules/amend.js'
import { revocationsOf } from '../../rules/autonomy.js'
import { pooledRevocations } from '../../rules/hosts/revocations.js'
import type { Handle } from '../handle.js'
import { shareRevocations } from '../hosts/revocations.js'
import { registryOf } from '../registry.js'
import { actorOf } from '../world.js'

/**
 * Revokes, on the home ledger, each rule whose revert condition this shift has newly met, and records in the shift's
 * own ledger what is then in force. `found` adds what an audit found.
 */
export async function reviewAutonomy(handle: Handle, found: Revocation[] = []): Promise<void> {
  const { world, claim, journal } = handle
  const actor = actorOf(world, 'orchestrator')
  const registry = registryOf(world)
  const met = [...revocationsOf(await journal.state()), ...found]
  await registry.transact(actor, (state) =>
    met
      .filter((revocation) => !mindOf(state, claim.mind).everRevoked.has(revocationKey(revocation)))
      .map((revocation) => ({ type: 'rule.revoked', data: { mind: claim.mind, ...revocation } })),
  )
  await shareRevocations(handle)
  const home = await registry.copy((state) => mindOf(state, claim.mind))
  // A closed shift's record takes only what it caused itself.
  await journal.transact(actor, (shift) =>
    shift.closed && met.length === 0
      ? []
      : decideAutonomy(shift, claim.shared ? pooledRevocations(shift, home) : home.revoked),
  )
}
