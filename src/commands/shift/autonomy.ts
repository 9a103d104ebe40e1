import type { Revocation } from '../../events/values.js'
import { mindOf, revocationKey } from '../../projections/home.js'
import { pooledRevocations } from '../../rules/hosts/terms.js'
import { revocationsOf } from '../../rules/shift/autonomy.js'
import { decideAutonomy } from '../../rules/shift/terms.js'
import { shareRevocations } from '../hosts/revocations.js'
import { actorOf } from '../ports.js'
import { registryOf } from '../registry.js'
import type { ShiftContext } from './context.js'

/**
 * Revokes, on the home ledger, each rule whose revert condition this shift has newly met, and records in the shift's
 * own ledger what is then in force. `found` adds what an audit found.
 */
export async function reviewAutonomy(context: ShiftContext, found: Revocation[] = []): Promise<void> {
  const { ports, claim, journal } = context
  const actor = actorOf(ports, 'orchestrator')
  const registry = registryOf(ports)
  const met = [...revocationsOf(await journal.state()), ...found]
  await registry.transact(actor, (state) =>
    met
      .filter((revocation) => !mindOf(state, claim.mind).everRevoked.has(revocationKey(revocation)))
      .map((revocation) => ({ type: 'rule.revoked', data: { mind: claim.mind, ...revocation } })),
  )
  await shareRevocations(context)
  const home = await registry.copy((state) => mindOf(state, claim.mind))
  // A closed shift's record takes only what it caused itself.
  await journal.transact(actor, (shift) =>
    shift.closed && met.length === 0
      ? []
      : decideAutonomy(shift, claim.shared ? pooledRevocations(shift, home) : home.revoked),
  )
}
