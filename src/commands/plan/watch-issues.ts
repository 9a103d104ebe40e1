// Only whether an issue is closed is ever asked in a shift. Its text is read by an import alone.
import type { Config } from '../../documents/config.js'
import type { DataOf } from '../../events/vocabulary.js'
import { hasCode, messageOf } from '../../failure.js'
import { minute } from '../../limits.js'
import { busyWorkers } from '../../projections/shift/lookups.js'
import type { Shift } from '../../projections/shift/state.js'
import { mayStart } from '../../projections/shift/task-status.js'
import { isIssue, issueOf } from '../../rules/plan/blockers.js'
import type { PlanFacts } from '../../rules/plan/eligibility.js'
import { awaitedIssues, watchedIssueOf } from '../../rules/plan/issues.js'
import { dispatchOrder, planTasks } from '../../rules/plan/plan.js'
import { isRetryDue, since } from '../../rules/shift/retry.js'
import { clip, oneLine } from '../../text/printable.js'
import { shiftWith } from '../merge/stack.js'
import { actorOf, type Ports } from '../ports.js'
import type { ShiftContext } from '../shift/context.js'
import type { LockedTick } from '../shift/tick-lock.js'

type Answer = DataOf<'blocker.seen'>

const askAgainAfter = 10 * minute

/** Undefined when no repo of ours leads to it. */
async function isClosed(ports: Ports, mind: string, config: Config, reference: string): Promise<boolean | undefined> {
  const issue = issueOf(reference)
  if (!issue) return ports.issues.isClosed(config.repos, { address: reference })
  const find = (name: string) => ports.worktrees.find(config, mind, name)
  // Somebody else's repo is looked for on the host of ours.
  const neighbour = issue.slug && config.repos.find(({ forge }) => forge !== 'git')
  const repo = (await find(issue.repo)) ?? (neighbour && (await find(neighbour.name)))
  return repo ? ports.issues.isClosed([repo], { ...issue, slug: issue.slug }) : undefined
}

async function ask(ports: Ports, mind: string, config: Config, blocker: string): Promise<Answer[]> {
  try {
    const closed = await isClosed(ports, mind, config, blocker)
    return closed === undefined ? [] : [{ blocker, closed }]
  } catch (error) {
    // No wait would mend these, so no shift stays open for them.
    if (hasCode(error, 'no-tracker', 'no-issue', 'gh-missing', 'gh-login', 'gitea-login', 'linear-login')) {
      ports.warn(`${blocker} counts as open, since it cannot be asked about: ${error.message}`)
      return [{ blocker, closed: false }]
    }
    return [{ blocker, closed: false, error: ports.mask(clip(oneLine(messageOf(error)), 300)) }]
  }
}

/** Asks about the blockers that alone hold a task back, and the issues of tasks that may run, each only now and then. */
export async function askTrackers(
  ports: Ports,
  mind: string,
  config: Config,
  shift: Shift,
  facts: PlanFacts,
): Promise<Answer[]> {
  if (!facts.tasks.some((task) => task.importedFrom || task.blockedBy.some(isIssue))) return []
  const origins = new Map(facts.tasks.map((task) => [task.id, watchedIssueOf(shift, task, facts)]))
  const wanted = planTasks(shift, facts).flatMap((entry) => {
    const blockers = entry.task?.blockedBy ?? []
    // What it is stacked on may have been finished by an earlier shift.
    const tasks = mayStart(entry) ? [entry.id, ...blockers] : entry.code === 'blocked' ? blockers : []
    return [
      ...tasks.flatMap((id) => origins.get(id) ?? []),
      ...(entry.code === 'blocked' ? blockers.filter(isIssue) : []),
    ]
  })
  const answers: Answer[] = []
  for (const issue of new Set(wanted)) {
    const [known, now] = [shift.blockers.get(issue), ports.clock.now()]
    const isDue = known?.failure ? isRetryDue(known.failure, now) : !known || since(known.at, now) >= askAgainAfter
    if (isDue && !known?.closed) answers.push(...(await ask(ports, mind, config, issue)))
  }
  return answers
}

/** Asks afresh about the issues of the tasks that are about to start. `asked` are those that this tick has asked about. */
export async function confirmIssues(
  locked: LockedTick,
  config: Config,
  facts: PlanFacts,
  asked: Set<string>,
): Promise<void> {
  if (!facts.tasks.some((task) => task.importedFrom)) return
  const nextIssue = (shift: Shift): string | undefined =>
    dispatchOrder(shift, planTasks(shift, facts))
      .slice(0, Math.max(0, shift.brief.maxWorkers - busyWorkers(shift)))
      .map(({ task }) => task && watchedIssueOf(shift, task, facts))
      .find((issue) => issue && !asked.has(issue) && !shift.blockers.get(issue)?.failure)
  for (let issue = await locked.journal.copy(nextIssue); issue; issue = await locked.journal.copy(nextIssue)) {
    asked.add(issue)
    const news = (await ask(locked.ports, locked.mind.root, config, issue)).filter((it) => it.closed || it.error)
    await locked.decide('watcher', () => news.map((data) => ({ type: 'blocker.seen', data })))
  }
}

/** Outside a tick: records the issues that have been closed while their work waited for a person. */
export async function askAwaitedIssues(context: ShiftContext, config: Config): Promise<void> {
  const { ports, mind, journal } = context
  for (const { task, issue } of await journal.copy(awaitedIssues)) {
    // A later shift that has the task may have merged it, which closes its issue.
    if (((await shiftWith(context, task)) ?? context) !== context) continue
    const [data] = await ask(ports, mind.root, config, issue)
    if (data?.error) ports.warn(`Could not look at ${issue}: ${data.error}`)
    if (data?.closed) await journal.transact(actorOf(ports, 'closeout'), () => [{ type: 'blocker.seen', data }])
  }
}
