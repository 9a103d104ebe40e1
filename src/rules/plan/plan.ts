import { isDeepStrictEqual } from 'node:util'
import { type Refusal, refusal } from '../../events/refusals.js'
import { type Task, type Tier, taskIdOf } from '../../events/task.js'
import type { NewEvent } from '../../events/vocabulary.js'
import { limits } from '../../limits.js'
import { hostOf, startedTask } from '../../projections/shift/lookups.js'
import type { Shift } from '../../projections/shift/state.js'
import { isComplete, mayStart } from '../../projections/shift/task-status.js'
import { clip } from '../../text/printable.js'
import { agentAskedBy } from '../lease/choice.js'
import { cyclesIn, openBlockers, phasesOf } from './blockers.js'
import {
  backlogMatch,
  type PlanFacts,
  type Planned,
  refuseByHistory,
  refusePlaceholder,
  refuseTask,
  reposOf,
} from './eligibility.js'
import { refuseWithdrawn } from './issues.js'
import { isCarried, isStacking, stackOn, whyNoParent } from './stack.js'

/** For a task with no `Review-minutes`. Counting it as nothing would let any number of them in. */
const usualMinutes: Record<Tier, number> = { notify: 1, glance: 3, judge: 10 }
const priorityRank = { high: 0, normal: 1, low: 2 }
const cycleNames = 12

function refused(entry: Planned, { code, reason }: Refusal): Planned {
  return { ...entry, eligible: false, code, reason }
}

function unusable(id: string, path: string, source: Planned['source'], why: Refusal): Planned {
  return { id, path, source, eligible: false, ...why, minutes: 0, task: undefined, repos: [] }
}

function refuseTwin(first: Task, twin: Task): Refusal {
  if (first.text === twin.text) return refusal('copy', `it is a copy of ${first.path}`)
  return refusal('duplicate', `${first.path} has the same id`)
}

/**
 * One task for each id. A leased task keeps the text that it was leased with, so that nobody changes its tier or
 * witness in mid-work, until a person sends it back. A copy in active/ beats the draft that it was made from.
 */
function tasksById(shift: Shift, facts: PlanFacts): { tasks: Map<string, Task>; twins: Planned[] } {
  const tasks = new Map<string, Task>()
  const twins: Planned[] = []
  const namedPaths = new Set(shift.brief.tasks)
  const rank = ({ path }: Task): number => (path.startsWith('active/') ? 0 : namedPaths.has(path) ? 1 : 2)
  for (const task of facts.tasks.toSorted((a, b) => rank(a) - rank(b))) {
    const first = tasks.get(task.id)
    if (!first) tasks.set(task.id, task)
    else twins.push(unusable(task.id, task.path, 'backlog', refuseTwin(first, task)))
  }
  for (const { id, document, phase, due } of shift.tasks.values()) {
    const sentBack = phase === 'due' && (due.cause === 'retry' || due.cause === 'answer')
    const edited = sentBack ? tasks.get(id) : undefined
    tasks.set(id, edited ? { ...edited, path: document.path } : document)
  }
  return { tasks, twins }
}

function judge(shift: Shift, facts: PlanFacts, task: Task, source: Planned['source']): Planned {
  const { brief } = shift
  const repos = reposOf(task, facts)
  const agent = agentAskedBy(shift, task)
  const why = source === 'named' ? 'named in the brief' : `${task.priority} priority; ${backlogMatch(brief, task)}`
  const entry: Planned = {
    id: task.id,
    path: task.path,
    source,
    eligible: true,
    code: source === 'named' ? 'named' : 'picked',
    reason: agent ? `${why}; its agent is ${agent}` : why,
    minutes: task.reviewMinutes ?? usualMinutes[task.tier],
    task,
    repos: Array.isArray(repos) ? repos : [],
  }
  const hasBegun = shift.tasks.has(task.id) || facts.earlier.has(task.id)
  const carried = isCarried(shift, facts.earlier, task.id)
  if (carried)
    entry.reason = `finished in ${facts.earlier.get(task.id)?.slot}; it follows the changes under it, with no worker`
  const obstacle =
    refuseTask(brief, task, facts) ??
    (shift.tasks.has(task.id) || carried ? undefined : refuseByHistory(brief, task, facts)) ??
    refuseWithdrawn(shift, task, facts) ??
    (hasBegun || (shift.openedAt && shift.policy < 2) ? undefined : refusePlaceholder(task)) ??
    (agent ? facts.unusableAgents?.get(agent) : undefined) ??
    (Array.isArray(repos) ? undefined : repos)
  return obstacle ? refused(entry, obstacle) : entry
}

