import type { Revocation } from '../events/values.js'
import type { DataOf } from '../events/vocabulary.js'
import { evolveBy, type Projection } from './projection.js'

export type Claim = DataOf<'shift.claimed'> & { open: boolean }

export interface MindRecord {
  /** Whether the dispatcher looks after it. A Mind that only ran shifts by hand is not registered. */
  registered: boolean
  config: string | null
  /** Why each of these slots could not open. */
  refused: Map<string, string>
  /** Records whose review minutes were given here, though their shifts ran elsewhere. */
  reviewed: Set<string>
  revoked: Revocation[]
  /** Every revocation so far, reinstated or not, so that one event revokes once. */
  everRevoked: Set<string>
}

/** What the home ledger says of Minds and their shifts. */
export interface Registry {
  /** By root. */
  minds: Map<string, MindRecord>
  /** By slot, oldest first. */
  claims: Map<string, Claim>
}

export function revocationKey({ rule, slot, seq }: Revocation): string {
  return `${rule} ${slot} ${seq}`
}

export function mindOf(registry: Registry, root: string): MindRecord {
  const known = registry.minds.get(root)
  return (
    known ?? {
      registered: false,
      config: null,
      refused: new Map(),
      reviewed: new Set(),
      revoked: [],
      everRevoked: new Set(),
    }
  )
}

function getOrAdd(registry: Registry, root: string): MindRecord {
  const mind = mindOf(registry, root)
  registry.minds.set(root, mind)
  return mind
}

export function claimsOf(registry: Registry, root: string): Claim[] {
  return [...registry.claims.values()].filter((claim) => claim.mind === root)
}

export function openClaimOf(registry: Registry, root: string): Claim | undefined {
  return claimsOf(registry, root).find(({ open }) => open)
}

export const registryProjection: Projection<Registry> = {
  name: 'registry',
  initial: () => ({ minds: new Map(), claims: new Map() }),
  evolve: evolveBy<Registry>({
    'mind.registered'(registry, { data }) {
      Object.assign(getOrAdd(registry, data.mind), { registered: true, config: data.config })
    },
    'mind.forgotten'(registry, { data }) {
      getOrAdd(registry, data.mind).registered = false
    },
    'shift.claimed'(registry, { data }) {
      registry.claims.set(data.slot, { ...data, open: true })
      getOrAdd(registry, data.mind).refused.delete(data.slot)
    },
    'shift.moved'(registry, { data }) {
      const claim = registry.claims.get(data.slot)
      if (claim) claim.shared = data.shared
    },
    'shift.released'(registry, { data }) {
      const claim = registry.claims.get(data.slot)
      if (claim) claim.open = false
    },
    'brief.refused'(registry, { data }) {
      getOrAdd(registry, data.mind).refused.set(data.slot, data.reason)
    },
    'brief.reviewed'(registry, { data }) {
      getOrAdd(registry, data.mind).reviewed.add(data.slot)
    },
    'rule.revoked'(registry, { data: { mind: root, ...revocation } }) {
      const mind = getOrAdd(registry, root)
      mind.revoked = [...mind.revoked, revocation]
      mind.everRevoked.add(revocationKey(revocation))
    },
    'rule.reinstated'(registry, { data }) {
      const mind = getOrAdd(registry, data.mind)
      mind.revoked = mind.revoked.filter(({ rule }) => rule !== data.rule)
    },
  }),
}
