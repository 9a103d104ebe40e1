import type { Mind } from '../../adapters/ports/mind.js'
import { Failure, messageOf } from '../../failure.js'
import type { ShiftRef } from '../handle.js'
import { readBrief } from '../shift/read-brief.js'
import type { World } from '../world.js'
import { checkAgents } from './agents.js'
import { checkAttention } from './attention.js'
import { checkAutomations } from './automations.js'
import { type Check, type Family, failed, type Night, ok } from './check.js'
import { checkCluster } from './cluster.js'
import { checkHeart } from './heart.js'
import { checkHolds } from './holds.js'
import { checkLive } from './live.js'
import { checkMachine } from './machine.js'
import { checkMind } from './mind.js'
import { checkNotifiers } from './notifiers.js'
import { checkRepos } from './repos.js'
import { checkStore } from './store.js'

/** In the order that they are shown. */
const families: Record<string, Family> = {
  machine: checkMachine,
  agents: checkAgents,
  repos: checkRepos,
  mind: checkMind,
  store: checkStore,
  heart: checkHeart,
  notify: checkNotifiers,
  cluster: checkCluster,
  holds: checkHolds,
  automations: checkAutomations,
  attention: checkAttention,
}

interface Checkup {
  /** No check failed. There may be warnings. */
  ok: boolean
  checks: Check[]
}

async function runFamilies(night: Night): Promise<Check[]> {
  const { processes } = night.world
  await processes.markDescendants()
  const running = Object.entries(families).map(([name, family]) =>
    family(night).catch((error): Check[] => [{ name, ...failed(messageOf(error)) }]),
  )
  const found = (await Promise.all(running)).flat()
  // A repo's `setup` may have started a server.
  await processes.endDescendants(night.config.timing.kill)
  return night.live ? [...found, ...(await checkLive(night, found))] : found
}

/** Looks at all that a night depends on. It starts a session only if `live`, and mends only a private file that git would publish. */
export async function doctor(
  world: World,
  mind: Mind,
  ref: ShiftRef | undefined,
  options: Pick<Night, 'ring' | 'live' | 'signal'>,
): Promise<Checkup> {
  const config = await mind.config().catch((error) => {
    if (error instanceof Failure) return error
    throw error
  })
  if (config instanceof Failure) {
    const message = `${world.mask(config.message)}\nMend that first: every other check depends on it.`
    return { ok: false, checks: [{ name: 'config', ...failed(message) }] }
  }
  const next = ref && { ref, brief: (await readBrief(mind, ref.brief, world.clock.now())).brief }
  const found = await runFamilies({ world, mind, config, next, ...options })
  const checks = [
    { name: 'config', ...ok('it reads') },
    ...found.map((check) => ({ ...check, message: world.mask(check.message) })),
  ]
  return { ok: checks.every(({ status }) => status !== 'failed'), checks }
}