function refuseCycle(cycle: string[]): Refusal {
  const named = cycle.length > cycleNames ? [...cycle.slice(0, cycleNames), '…'] : cycle
  return refusal('cycle', `its blockers form a cycle: ${[...named, cycle[0]].join(' → ')}`)
}

function refuseBlocked(open: string[], inThisShift: Set<string>, { unknownIssues }: PlanFacts): Refusal {
  const outside = open.filter((blocker) => !inThisShift.has(blocker))
  const [first] = outside
  const reason = clip(`blocked by ${open.join(', ')}`, 300)
  if (first === undefined) return refusal('blocked-for-now', reason)
  if (!outside.every((blocker) => unknownIssues.has(blocker))) return refusal('blocked', reason)
  return refusal('blocked-unknown', clip(`${reason}; the forge could not be asked: ${unknownIssues.get(first)}`, 600))
}

function holdBlocked(shift: Shift, facts: PlanFacts, tasks: Task[], entries: Planned[]): Planned[] {
  const withdrawn = new Set(tasks.filter((task) => refuseWithdrawn(shift, task, facts)).map(({ id }) => id))
  const blockers = openBlockers(tasks, (blocker) => {
    if (withdrawn.has(blocker)) return true
    const record = shift.tasks.get(blocker)
    if (record) return isComplete(record)
    return (
      facts.closedIssues.has(blocker) || facts.complete.has(blocker) || facts.earlier.get(blocker)?.state === 'complete'
    )
  })
  const cycles = cyclesIn(blockers)
  const earlierPhases = phasesOf(isStacking(shift) ? tasks.filter(({ id }) => blockers.has(id)) : [])
  const inThisShift = new Set(entries.filter((entry) => entry.eligible).map((entry) => entry.id))
  return entries.map((entry) => {
    const open = blockers.get(entry.id) ?? []
    if (!entry.eligible || open.length === 0 || startedTask(shift, entry.id)) return entry
    if (isCarried(shift, facts.earlier, entry.id)) return entry
    const cycle = cycles.get(entry.id)
    if (cycle) return refused(entry, refuseCycle(cycle))
    if (!entry.task || !isStacking(shift)) return refused(entry, refuseBlocked(open, inThisShift, facts))
    const stacked = stackOn(shift, facts.earlier, [open, earlierPhases(entry.task)], entry.repos)
    if ('parents' in stacked)
      return { ...entry, ...stacked, reason: `${entry.reason}; stacked on ${stacked.parents.join(', ')}` }
    const unmet = open.filter((id) => whyNoParent(shift, facts.earlier, id, entry.repos))
    const { code, reason } = refuseBlocked(unmet.length > 0 ? unmet : [stacked.blocker], inThisShift, facts)
    return refused(entry, refusal(code, stacked.why ? `${reason}; ${stacked.blocker} ${stacked.why}` : reason))
  })
}

function capMinutes({ brief, tasks: leased }: Shift, entries: Planned[]): Planned[] {
  const limit = brief.reviewMinutes
  if (limit === null) return entries
  const isCertain = (entry: Planned): boolean => leased.has(entry.id) || (entry.source === 'named' && mayStart(entry))
  let planned = entries.filter(isCertain).reduce((sum, entry) => sum + entry.minutes, 0)
  return entries.map((entry) => {
    if (!entry.eligible || isCertain(entry)) return entry
    planned += entry.minutes
    return planned <= limit ? entry : refused(entry, refusal('review-minutes', `picks stop at ${limit} review-minutes`))
  })
}

