import { automationsProjection } from '../../projections/automations/projection.js'
import {
  type AutomationRecord,
  type AutomationRef,
  type Automations,
  recordOf,
} from '../../projections/automations/state.js'
import type { Journal } from '../../store/log.js'
import { homeLedger } from '../registry.js'
import type { World } from '../world.js'

export function automationsOf(world: World): Journal<Automations> {
  return world.journal(homeLedger(world), automationsProjection)
}

export async function recordNow(world: World, ref: AutomationRef): Promise<AutomationRecord> {
  return automationsOf(world).copy((automations) => recordOf(automations, ref))
}
