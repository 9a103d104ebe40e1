import type { Config } from '../../documents/config.js'
import type { SealedChange } from '../../events/shift/changes.js'
import type { Heads } from '../../events/shift/leases.js'
import type { NewEvent } from '../../events/vocabulary.js'
import { messageOf } from '../../failure.js'
import { proofPacketOf } from '../../projections/digest/proof-packet.js'
import type { Change, TaskRecord } from '../../projections/shift/state.js'
import { clip, oneLine } from '../../projections/text.js'
import type { Handle } from '../handle.js'
import { repoNamed } from '../sessions/job.js'
import { actorOf } from '../world.js'

export function titleOf({ document }: TaskRecord): string {
  return clip(oneLine(document.title), 120)
}

/** Appends what a step found, unless a worker has had the task since the step began. */
export async function recordStep(
  { world, journal }: Handle,
  id: string,
  step: (task: TaskRecord) => Promise<NewEvent[]>,
): Promise<void> {
  const task = await journal.copy(({ tasks }) => tasks.get(id))
  if (!task) return
  const events = await step(task)
  await journal.transact(actorOf(world, 'closeout'), ({ tasks }) =>
    tasks.get(id)?.workLease === task.workLease && !tasks.get(id)?.result === !task.result ? events : [],
  )
}

/** Commits what the worker left, in each of the task's repos. */
export async function seal(handle: Handle, config: Config, task: TaskRecord): Promise<NewEvent[]> {
  const heads: Heads = []
  const changes: SealedChange[] = []
  for (const checkout of task.checkouts) {
    const repo = await repoNamed(handle, config, checkout.repo)
    const { head, change } = await handle.world.worktrees.seal(repo, checkout, titleOf(task))
    heads.push({ repo: checkout.repo, head })
    if (change) changes.push(change)
  }
  return [{ type: 'work.sealed', data: { task: task.id, heads, changes } }]
}

export async function publish(handle: Handle, config: Config, task: TaskRecord, change: Change): Promise<NewEvent[]> {
  const { world, journal } = handle
  const repo = await repoNamed(handle, config, change.repo)
  const description = { title: titleOf(task), body: proofPacketOf(await journal.state(), task) }
  const { head } = change
  const published = await world.forge(repo).publish(repo, change, description)
  return [{ type: 'branch.pushed', data: { task: task.id, repo: change.repo, head, ...published } }]
}

/** Removes a task's worktrees once all its work is published. One that holds anything more stays. */
export async function tidy(handle: Handle, config: Config, task: TaskRecord): Promise<NewEvent[]> {
  const removed: NewEvent[] = []
  if (task.phase !== 'finished' || !task.result?.changes.every((change) => change.publishedAt)) return removed
  try {
    for (const { repo, path } of task.checkouts) {
      if (!(await handle.world.worktrees.removeIfClean(await repoNamed(handle, config, repo), path))) break
      removed.push({ type: 'worktree.removed', data: { task: task.id, repo, path } })
    }
  } catch (error) {
    handle.world.warn(messageOf(error))
  }
  return removed
}
