import type { Repo, Watched } from '../../adapters/ports/repos.js'
import type { Config } from '../../documents/config.js'
import type { Change, Shift, TaskRecord } from '../../projections/shift/state.js'
import { unmergedOf } from '../../projections/shift/task-status.js'
import { heedsBase, isAtRest, recordSurvey } from '../../rules/merge/polls.js'
import { repoNamed } from '../lease/job.js'
import { actorOf, type Ports } from '../ports.js'
import type { LockedTick } from '../shift/tick-lock.js'

export interface WatchedChange extends Watched {
  task: string
  repo: string
}

export function watched(shift: Shift, task: TaskRecord, change: Change): WatchedChange {
  const { repo, branch, base, from, head, pullRequest, merge, seen } = change
  const where = { repo, branch, base, from, head, pullRequest }
  return {
    ...where,
    task: task.id,
    merge: merge && { commit: merge.commit },
    seen,
    heedsBase: heedsBase(shift, task, change),
  }
}

/** Those of a repo's changes that are worth a poll. */
export async function survey<Item extends Watched>(ports: Ports, repo: Repo, changes: Item[]): Promise<Item[]> {
  const found = new Set<Watched>(await ports.forge(repo).survey(repo, changes))
  return changes.filter((change) => found.has(change))
}

/** Asks at once about all of this host's changes to a repo that are at rest, and records which are to be polled. */
export async function surveyRepo(locked: LockedTick, config: Config, name: string): Promise<void> {
  const { ports, journal } = locked
  const { host } = ports
  const { seq, changes } = await journal.copy((shift) => ({
    seq: shift.head.seq,
    changes: [...shift.tasks.values()].flatMap((task) =>
      unmergedOf(task)
        .filter((change) => task.host === host && change.repo === name && isAtRest(shift, task, change))
        .map((change) => watched(shift, task, change)),
    ),
  }))
  const found = await survey(ports, await repoNamed(locked, config, name), changes)
  const changed = found.map(({ task }) => task)
  await journal.transact(actorOf(ports, 'closeout'), (shift) => recordSurvey(shift, { repo: name, host, changed, seq }))
}
