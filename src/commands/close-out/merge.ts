import type { Repo } from '../../adapters/ports/repos.js'
import type { Config } from '../../documents/config.js'
import type { LedgerEvent } from '../../events/vocabulary.js'
import { changeOf } from '../../projections/shift/lookups.js'
import { type OnChange, recordMerge, reserveMerge } from '../../rules/close-out/merge.js'
import type { Handle } from '../handle.js'
import { repoNamed } from '../sessions/job.js'
import { lookForStop } from '../shift/stop-files.js'
import type { Turn } from '../shift/turn.js'
import { actorOf } from '../world.js'
import { titleOf } from './publish.js'

type MergeResult = Parameters<typeof recordMerge>[2]

/** Carries out a recorded intent, and records the outcome. If it throws, the intent stays until a look settles it. */
export async function carryOut(
  handle: Handle,
  repo: Repo,
  intent: LedgerEvent<'merge.reserved' | 'merge.requested'>,
): Promise<MergeResult> {
  const { world, journal } = handle
  const by = intent.type === 'merge.reserved' ? 'watcher' : 'person'
  const { task, change } = await journal.copy((shift) => ({
    task: shift.tasks.get(intent.data.task),
    change: changeOf(shift, intent.data),
  }))
  const act = async (): Promise<MergeResult> => {
    // safeguard: second look at STOP: a merge
    if (by === 'watcher' && (await lookForStop(handle))) return { refused: 'a STOP came first' }
    if (!task || !change) return { refused: 'a worker has the task again' }
    const options = { title: titleOf(task), upToDate: by === 'watcher' }
    return world.forge(repo).merge(repo, { ...change, head: intent.data.head }, options)
  }
  const result = await act()
  await journal.transact(actorOf(world, by === 'person' ? 'person' : 'closeout'), (latest) =>
    recordMerge(latest, { ...intent.data, seq: intent.seq, by }, result),
  )
  return result
}

/** Reserves a place under the cap, and only then merges. */
export async function mergeUnattended(turn: Turn, config: Config, on: OnChange): Promise<void> {
  const { world, journal, tick, self } = turn
  const repo = await repoNamed(turn, config, on.repo)
  const [intent] = await journal.transact(actorOf(world, 'closeout'), (shift, now) =>
    reserveMerge(shift, on, { tick, holder: self }, now),
  )
  if (intent?.type === 'merge.reserved') await carryOut(turn, repo, intent)
}
