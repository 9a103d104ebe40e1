import type { Config } from '../../documents/config.js'
import type { Heads } from '../../events/lease.js'
import type { CloseOutStep, LeftOut, SealedChange } from '../../events/merge.js'
import type { NewEvent } from '../../events/vocabulary.js'
import { causeOf, messageOf } from '../../failure.js'
import { limits } from '../../limits.js'
import { proofMarkdownOf } from '../../projections/digest/proof-markdown.js'
import { commitMessageOf, textOf } from '../../projections/merge/message.js'
import { parentHeadsOf, parentRefsOf, withParents } from '../../projections/merge/stack.js'
import type { Change, TaskRecord } from '../../projections/shift/state.js'
import type { Act } from '../../rules/merge/moves.js'
import { clone } from '../../store/clone.js'
import { clip } from '../../text/printable.js'
import { postReply } from '../comments/reply.js'
import { inspect } from '../evidence/job.js'
import { repoNamed } from '../lease/job.js'
import { actorOf } from '../ports.js'
import type { ShiftContext } from '../shift/context.js'
import type { LockedTick } from '../shift/tick-lock.js'
import { look, mergeUnattended } from './land.js'
import { seeStack } from './stack.js'
import { surveyRepo } from './survey.js'

/** Appends what a step found, unless a worker has had the task since the step began. */
export async function recordStep(
  { ports, journal }: ShiftContext,
  id: string,
  step: (task: TaskRecord) => Promise<NewEvent[]>,
): Promise<void> {
  const task = await journal.copy(({ tasks }) => tasks.get(id))
  if (!task) return
  const events = await step(task)
  await journal.transact(actorOf(ports, 'closeout'), ({ tasks }) =>
    tasks.get(id)?.workLease === task.workLease && !tasks.get(id)?.result === !task.result ? events : [],
  )
}

/** Commits what the worker left, in each of the task's repos. */
export async function seal(context: ShiftContext, config: Config, task: TaskRecord): Promise<NewEvent[]> {
  const heads: Heads = []
  const changes: SealedChange[] = []
  const kept: LeftOut[] = []
  for (const checkout of task.checkouts) {
    const repo = await repoNamed(context, config, checkout.repo)
    const { head, change, leftOut } = await context.ports.worktrees.seal(
      repo,
      checkout,
      textOf(commitMessageOf(task, repo.message)),
      parentRefsOf(await context.journal.state(), task, checkout.repo),
    )
    heads.push({ repo: checkout.repo, head })
    if (change) changes.push(change)
    if (leftOut) kept.push(leftOut)
  }
  return [{ type: 'work.sealed', data: { task: task.id, heads, changes, ...(kept.length > 0 && { leftOut: kept }) } }]
}

export async function publish(
  context: ShiftContext,
  config: Config,
  task: TaskRecord,
  change: Change,
): Promise<NewEvent[]> {
  const { ports, journal } = context
  const repo = await repoNamed(context, config, change.repo)
  const description = {
    title: commitMessageOf(task, repo.message).title,
    body: proofMarkdownOf(await journal.state(), task, { isPublic: true }),
  }
  const { head } = change
  const pullRequest = task.reviews?.pulls.get(change.repo)?.pullRequest ?? null
  const published = await ports
    .forge(repo)
    .publish(
      repo,
      { ...withParents(await journal.state(), task.id, change), pullRequest, revived: !!task.undone },
      description,
    )
  return [{ type: 'branch.pushed', data: { task: task.id, repo: change.repo, head, ...published } }]
}

/** Removes a task's worktrees once all its work is published. One that holds anything more stays. */
export async function tidy(context: ShiftContext, config: Config, task: TaskRecord): Promise<NewEvent[]> {
  const removed: NewEvent[] = []
  if (task.phase !== 'finished' || !task.result?.changes.every((change) => change.publishedAt)) return removed
  try {
    for (const { repo, path } of task.checkouts) {
      if (!(await context.ports.worktrees.removeIfClean(await repoNamed(context, config, repo), path))) break
      removed.push({ type: 'worktree.removed', data: { task: task.id, repo, path } })
    }
  } catch (error) {
    context.ports.warn(messageOf(error))
  }
  return removed
}

