import type { ParsedBrief } from '../../documents/brief/parse.js'
import type { Config } from '../../documents/config.js'
import type { Problem } from '../../documents/problem.js'
import type { Brief } from '../../events/brief.js'
import type { Refusal } from '../../events/refusals.js'
import { witnessCommandOf } from '../../events/task.js'
import { Failure } from '../../failure.js'
import { mayStart } from '../../projections/shift/task-status.js'
import { refuseKindOfTask } from '../../rules/merge/guards.js'
import { isNamed } from '../../rules/plan/eligibility.js'
import { attendedBlockers } from '../../rules/plan/forecast.js'
import { childrenOf } from '../../rules/plan/stack.js'
import { refuseRevoked } from '../../rules/shift/autonomy.js'
import { refuseWindow } from '../../rules/shift/grant.js'
import { plural } from '../../text/wording.js'
import { reachContext } from '../hosts/roster.js'
import { castOf } from '../lease/agents.js'
import type { Ports } from '../ports.js'
import { knownMind } from '../registry.js'
import type { ShiftRef } from '../shift/context.js'
import {
  closedAlready,
  otherOpenShift,
  refuseByRecord,
  refuseMissingProgram,
  refuseRanElsewhere,
  refuseWhileOpen,
} from '../shift/open-guards.js'
import { type Previewed, preview } from './preview.js'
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

async function refuseOpening(ports: Ports, ref: ShiftRef, now: number): Promise<Refusal | undefined> {
  const rival = await otherOpenShift(ports, ref)
  return (
    (await refuseRanElsewhere(ports.mind(ref.mind, ref.config), ref.slot)) ??
    (rival && (await refuseWhileOpen(rival, now))) ??
    refuseByRecord(ports, ref, now)
  )
}

/** A closed shift's record is still sound. One with a new review-at was meant to run again, and never would. */
async function checkSlot(
  ports: Ports,
  ref: ShiftRef,
  found: Findings,
  brief: Brief | undefined,
  now: number,
): Promise<void> {
  const shift = await (await reachContext(ports, ref))?.journal.state()
  const refused = shift ? undefined : await refuseOpening(ports, ref, now)
  if (refused) found.errors.push({ line: 1, message: refused.reason })
  if (!shift?.closed) return
  const isReused = brief !== undefined && brief.reviewAt !== shift.brief.reviewAt
  note(found, isReused ? found.errors : found.warnings, 'reviewAt', closedAlready(ref.slot))
}

async function whyAttended(
  ports: Ports,
  ref: ShiftRef,
  brief: Brief,
  config: Config,
  { task, repos, parents }: Previewed,
): Promise<string | undefined> {
  const repo = repos[0] === undefined ? undefined : await ports.worktrees.find(config, ref.mind, repos[0])
  const { revoked } = await knownMind(ports, ref.mind)
  const refused = (task && refuseKindOfTask(task, repos.length)) ?? refuseRevoked(revoked, 'merge')
  if (refused) return refused.reason
  if (!repo) return 'it has no repo'
  if (repo.forge === 'git' && !repo.check) return `the repo ${repo.name} has no \`check\` command`
  if (brief.shadow) return 'this is a shadow shift'
  if (parents) return `it is stacked on ${parents.join(', ')}, which waits for you`
  return brief.mergeCap === 0 ? 'merge-cap is 0' : undefined
}

function checkSessions(
  found: Findings,
  brief: Brief,
  config: Config,
  running: Previewed[],
  tasks: BriefCheck['tasks'],
): void {
  const named = running.filter(({ source }) => source === 'named').length
  const witnesses = running.filter(
    ({ task }, index) => tasks[index]?.unattended && task && !witnessCommandOf(task),
  ).length
  const workers = Math.max(named, 1)
  const reviews = config.agents.reviewer ? Math.min(running.filter(({ repos }) => repos.length > 0).length, workers) : 0
  const needed = workers + Math.min(witnesses, brief.mergeCap) + reviews
  if (brief.shadow || running.length === 0 || needed <= brief.maxSessions) return
  const left = reviews > 0 ? 'too few for the reviewer, which reads each change' : 'none for a witness agent'
  const lack = named > brief.maxSessions ? `too few for ${plural(named, 'named task')}` : `which leaves ${left}`
  note(
    found,
    found.warnings,
    'maxSessions',
    `max-sessions is ${brief.maxSessions}, ${lack}. Raise it to ${needed} or more.`,
  )
}

