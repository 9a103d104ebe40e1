import type { Repo } from '../../adapters/ports/repos.js'
import type { Config } from '../../documents/config.js'
import { type Thread, threadSchema } from '../../events/comments.js'
import { maskValue } from '../../events/mask.js'
import type { LedgerEvent } from '../../events/vocabulary.js'
import { commitMessageOf } from '../../projections/merge/message.js'
import { commitsOf, withParents } from '../../projections/merge/stack.js'
import { changeOf } from '../../projections/shift/lookups.js'
import type { MergeIntent, Shift } from '../../projections/shift/state.js'
import { isLeftBehind, type OnChange, recordMerge, recordPoll, reserveMerge } from '../../rules/merge/land.js'
import { repoNamed } from '../lease/job.js'
import { actorOf } from '../ports.js'
import type { ShiftContext } from '../shift/context.js'
import { checkForStop } from '../shift/stop-files.js'
import { readTerms } from '../shift/terms.js'
import { isGone, type LockedTick } from '../shift/tick-lock.js'
import { reread } from './reread.js'

/** None of a task that a later shift has carried. */
function changeToAsk(shift: Shift, on: OnChange): ReturnType<typeof withParents> | undefined {
  const change = changeOf(shift, on)
  return change && !shift.tasks.get(on.task)?.takenUpIn ? withParents(shift, on.task, change) : undefined
}

export async function isAbandoned({ ports, journal }: ShiftContext, intent: MergeIntent): Promise<boolean> {
  return isLeftBehind(journal.lastKnown(), intent, ports.host, ports.clock.now()) || isGone(ports, intent.holder)
}

/**
 * Asks the forge about a change, and records what it says, with any merge or revert that was made elsewhere. One who is
 * acting on the change's intent settles that itself.
 */
export async function poll(context: ShiftContext, config: Config, on: OnChange, isActing = false): Promise<void> {
  const { ports, journal } = context
  const { seq, change, intent } = await journal.copy((shift) => ({
    seq: shift.head.seq,
    change: changeToAsk(shift, on),
    intent: shift.merging.get(on.repo),
  }))
  if (!change) return
  const actorGone = !isActing && intent !== undefined && (await isAbandoned(context, intent))
  const repo = await repoNamed(context, config, on.repo)
  const askedOn = change.parents.length > 0 && { askedOn: commitsOf(change.parents) }
  const { threads: said, ...polled } = { ...(await ports.forge(repo).poll(repo, change)), ...askedOn }
  // They are compared with the ledger's, which are masked.
  const threads = said?.map((thread) => maskValue(threadSchema, thread, ports.mask) as Thread)
  await journal.transact(actorOf(ports, 'closeout'), (latest, now) =>
    recordPoll(latest, { ...on, polled, threads, seq, head: change.head, actorGone }, now),
  )
}

type MergeResult = Parameters<typeof recordMerge>[2]

/** Carries out a recorded intent, and records the outcome. If it throws, the intent stays until a look settles it. */
export async function carryOut(
  context: ShiftContext,
  repo: Repo,
  intent: LedgerEvent<'merge.reserved' | 'merge.requested'>,
): Promise<MergeResult> {
  const { ports, journal } = context
  const by = intent.type === 'merge.reserved' ? 'watcher' : 'person'
  const { task, change } = await journal.copy((shift) => ({
    task: shift.tasks.get(intent.data.task),
    change: changeToAsk(shift, intent.data),
  }))
  // Another host settles the intent of one that has slept for too long.
  const isSettled = (): boolean => journal.lastKnown().merging.get(repo.name)?.seq !== intent.seq
  // safeguard: second look at STOP: a merge
  const isStopped = async (): Promise<boolean> => by === 'watcher' && ((await checkForStop(context)) || isSettled())
  const act = async (): Promise<MergeResult> => {
    if (await isStopped()) return { refused: 'a STOP came first' }
    if (!task || !change) return { refused: 'a worker has the task again' }
    const options = { ...commitMessageOf(task, repo.message), upToDate: by === 'watcher', isStopped }
    return ports.forge(repo).merge(repo, { ...change, head: intent.data.head }, options)
  }
  const result = await act()
  await journal.transact(actorOf(ports, by === 'person' ? 'person' : 'closeout'), (latest) =>
    recordMerge(latest, { ...intent.data, seq: intent.seq, by }, result),
  )
  return result
}

/** Reads the person's latest word, since a tick can be minutes old. Then it reserves a place under the cap, and merges. */
export async function mergeUnattended(locked: LockedTick, config: Config, on: OnChange): Promise<void> {
  const { ports, journal, tick, self } = locked
  const repo = await repoNamed(locked, config, on.repo)
  if (
    (await journal.state()).policy >= 2 &&
    !((await reread(locked, config, on.task, true)) && (await readTerms(locked)))
  )
    return
  const [intent] = await journal.transact(actorOf(ports, 'closeout'), (shift, now) =>
    reserveMerge(shift, on, { tick, holder: self }, now),
  )
  if (intent?.type === 'merge.reserved') await carryOut(locked, repo, intent)
}

/** A look in a tick. The Mind is read with it once a merge was tried, as that may be queued, or held by an edit. */
export async function look(locked: LockedTick, config: Config, on: OnChange): Promise<void> {
  if ((await locked.journal.state()).tasks.get(on.task)?.result?.reading) await reread(locked, config, on.task, false)
  await poll(locked, config, on)
}