/** Every named task in the brief's order, then every other task by priority. Progress in this shift is left out. */
export function planTasks(shift: Shift, facts: PlanFacts): Planned[] {
  const { tasks, twins } = tasksById(shift, facts)
  const namedPaths = new Map(shift.brief.tasks.map((path) => [taskIdOf(path), path]))
  const named = [...namedPaths].map(([id, path]) => {
    const task = tasks.get(id)
    if (task) return judge(shift, facts, task, 'named')
    const unreadable = facts.unreadable.find((file) => file.id === id)
    if (unreadable) return unusable(id, unreadable.path, 'named', refusal('unreadable', unreadable.reason))
    if (facts.complete.has(id))
      return unusable(id, path, 'named', refusal('complete', 'the Mind has it under complete/'))
    return unusable(id, path, 'named', refusal('not-found', `there is no ${id}.md under draft/ or active/`))
  })
  const backlog = [...tasks.values()]
    .filter((task) => !namedPaths.has(task.id))
    .sort((a, b) => priorityRank[a.priority] - priorityRank[b.priority] || (a.path < b.path ? -1 : 1))
    .map((task) => judge(shift, facts, task, 'backlog'))
  const others = facts.unreadable
    .filter(({ id }) => tasks.has(id) || !namedPaths.has(id))
    .map(({ id, path, reason }) => unusable(id, path, 'backlog', refusal('unreadable', reason)))
  const unblocked = holdBlocked(shift, facts, [...tasks.values()], [...named, ...backlog])
  return [...capMinutes(shift, unblocked), ...twins, ...others]
}

/** The part of a plan that the ledger lists: one entry an id, for what the brief reaches, eligible tasks first served. */
export function listedIn(shift: Shift, plan: Planned[]): Planned[] {
  const firsts = [...new Map(plan.toReversed().map((entry) => [entry.id, entry])).values()]
  const reached = firsts.filter(
    ({ id, source, code }) =>
      shift.tasks.has(id) || source === 'named' || (shift.brief.backlog !== 'none' && code !== 'out-of-scope'),
  )
  const rank = ({ id, source, eligible }: Planned): number =>
    shift.tasks.has(id) || source === 'named' ? 0 : eligible ? 1 : 2
  const place = new Map(plan.map((entry, index) => [entry, index]))
  const inOrder = (a: Planned, b: Planned): number => Number(place.get(a)) - Number(place.get(b))
  return reached
    .sort((a, b) => rank(a) - rank(b) || inOrder(a, b))
    .slice(0, shift.tasks.size + limits.plannedTasks)
    .sort(inOrder)
}

/** A draft that was never pushed stays beside its copy in active/, and is no other task. */
export function countUnlisted(whole: Planned[], listed: Planned[]): number {
  return whole.filter(({ code }) => code !== 'copy').length - listed.length
}

export function recordPlan(shift: Shift, host: string, listed: Planned[], unlisted: number): NewEvent[] {
  const entries = listed.map(({ task: _task, repos: _repos, parents: _parents, ...entry }) => entry)
  if (isDeepStrictEqual(entries, [...hostOf(shift, host).plan.values()]) && unlisted === hostOf(shift, host).unlisted)
    return []
  return [{ type: 'plan.made', data: { host, entries, unlisted } }]
}

/** Retries first, then the rest as planned. Tasks that this shift has no more work for are left out. */
export function dispatchOrder(shift: Shift, plan: Planned[]): Planned[] {
  const eligible = plan.filter((entry) => entry.eligible)
  return [
    ...eligible.filter(({ id }) => shift.tasks.get(id)?.phase === 'due'),
    ...eligible.filter(({ id }) => !shift.tasks.has(id)),
  ]
}
