import type { Config } from '../../documents/config.js'
import type { DataOf } from '../../events/vocabulary.js'
import { Failure } from '../../failure.js'
import { limits } from '../../limits.js'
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
import { copiedJournals } from '../mind/ledger-copies.js'
import type { Ports } from '../ports.js'
import type { MindRef, ShiftRef } from '../shift/context.js'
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

/**
 * Another home's shift takes no command here, and its sessions and worktrees are out of reach. So what was said of a task
 * is kept, and nothing that would hold it up until that shift had heard from a person.
 */
function fromAnotherHome({ slot, state, remark, awaited, decisions, undone, returned, hasMerged }: Earlier): Earlier {
  const said = { slot, remark, decisions, undone, returned, hasMerged }
  return { ...said, state: state === 'complete' ? state : 'unfinished', awaited: awaited && state === 'unfinished' }
}

function workLeftBy(shift: Shift): [string, Earlier][] {
  const followUp: Earlier = { slot: shift.slot, state: 'unfinished', remark: null, awaited: true, decisions: [] }
  const everRan = (task: TaskRecord): boolean =>
    task.folder !== null || task.checkouts.length > 0 || !!task.result || isDropped(task)
  return [
    ...followUpsOf(shift).map((draft): [string, Earlier] => [idOfDraft(draft), followUp]),
    ...[...shift.tasks.values()].filter(everRan).map((task): [string, Earlier] => [task.id, leftAs(shift, task)]),
  ]
}

/** The closed shifts that only the Mind's copies tell of, oldest first. */
async function shiftsElsewhere(ports: Ports, ref: MindRef, known: string[]): Promise<Shift[]> {
  const shifts: Shift[] = []
  for (const [slot, journal] of await copiedJournals(ports, ref, known, limits.shiftsRemembered)) {
    try {
      shifts.push(await journal.state())
    } catch (error) {
      if (!(error instanceof Failure)) throw error
      ports.warn(`What was said of the tasks of ${slot} is not passed on: ${error.message}`)
    }
  }
  return shifts
    .filter(({ closed }) => closed)
    .sort((a, b) => Date.parse(a.openedAt ?? '') - Date.parse(b.openedAt ?? ''))
}

/** Where the Mind's other recent shifts left each task. A later shift's word beats an earlier one's. */
export async function earlierWork(
  ports: Ports,
  { mind, slot, config = null }: Pick<ShiftRef, 'mind' | 'slot'> & Partial<ShiftRef>,
): Promise<Map<string, Earlier>> {
  const [earlier, openedAt] = [new Map<string, Earlier>(), new Map([[slot, '']])]
  for (const { claim, journal } of await reachContexts(ports, { mind, config })) {
    if (claim.slot === slot) continue
    const shift = await journal.state()
    openedAt.set(claim.slot, shift.openedAt ?? '')
    for (const [id, work] of workLeftBy(shift)) earlier.set(id, work)
  }
  for (const shift of await shiftsElsewhere(ports, { mind, config }, [...openedAt.keys()])) {
    const isLatest = (id: string): boolean =>
      (openedAt.get(earlier.get(id)?.slot ?? slot) ?? '') < (shift.openedAt ?? '')
    for (const [id, work] of workLeftBy(shift)) if (isLatest(id)) earlier.set(id, fromAnotherHome(work))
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
