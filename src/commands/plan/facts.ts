import type { Config } from '../../documents/config.js'
import type { DataOf } from '../../events/vocabulary.js'
import { unansweredOf } from '../../projections/comments/lookups.js'
import { followUpsOf, idOfDraft } from '../../projections/review/follow-up.js'
import { forWorker, unreadWords } from '../../projections/review/words.js'
import { isDropped, isReverted } from '../../projections/shift/lookups.js'
import { whyFailing } from '../../projections/shift/standing.js'
import type { Shift, TaskRecord } from '../../projections/shift/state.js'
import { isComplete } from '../../projections/shift/task-status.js'
import { unreadLinesOf } from '../../rules/lease/outbox.js'
import { resumableOf } from '../../rules/lease/resume.js'
import { remarksOn } from '../../rules/merge/repair.js'
import type { Earlier, PlanFacts } from '../../rules/plan/eligibility.js'
import { earlierStackOf } from '../../rules/plan/stack.js'
import { reachContexts } from '../hosts/roster.js'
import { unusableAgents } from '../lease/agents.js'
import type { Ports } from '../ports.js'
import type { ShiftRef } from '../shift/context.js'
import { askTrackers } from './watch-issues.js'

function leftAs(shift: Shift, task: TaskRecord): Earlier {
  const { slot } = shift
  const { phase, due, ending } = task
  const unread = unreadLinesOf(shift, task.id)
  const decisions = unread ? [...task.decisions, `perhaps, in ${slot}: ${unread}`] : task.decisions
  const awaited = phase === 'due' && (due.cause === 'answer' || due.cause === 'retry' || due.cause === 'packet')
  const comments = unansweredOf(task)
  const left = (state: Earlier['state'], remark: string | null): Earlier => ({
    slot,
    state,
    remark,
    awaited: awaited || (state === 'finished' && comments.length > 0),
    ...(comments.length > 0 && { comments }),
    decisions,
    undone: task.undone,
    returned: task.returned,
    stack: earlierStackOf(shift, task),
    resumable: state === 'complete' ? undefined : resumableOf(shift, task),
    hasMerged: shift.merges.some((merge) => merge.task === task.id),
    failure: whyFailing(task),
  })
  if (isComplete(task)) return left('complete', null)
  if (isDropped(task)) return left('dropped', null)
  if (isReverted(task) && !awaited)
    return left('unfinished', [`Its merge in ${slot} was reverted.`, ...unreadWords(task).map(forWorker)].join('\n\n'))
  if (phase === 'finished' && comments.length > 0)
    return left(
      phase,
      [...remarksOn(shift, task), `The shift ${slot} finished this task. Go on from its work.`].join('\n\n'),
    )
  if (phase === 'finished' || phase === 'parked') return left(phase, null)
  const earlierRemarks = remarksOn(shift, task).filter((remark) => !due.remark?.includes(remark))
  const told = [...earlierRemarks, `The shift ${slot} began this task, and ${ending}. Go on from its work.`, due.remark]
  return left('unfinished', told.filter(Boolean).join('\n\n'))
}

/** Where the Mind's other recent shifts left each task. A later shift's word beats an earlier one's. */
export async function earlierWork(
  ports: Ports,
  { mind, slot, config = null }: Pick<ShiftRef, 'mind' | 'slot'> & Partial<ShiftRef>,
): Promise<Map<string, Earlier>> {
  const earlier = new Map<string, Earlier>()
  for (const { claim, journal } of await reachContexts(ports, { mind, config })) {
    if (claim.slot === slot) continue
    const shift = await journal.state()
    for (const draft of followUpsOf(shift))
      earlier.set(idOfDraft(draft), {
        slot: shift.slot,
        state: 'unfinished',
        remark: null,
        awaited: true,
        decisions: [],
      })
    for (const task of shift.tasks.values()) {
      const everRan = task.folder !== null || task.checkouts.length > 0 || !!task.result || isDropped(task)
      if (everRan) earlier.set(task.id, leftAs(shift, task))
    }
  }
  return earlier
}

interface GatheredFacts {
  facts: PlanFacts
  /** What the trackers have just said of issues. */
  answers: DataOf<'blocker.seen'>[]
}

async function resolveRepos(
  ports: Ports,
  config: Config,
  mindRoot: string,
  names: Set<string>,
): Promise<Map<string, string>> {
  const repos = new Map<string, string>()
  for (const name of names) {
    const repo = await ports.worktrees.find(config, mindRoot, name)
    if (repo) repos.set(name, repo.name)
  }
  return repos
}

/** Looks at all that a plan is made from. It changes nothing. */
export async function gatherPlanFacts(
  ports: Ports,
  ref: ShiftRef,
  config: Config,
  shift: Shift,
): Promise<GatheredFacts> {
  const [catalog, earlier] = await Promise.all([
    ports.mind(ref.mind, ref.config).catalog(config),
    earlierWork(ports, ref),
  ])
  const tasks = [...catalog.tasks, ...[...shift.tasks.values()].map(({ document }) => document)]
  const names = new Set(tasks.flatMap((task) => task.repos ?? task.target ?? []))
  const facts: PlanFacts = {
    ...catalog,
    earlier,
    repos: await resolveRepos(ports, config, ref.mind, names),
    onlyRepo: config.repos.length === 1 ? config.repos[0]?.name : undefined,
    unusableAgents: unusableAgents(config, shift.brief, tasks),
    closedIssues: new Set([...shift.blockers].filter(([, { closed }]) => closed).map(([blocker]) => blocker)),
    unknownIssues: new Map(),
    lanes: config.lanes,
  }
  const answers = await askTrackers(ports, ref.mind, config, shift, facts)
  for (const [blocker, { failure }] of shift.blockers) if (failure) facts.unknownIssues.set(blocker, failure.reason)
  for (const { blocker, closed, error } of answers) {
    if (closed) facts.closedIssues.add(blocker)
    if (error) facts.unknownIssues.set(blocker, error)
    else facts.unknownIssues.delete(blocker)
  }
  return { facts, answers }
}
