import { join } from 'node:path'
import type { Chain, StepReport } from '../../events/home/attention.js'
import type { Refusal } from '../../events/refusals.js'
import { refusal } from '../../events/refusals.js'
import { type Desk, deskOf } from '../../projections/attention/state.js'
import { refuseBusy, refuseInCooldown, unendedChains } from '../../rules/attention/chains.js'
import type { MindRef } from '../handle.js'
import { isGone } from '../shift/turn.js'
import { actorOf, type World } from '../world.js'
import { attentionOf, deskNow, type Scene } from './desk.js'
import { reportOf, type Step } from './step.js'

export interface ChainOptions {
  dryRun?: boolean
  /** Run within the cooldown. */
  force?: boolean
}

export interface ChainResult {
  chain: Chain
  ran: boolean
  dryRun: boolean
  /** Why it did not run, or would not. */
  skipped: Refusal | null
  steps: StepReport[]
}

export function skipped(chain: Chain, why: Refusal, { dryRun = false }: ChainOptions): ChainResult {
  return { chain, ran: false, dryRun, skipped: why, steps: [] }
}

/** Looks at STOP and at the holders of claims, and returns the guard ladder that goes by what was seen. */
export async function guardFor(
  { world, mind, settings }: Scene,
  chain: Chain,
  force: boolean,
): Promise<(desk: Desk, now: number) => Refusal | undefined> {
  const cooldown = force ? 0 : settings.cooldowns[chain === 'idle' ? 'idle' : 'phase']
  const stop = (await world.home.stopFile()) && refusal('stopped', 'a STOP is in force for the whole home')
  const dead = new Set<string>()
  for (const [, { holder, startedAt }] of unendedChains(await deskNow(world, mind), world.clock.now())) {
    if (await isGone(world, holder)) dead.add(startedAt)
  }
  return (desk, now) => stop ?? refuseInCooldown(desk, chain, cooldown, now) ?? refuseBusy(desk, dead, now)
}

async function claim(scene: Scene, chain: Chain, options: ChainOptions): Promise<Refusal | undefined> {
  const { world, mind } = scene
  const refuse = await guardFor(scene, chain, options.force ?? false)
  if (options.dryRun) return refuse(await deskNow(world, mind), world.clock.now())
  const holder = await world.processes.self()
  let refused: Refusal | undefined
  await attentionOf(world).transact(actorOf(world, 'dispatcher'), (attention, now) => {
    refused = refuse(deskOf(attention, mind.root), now)
    return refused ? [] : [{ type: 'chain.started', data: { mind: mind.root, chain, holder } }]
  })
  return refused
}

/** Claims a chain, runs its steps in order, and records what each did. */
export async function runChain(scene: Scene, chain: Chain, steps: Step[], options: ChainOptions): Promise<ChainResult> {
  const { world, mind } = scene
  const { dryRun = false } = options
  const refused = await claim(scene, chain, options)
  if (refused) return skipped(chain, refused, options)
  const reports: StepReport[] = []
  for (const step of steps) {
    const report = await reportOf(step, dryRun)
    reports.push({ ...report, detail: world.mask(report.detail) })
  }
  if (!dryRun) {
    const data = { mind: mind.root, chain, steps: reports }
    await attentionOf(world).transact(actorOf(world, 'dispatcher'), () => [{ type: 'chain.ended', data }])
  }
  return { chain, ran: !dryRun, dryRun, skipped: null, steps: reports }
}

/** Leaves a chain to a process of its own. `command` is the one that a person would type. */
export function detachChain(world: World, command: string[], { mind, config }: MindRef): Promise<void> {
  const args = [...command, '--mind', mind, ...(config ? ['--config', config] : [])]
  return world.processes.detach(args, join(world.home.path, 'attention.log'))
}
