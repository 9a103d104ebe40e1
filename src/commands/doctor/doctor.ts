import type { Mind } from '../../adapters/ports/mind.js'
import { checkAttention } from '../../attention/commands/doctor.js'
import { checkAutomations } from '../../automations/commands/doctor.js'
import { Failure, messageOf } from '../../failure.js'
import { readBrief } from '../plan/read-brief.js'
import type { Ports } from '../ports.js'
import type { ShiftRef } from '../shift/context.js'
import { checkAgents } from './agents.js'
import { type Check, type CheckGroup, type DoctorContext, failed, ok } from './check.js'
import { checkLive } from './live.js'
import { checkMachine, checkStore } from './machine.js'
import { checkHolds, checkMind } from './mind.js'
import { checkRepos } from './repos.js'
import { checkSandbox } from './sandbox.js'
import { checkCluster, checkHeart, checkNotifiers } from './services.js'

/** In the order that they are shown. */
const groups: Record<string, CheckGroup> = {
  machine: checkMachine,
  sandbox: checkSandbox,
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

async function runGroups(context: DoctorContext): Promise<Check[]> {
  const { processes } = context.ports
  await processes.markDescendants()
  const running = Object.entries(groups).map(([name, group]) =>
    group(context).catch((error): Check[] => [{ name, ...failed(messageOf(error)) }]),
  )
  const found = (await Promise.all(running)).flat()
  // A repo's `setup` may have started a server.
  await processes.endDescendants(context.config.timing.kill)
  return context.live ? [...found, ...(await checkLive(context, found))] : found
}

/** Looks at all that a night depends on. It starts a session only if `live`, and mends only a private file that git would publish. */
export async function doctor(
  ports: Ports,
  mind: Mind,
  ref: ShiftRef | undefined,
  options: Pick<DoctorContext, 'trialPush' | 'live' | 'signal'>,
): Promise<Checkup> {
  const config = await mind.config().catch((error) => {
    if (error instanceof Failure) return error
    throw error
  })
  if (config instanceof Failure) {
    const message = `${ports.mask(config.message)}\nMend that first: every other check depends on it.`
    return { ok: false, checks: [{ name: 'config', ...failed(message) }] }
  }
  const next = ref && { ref, brief: (await readBrief(mind, ref.brief, ports.clock.now())).brief }
  const found = await runGroups({ ports, mind, config, next, ...options })
  const checks = [
    { name: 'config', ...ok('it reads') },
    ...found.map((check) => ({ ...check, message: ports.mask(check.message) })),
  ]
  return { ok: checks.every(({ status }) => status !== 'failed'), checks }
}
