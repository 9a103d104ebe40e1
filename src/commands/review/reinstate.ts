import type { Rule } from '../../events/values.js'
import { mindOf } from '../../projections/home/registry.js'
import type { Shift } from '../../projections/shift/state.js'
import { decideAutonomy } from '../../rules/amend.js'
import { propagate } from '../close-out/refresh.js'
import type { Handle } from '../handle.js'
import { shareRevocations } from '../hosts/revocations.js'
import { reachHandles } from '../hosts/roster.js'
import { registryOf } from '../registry.js'
import { actorOf } from '../world.js'
import { type Outcome, request } from './request.js'

/** A closed shift is told too, or its status and its digest would go on asking for this. */
async function lift(handle: Handle, rule: Rule): Promise<void> {
  const others = ({ revoked }: Shift) => revoked.filter((revocation) => revocation.rule !== rule)
  await request(handle, `reinstate ${rule}`, (shift) => decideAutonomy(shift, others(shift)))
  await propagate(handle)
}

/** Gives a revoked rule back to the Mind of any of its shifts. What revoked it cannot do so a second time. */
export async function reinstate(known: Handle, rule: Rule): Promise<Outcome> {
  const { world, claim } = known
  const { mind } = claim
  // A home that has not joined a shared shift has not heard of what was revoked there.
  await shareRevocations(known)
  const registry = registryOf(world)
  const causes = mindOf(await registry.state(), mind).revoked.filter((revocation) => revocation.rule === rule)
  const events = await registry.transact(actorOf(world, 'person'), (state) =>
    mindOf(state, mind).revoked.some((it) => it.rule === rule)
      ? [{ type: 'rule.reinstated', data: { mind, rule } }]
      : [],
  )
  if (events.length === 0) return { changed: false, message: `The ${rule} rule is not revoked.` }
  const handles = await reachHandles(world, claim)
  for (const handle of handles) {
    if (handle === handles.at(-1) || causes.some(({ slot }) => slot === handle.claim.slot)) await lift(handle, rule)
  }
  return { changed: true, message: `The ${rule} rule is reinstated.` }
}
