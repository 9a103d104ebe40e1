import { type Rule, ruleNames } from '../../events/values.js'
import { mindOf } from '../../projections/home.js'
import type { Shift } from '../../projections/shift/state.js'
import { decideAutonomy } from '../../rules/shift/terms.js'
import { shareRevocations } from '../hosts/revocations.js'
import { reachContexts } from '../hosts/roster.js'
import { propagate } from '../merge/refresh.js'
import { actorOf } from '../ports.js'
import { registryOf } from '../registry.js'
import type { ShiftContext } from '../shift/context.js'
import { followInCheckout, type Outcome, request } from './request.js'

/** A closed shift is told too, or its status and its digest would go on asking for this. */
async function lift(context: ShiftContext, rule: Rule): Promise<string[]> {
  const others = ({ revoked }: Shift) => revoked.filter((revocation) => revocation.rule !== rule)
  await request(context, `reinstate ${ruleNames[rule]}`, (shift) => decideAutonomy(shift, others(shift)))
  return followInCheckout(context, await propagate(context))
}

/** Gives a revoked rule back to the Mind of any of its shifts. What revoked it cannot do so a second time. */
export async function reinstate(known: ShiftContext, rule: Rule): Promise<Outcome> {
  const { ports, claim } = known
  const { mind } = claim
  // A home that has not joined a shared shift has not heard of what was revoked there.
  await shareRevocations(known)
  const registry = registryOf(ports)
  const causes = mindOf(await registry.state(), mind).revoked.filter((revocation) => revocation.rule === rule)
  const events = await registry.transact(actorOf(ports, 'person'), (state) =>
    mindOf(state, mind).revoked.some((it) => it.rule === rule)
      ? [{ type: 'rule.reinstated', data: { mind, rule } }]
      : [],
  )
  if (events.length === 0) return { changed: false, message: `The ${ruleNames[rule]} rule is not revoked.` }
  const contexts = await reachContexts(ports, claim)
  const advice: string[] = []
  for (const context of contexts) {
    if (context === contexts.at(-1) || causes.some(({ slot }) => slot === context.claim.slot))
      advice.push(...(await lift(context, rule)))
  }
  return { changed: true, message: [`The ${ruleNames[rule]} rule is reinstated.`, ...new Set(advice)].join('\n') }
}
