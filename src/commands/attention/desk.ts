import { join } from 'node:path'
import type { Mind } from '../../adapters/ports/mind.js'
import type { Config } from '../../documents/config.js'
import { attentionProjection } from '../../projections/attention/projection.js'
import { type Residue, residueOf } from '../../projections/attention/residue.js'
import { type Attention, type Desk, deskOf } from '../../projections/attention/state.js'
import type { Journal } from '../../store/log.js'
import { deriveCached, shiftSources } from '../derive.js'
import { homeLedger } from '../registry.js'
import type { World } from '../world.js'

/** A Mind whose pending work is being seen to. */
export interface Scene {
  world: World
  mind: Mind
  settings: Config['attention']
}

export async function sceneAt(
  world: World,
  root: string,
  config: string | null,
): Promise<Scene & { configStamp: string }> {
  const mind = world.mind(root, config)
  const configStamp = `${config} ${world.files.stamp(config ?? join(root, 'shiftledger.yaml'))}`
  return { world, mind, configStamp, settings: (await mind.config()).attention }
}

export function attentionOf(world: World): Journal<Attention> {
  return world.journal(homeLedger(world), attentionProjection)
}

export async function deskNow(world: World, mind: Mind): Promise<Desk> {
  return attentionOf(world).copy((attention) => deskOf(attention, mind.root))
}

/** What is left of each of a Mind's shifts, oldest first. Only a ledger that has grown is opened. */
export async function residuesOf(world: World, mind: Mind): Promise<Residue[]> {
  return deriveCached(world, `residues ${mind.root}`, await shiftSources(world, mind.root, residueOf))
}

/** Where a staged candidate's draft can be read, and edited before it is accepted. */
export function candidateFile(world: World, item: number): string {
  return join(world.home.path, '_candidates', `${item}.md`)
}
