import { join } from 'node:path'
import { type MindRecord, mindOf, type Registry, registryProjection } from '../projections/home.js'
import type { Journal } from '../store/log.js'
import { actorOf, type Ports } from './ports.js'

export function homeLedger(ports: Ports): string {
  return join(ports.home.path, 'ledger.jsonl')
}

export function registryOf(ports: Ports): Journal<Registry> {
  return ports.journal(homeLedger(ports), registryProjection)
}

/** What this home's ledger says of a Mind. */
export async function knownMind(ports: Ports, root: string): Promise<MindRecord> {
  return registryOf(ports).copy((registry) => mindOf(registry, root))
}

/** Has the dispatcher look after a Mind. */
export async function registerMind(ports: Ports, root: string, config: string | null): Promise<void> {
  await registryOf(ports).transact(actorOf(ports, 'person'), (registry) => {
    const known = mindOf(registry, root)
    return known.registered && known.config === config
      ? []
      : [{ type: 'mind.registered', data: { mind: root, config } }]
  })
}

/** Returns whether the Mind was registered. Its folder need not exist. */
export async function forgetMind(ports: Ports, root: string): Promise<boolean> {
  const events = await registryOf(ports).transact(actorOf(ports, 'person'), (registry) =>
    mindOf(registry, root).registered ? [{ type: 'mind.forgotten', data: { mind: root } }] : [],
  )
  return events.length > 0
}

/** The Minds that the dispatcher looks after, each with its configuration if that is not the Mind's own file. */
export async function registeredMinds(ports: Ports): Promise<Map<string, string | null>> {
  const { minds } = await registryOf(ports).state()
  return new Map([...minds].flatMap(([root, { registered, config }]) => (registered ? [[root, config]] : [])))
}
