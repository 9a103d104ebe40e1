import type { Config } from '../../documents/config.js'
import { residueOf } from '../../projections/attention/residue.js'
import type { Handle } from '../handle.js'
import { type ChainOptions, type ChainResult, detachChain, runChain } from './chain.js'
import type { Scene } from './desk.js'
import { reflectStep } from './reflect.js'
import { type Ended, endedIn, endedSessions } from './sessions.js'

/** The work that ended last: one run of an automation, or the sessions of one shift. */
async function justEnded({ world, mind }: Scene, named: string | undefined): Promise<Ended[]> {
  const sessions = await endedSessions(world, mind)
  const slot = named ?? sessions[0]?.slot
  return slot ? sessions.filter((session) => session.slot === slot) : sessions.slice(0, 1)
}

export function postWork(scene: Scene, slot: string | undefined, options: ChainOptions): Promise<ChainResult> {
  return runChain(scene, 'post-work', [reflectStep(scene, () => justEnded(scene, slot))], options)
}

/** The built-in takes a moment, and runs here. A command may take minutes, so it is left to a process of its own. */
export async function reflectOnShift(handle: Handle, { attention: settings }: Config): Promise<void> {
  const { world, mind, claim, journal } = handle
  const { sessions } = residueOf(await journal.state())
  if (sessions.length === 0 || !settings.reflect.enabled) return
  if (settings.reflect.command) return detachChain(world, ['phase', 'post-work', '--shift', claim.slot], claim)
  const scene = { world, mind, settings }
  const offered = async (): Promise<Ended[]> => endedIn(claim.slot, sessions, async () => handle).reverse()
  await runChain(scene, 'post-work', [reflectStep(scene, offered)], {})
}
