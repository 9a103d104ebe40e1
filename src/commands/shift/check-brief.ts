import type { ParsedBrief } from '../../documents/brief/parse.js'
import type { Config } from '../../documents/config.js'
import type { Problem } from '../../documents/problem.js'
import type { Brief } from '../../events/brief.js'
import type { Refusal } from '../../events/refusals.js'
import { witnessCommandOf } from '../../events/task.js'
import { Failure } from '../../failure.js'
import { mayStart } from '../../projections/standing.js'
import { plural } from '../../projections/text.js'
import { refuseRevoked } from '../../rules/autonomy.js'
import { refuseKindOfTask } from '../../rules/close-out/guards.js'
import { refuseWindow } from '../../rules/grant.js'
import { isNamed } from '../../rules/plan/scope.js'
import type { ShiftRef } from '../handle.js'
import { reachHandle } from '../hosts/roster.js'
import { knownMind } from '../registry.js'
import { agentFor } from '../sessions/agents.js'
import type { World } from '../world.js'
import { closedAlready, refuseByRecord, refuseRanElsewhere, refuseRival, rivalOf } from './clearance.js'
import type { Previewed } from './preview.js'
import { preview } from './preview.js'
import { refuseMissingProgram } from './programs.js'
import { readBrief } from './read-brief.js'

interface BriefCheck {
  ok: boolean
  errors: Problem[]
  warnings: Problem[]
  brief: Brief | null
  /** Each task that would run, and what would keep it from merging unattended. */
  tasks: { id: string; unattended: boolean; reason: string | null }[]
}

type Findings = Pick<ParsedBrief, 'errors' | 'warnings' | 'lines'>

function note({ lines }: Findings, problems: Problem[], key: string, message: string): void {
  problems.push({ line: lines.keys.get(key) ?? 1, message })
}

async function refuseOpening(world: World, ref: ShiftRef, now: number): Promise<Refusal | undefined> {
  const rival = await rivalOf(world, ref)
  return (
    (await refuseRanElsewhere(world.mind(ref.mind, ref.config), ref.slot)) ??
    (rival && (await refuseRival(rival, now))) ??
    refuseByRecord(world, ref, now)
  )
}

/** A closed shift's record is still sound. One with a new review-at was meant to run again, and never would. */
async function checkSlot(
  world: World,
  ref: ShiftRef,
  found: Findings,
  brief: Brief | undefined,
  now: number,
): Promise<void> {
  const shift = await (await reachHandle(world, ref))?.journal.state()
  const refused = shift ? undefined : await refuseOpening(world, ref, now)
  if (refused) found.errors.push({ line: 1, message: refused.reason })
  if (!shift?.closed) return
  const isReused = brief !== undefined && brief.reviewAt !== shift.brief.reviewAt
  note(found, isReused ? found.errors : found.warnings, 'reviewAt', closedAlready(ref.slot))
}

async function whyAttended(
  world: World,
  ref: ShiftRef,
  brief: Brief,
  config: Config,
  { task, repos }: Previewed,
): Promise<string | undefined> {
  const repo = repos[0] === undefined ? undefined : await world.worktrees.find(config, ref.mind, repos[0])
  const { revoked } = await knownMind(world, ref.mind)
  const refused = (task && refuseKindOfTask(task, repos.length)) ?? refuseRevoked(revoked, 'merge')
  if (refused) return refused.reason
  if (!repo) return 'it has no repo'
  if (repo.forge === 'git' && !repo.check) return `the repo ${repo.name} has no \`check\` command`
  if (brief.shadow) return 'this is a shadow shift'
  return brief.mergeCap === 0 ? 'merge-cap is 0' : undefined
}

function checkSessions(found: Findings, brief: Brief, running: Previewed[], tasks: BriefCheck['tasks']): void {
  const named = running.filter(({ source }) => source === 'named').length
  const witnesses = running.filter(
    ({ task }, index) => tasks[index]?.unattended && task && !witnessCommandOf(task),
  ).length
  const needed = Math.max(named, 1) + Math.min(witnesses, brief.mergeCap)
  if (brief.shadow || running.length === 0 || needed <= brief.maxSessions) return
  const lack =
    named > brief.maxSessions ? `too few for ${plural(named, 'named task')}` : 'which leaves none for a witness agent'
  note(
    found,
    found.warnings,
    'maxSessions',
    `max-sessions is ${brief.maxSessions}, ${lack}. Raise it to ${needed} or more.`,
  )
}

async function checkTasks(
  world: World,
  ref: ShiftRef,
  found: Findings,
  brief: Brief,
  config: Config,
): Promise<BriefCheck['tasks']> {
  const { plan, facts } = await preview(world, ref, brief, config)
  const running = plan.filter(mayStart)
  for (const { id, reason } of plan.filter((entry) => entry.source === 'named' && !running.includes(entry))) {
    found.warnings.push({ line: found.lines.tasks.get(id) ?? 1, message: `${id} will not start: ${reason}.` })
  }
  for (const [id, { slot, awaited }] of facts.earlier) {
    if (awaited && !isNamed(brief, id))
      note(found, found.warnings, 'tasks', `${id} is ready to go on from ${slot}. Name it here.`)
  }
  if (running.length === 0) note(found, found.warnings, 'tasks', 'no task would start. `shiftledger plan` says why.')
  const tasks: BriefCheck['tasks'] = []
  for (const entry of running) {
    const reason = await whyAttended(world, ref, brief, config, entry)
    tasks.push({ id: entry.id, unattended: reason === undefined, reason: reason ?? null })
  }
  checkSessions(found, brief, running, tasks)
  return tasks
}

async function checkAgents(world: World, found: Findings, brief: Brief, config: Config): Promise<void> {
  // Only a warning, since a brief may be checked on another machine than the one that runs it.
  const missing = await refuseMissingProgram(world, config, brief)
  if (missing) note(found, found.warnings, 'workerBackend', `no shift will open here while ${missing.reason}`)
  const refusals = [agentFor(config, brief, 'work'), agentFor(config, brief, 'witness')].filter(
    (agent) => 'code' in agent,
  )
  for (const [reason, code] of new Map(refusals.map(({ reason, code }) => [reason, code]))) {
    note(found, code === 'no-agent' ? found.warnings : found.errors, 'workerBackend', `${reason}.`)
  }
}

/** Everything that would refuse a brief at a given time, and everything that its writer would want to know. */
export async function checkBrief(world: World, ref: ShiftRef, now: number): Promise<BriefCheck> {
  const mind = world.mind(ref.mind, ref.config)
  const { brief, ...found } = await readBrief(mind, ref.brief, now)
  const asError = (error: unknown): undefined => {
    if (!(error instanceof Failure)) throw error
    found.errors.push({ line: 1, message: error.message })
  }
  const outside = brief && refuseWindow(brief, now)
  if (outside?.code === 'expired')
    note(found, found.errors, 'reviewAt', `${outside.reason}, so it has expired. Move review-at.`)
  // A brief for later is judged as it will be then.
  const due = Math.max(now, brief ? Date.parse(brief.dispatched) : now)
  await checkSlot(world, ref, found, brief, due).catch(asError)
  const config = await mind.config().catch(asError)
  if (brief && config) await checkAgents(world, found, brief, config)
  const tasks = (brief && config && (await checkTasks(world, ref, found, brief, config).catch(asError))) ?? []
  const inOrder = (problems: Problem[]): Problem[] => problems.toSorted((a, b) => a.line - b.line)
  return {
    ok: found.errors.length === 0,
    errors: inOrder(found.errors),
    warnings: inOrder(found.warnings),
    brief: brief ?? null,
    tasks,
  }
}
