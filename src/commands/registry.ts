import { join } from 'node:path'
import { type MindRecord, mindOf, type Registry, registryProjection } from '../projections/home/registry.js'
import type { Journal } from '../store/log.js'
import { actorOf, type World } from './world.js'

export function homeLedger(world: World): string {
  return join(world.home.path, 'ledger.jsonl')
}

export function registryOf(world: World): Journal<Registry> {
  return world.journal(homeLedger(world), registryProjection)
}

/** What this home's ledger says of a Mind. */
export async function knownMind(world: World, root: string): Promise<MindRecord> {
  return registryOf(world).copy((registry) => mindOf(registry, root))
}

/** Has the dispatcher look after a Mind. */
export async function registerMind(world: World, root: string, config: string | null): Promise<void> {
  await registryOf(world).transact(actorOf(world, 'person'), (registry) => {
    const known = mindOf(registry, root)
    return known.registered && known.config === config
      ? []
      : [{ type: 'mind.registered', data: { mind: root, config } }]
  })
}

/** Returns whether the Mind was registered. Its folder need not exist. */
export async function forgetMind(world: World, root: string): Promise<boolean> {
  const events = await registryOf(world).transact(actorOf(world, 'person'), (registry) =>
    mindOf(registry, root).registered ? [{ type: 'mind.forgotten', data: { mind: root } }] : [],
  )
  return events.length > 0
}

/** The Minds that the dispatcher looks after, each with its configuration if that is not the Mind's own file. */
export async function registeredMinds(world: World): Promise<Map<string, string | null>> {
  const { minds } = await registryOf(world).state()
  return new Map([...minds].flatMap(([root, { registered, config }]) => (registered ? [[root, config]] : [])))
}