async function checkTasks(
  ports: Ports,
  ref: ShiftRef,
  found: Findings,
  brief: Brief,
  config: Config,
): Promise<BriefCheck['tasks']> {
  const { plan, facts } = await preview(ports, ref, brief, config)
  const running = plan.filter(mayStart)
  for (const { id, code, reason } of plan.filter((entry) => entry.source === 'named' && !running.includes(entry))) {
    const problems = code === 'unknown-cost' ? found.errors : found.warnings
    problems.push({ line: found.lines.tasks.get(id) ?? 1, message: `${id} will not start: ${reason}.` })
  }
  for (const [id, { slot, awaited }] of facts.earlier) {
    if (awaited && !isNamed(brief, id))
      note(found, found.warnings, 'tasks', `${id} is ready to go on from ${slot}. Name it here.`)
  }
  const ids = running.map(({ id }) => id)
  for (const id of brief.stack && brief.backlog === 'none' ? childrenOf(facts.earlier, ids) : [])
    note(found, found.warnings, 'tasks', `${id} is stacked on a task of this brief. Name it too, to have it follow.`)
  if (running.length === 0) note(found, found.warnings, 'tasks', 'no task would start. `shiftledger plan` says why.')
  const forecasts: (Previewed & { why: string | undefined })[] = []
  for (const entry of running) forecasts.push({ ...entry, why: await whyAttended(ports, ref, brief, config, entry) })
  // A task with no repo has nothing to merge.
  const held = attendedBlockers(forecasts.map(({ id, task, repos, why }) => ({ id, task, reason: repos[0] && why })))
  for (const [id, blocker] of brief.stack ? [] : held) {
    const message = `${id} will not start until you merge ${blocker}, which blocks it.`
    found.warnings.push({ line: found.lines.tasks.get(id) ?? 1, message })
  }
  const tasks = forecasts.map(({ id, why }) => {
    const reason = why ?? (held.has(id) ? `it is blocked by ${held.get(id)}, which waits for you` : null)
    return { id, unattended: reason === null, reason }
  })
  checkSessions(found, brief, config, running, tasks)
  return tasks
}

async function checkAgents(ports: Ports, found: Findings, brief: Brief, config: Config): Promise<void> {
  // Only a warning, since a brief may be checked on another machine than the one that runs it.
  const missing = await refuseMissingProgram(ports, config, brief)
  if (missing) note(found, found.warnings, 'workerBackend', `no shift will open here while ${missing.reason}`)
  const refusals = castOf(config, brief).filter((agent) => 'code' in agent)
  for (const [reason, code] of new Map(refusals.map(({ reason, code }) => [reason, code]))) {
    const key = code === 'unknown-cost' ? 'costBudget' : 'workerBackend'
    note(found, code === 'no-agent' ? found.warnings : found.errors, key, `${reason}.`)
  }
}

/** Everything that would refuse a brief at a given time, and everything that its writer would want to know. */
export async function checkBrief(ports: Ports, ref: ShiftRef, now: number): Promise<BriefCheck> {
  const mind = ports.mind(ref.mind, ref.config)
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
  await checkSlot(ports, ref, found, brief, due).catch(asError)
  const config = await mind.config().catch(asError)
  if (brief && config) await checkAgents(ports, found, brief, config)
  const tasks = (brief && config && (await checkTasks(ports, ref, found, brief, config).catch(asError))) ?? []
  const inOrder = (problems: Problem[]): Problem[] => problems.toSorted((a, b) => a.line - b.line)
  return {
    ok: found.errors.length === 0,
    errors: inOrder(found.errors),
    warnings: inOrder(found.warnings),
    brief: brief ?? null,
    tasks,
  }
}