/** The step that is blamed when an act throws. A merge that throws has an unknown outcome, which a look settles. */
const stepOf: Record<Act['kind'], CloseOutStep> = {
  seal: 'seal',
  inspect: 'seal',
  publish: 'publish',
  update: 'update',
  build: 'update',
  discard: 'update',
  poll: 'look',
  survey: 'look',
  merge: 'look',
  heart: 'look',
  reply: 'look',
}

export async function update(
  context: ShiftContext,
  config: Config,
  task: TaskRecord,
  change: Change,
): Promise<NewEvent[]> {
  const repo = await repoNamed(context, config, change.repo)
  const shift = await context.journal.state()
  const followed = change.seen?.stack?.outdated && { parents: parentHeadsOf(shift, task) }
  const head = await context.ports.forge(repo).update(repo, withParents(shift, task.id, change))
  return [{ type: 'branch.updated', data: { task: task.id, repo: change.repo, head, ...followed } }]
}

async function build(
  context: ShiftContext,
  config: Config,
  task: string,
  { change, after }: Extract<Act, { kind: 'build' }>,
): Promise<NewEvent[]> {
  const on = { task, repo: change.repo, head: change.head, after: after?.task ?? null }
  const built = await context.ports.worktrees.buildCandidate(
    await repoNamed(context, config, change.repo),
    change,
    after?.commit,
  )
  return [{ type: 'candidate.built', data: { ...on, ...built } }]
}

export async function inspectHead(
  context: ShiftContext,
  config: Config,
  task: TaskRecord,
  change: Change,
): Promise<NewEvent[]> {
  const repo = await repoNamed(context, config, change.repo)
  return [await inspect(context.ports, repo, task, withParents(await context.journal.state(), task.id, change))]
}

async function perform(locked: LockedTick, config: Config, id: string, act: Act): Promise<void> {
  switch (act.kind) {
    case 'seal':
    case 'publish':
      await recordStep(locked, id, (task) =>
        act.kind === 'seal' ? seal(locked, config, task) : publish(locked, config, task, act.change),
      )
      return recordStep(locked, id, (task) => tidy(locked, config, task))
    case 'inspect':
      return recordStep(locked, id, (task) => inspectHead(locked, config, task, act.change))
    case 'update':
      return recordStep(locked, id, (task) => update(locked, config, task, act.change))
    case 'build':
      return recordStep(locked, id, () => build(locked, config, id, act))
    case 'discard':
      return recordStep(locked, id, async () => [
        { type: 'candidate.discarded', data: { task: id, repo: act.change.repo, reason: act.reason } },
      ])
    case 'poll':
      await seeStack(locked, config, id, 'foreign')
      return look(locked, config, { task: id, repo: act.change.repo })
    case 'survey':
      return surveyRepo(locked, config, act.change.repo)
    case 'merge':
      return mergeUnattended(locked, config, { task: id, repo: act.change.repo })
    case 'reply':
      return postReply(locked, config, { task: id, comment: act.comment })
    case 'heart': {
      const data = await locked.ports.readHeart(config)
      await locked.decide('closeout', () => [{ type: 'heart.read', data }])
    }
  }
}

/** Makes one move in the close-out of a finished task, and records its failure. */
export async function closeOut(locked: LockedTick, config: Config, id: string, act: Act): Promise<void> {
  // An act names a change of the journal's own state, which a look by another process may alter meanwhile.
  await perform(locked, config, id, clone(act)).catch((error) => {
    const cause = causeOf(error)
    const data = { task: id, step: stepOf[act.kind], ...cause, reason: clip(cause.reason, limits.outputChars) }
    return locked.decide('closeout', () => [{ type: 'closeout.failed', data }])
  })
}
