import { join } from 'node:path'
import { actorOf, type Ports } from '../../commands/ports.js'
import type { MindRef } from '../../commands/shift/context.js'
import { isGone } from '../../commands/shift/tick-lock.js'
import { type Refusal, refusal } from '../../events/refusals.js'
import { Failure, messageOf } from '../../failure.js'
import { limits } from '../../limits.js'
import { clip, oneLine } from '../../text/printable.js'
import type { Chain, StepReport } from '../events.js'
import { type InboxState, inboxOf } from '../projections/state.js'
import { refuseBusy, refuseInCooldown, unendedChains } from '../rules/cooldowns.js'
import { attentionOf, inboxNow, type MindContext } from './context.js'

export type Outcome = Omit<StepReport, 'step'>

/** One step of a chain. With `dryRun` it changes and starts nothing, and says what it would do. */
export interface Step {
  name: StepReport['step']
  enabled: boolean
  run(dryRun: boolean): Promise<Outcome>
}

export const empty = (detail: string): Outcome => ({ outcome: 'empty', detail })
export const ran = (detail: string): Outcome => ({ outcome: 'ran', detail })

/** What was done, and what went wrong on the way. */
export function outcomeOf(done: string, troubles: string[]): Outcome {
  return troubles.length === 0 ? ran(done) : { outcome: 'failed', detail: [...new Set(troubles), done].join('; ') }
}

/** A step that throws has failed, and costs the next one nothing. */
export async function reportOf({ name, enabled, run }: Step, dryRun: boolean): Promise<StepReport> {
  if (!enabled) return { step: name, outcome: 'off', detail: `attention.${name}.enabled is false` }
  const { outcome, detail } = await run(dryRun).catch(
    (error): Outcome => ({ outcome: 'failed', detail: messageOf(error) }),
  )
  return { step: name, outcome, detail: clip(oneLine(detail), limits.itemChars) }
}

/** The output of a command that replaces a step. Like an automation, it gets no briefing and cannot act as the person. */
export async function ask({ ports, mind, settings }: MindContext, command: string[], input: unknown): Promise<string> {
  const { stdout, error } = await ports.exec(command, {
    cwd: mind.root,
    input: `${JSON.stringify(input)}\n`,
    env: { SHIFTLEDGER_AUTOMATION: 'attention', SHIFTLEDGER_HOME: ports.home.path },
    timeout: settings.step_timeout,
    group: true,
  })
  if (error === undefined) return ports.mask(stdout)
  throw new Failure('step-failed', `${command[0]} failed: ${clip(error, 300)}`)
}

export function linesIn(output: string): string[] {
  return output.split('\n').flatMap((line) => oneLine(line).replace(/^[-*] /, '') || [])
}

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
  { ports, mind, settings }: MindContext,
  chain: Chain,
  force: boolean,
): Promise<(inboxState: InboxState, now: number) => Refusal | undefined> {
  const cooldown = force ? 0 : settings.cooldowns[chain === 'idle' ? 'idle' : 'phase']
  const stop = (await ports.home.stopFile()) && refusal('stopped', 'a STOP is in force for the whole home')
  const dead = new Set<string>()
  for (const [, { holder, startedAt }] of unendedChains(await inboxNow(ports, mind), ports.clock.now())) {
    if (await isGone(ports, holder)) dead.add(startedAt)
  }
  return (inboxState, now) =>
    stop ?? refuseInCooldown(inboxState, chain, cooldown, now) ?? refuseBusy(inboxState, dead, now)
}

async function claim(mindContext: MindContext, chain: Chain, options: ChainOptions): Promise<Refusal | undefined> {
  const { ports, mind } = mindContext
  const refuse = await guardFor(mindContext, chain, options.force ?? false)
  if (options.dryRun) return refuse(await inboxNow(ports, mind), ports.clock.now())
  const holder = await ports.processes.self()
  let refused: Refusal | undefined
  await attentionOf(ports).transact(actorOf(ports, 'dispatcher'), (attention, now) => {
    refused = refuse(inboxOf(attention, mind.root), now)
    return refused ? [] : [{ type: 'chain.started', data: { mind: mind.root, chain, holder } }]
  })
  return refused
}

/** Claims a chain, runs its steps in order, and records what each did. */
export async function runChain(
  mindContext: MindContext,
  chain: Chain,
  steps: Step[],
  options: ChainOptions,
): Promise<ChainResult> {
  const { ports, mind } = mindContext
  const { dryRun = false } = options
  const refused = await claim(mindContext, chain, options)
  if (refused) return skipped(chain, refused, options)
  const reports: StepReport[] = []
  for (const step of steps) {
    const report = await reportOf(step, dryRun)
    reports.push({ ...report, detail: ports.mask(report.detail) })
  }
  if (!dryRun) {
    const data = { mind: mind.root, chain, steps: reports }
    await attentionOf(ports).transact(actorOf(ports, 'dispatcher'), () => [{ type: 'chain.ended', data }])
  }
  return { chain, ran: !dryRun, dryRun, skipped: null, steps: reports }
}

/** Leaves a chain to a process of its own. `command` is the one that a person would type. */
export function detachChain(ports: Ports, command: string[], { mind, config }: MindRef): Promise<void> {
  const args = [...command, '--mind', mind, ...(config ? ['--config', config] : [])]
  return ports.processes.detach(args, join(ports.home.path, 'attention.log'))
}
