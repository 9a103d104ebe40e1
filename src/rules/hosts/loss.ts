import type { NewEvent } from '../../events/vocabulary.js'
import { isLost } from '../../projections/hosts/fold.js'
import { liveLeases } from '../../projections/shift/lookups.js'
import type { Shift, TaskRecord } from '../../projections/shift/state.js'
import { isComplete } from '../../projections/shift/task-status.js'
import { reapUnwatched } from '../lease/reap.js'
import { isClosingOut } from '../shift/pending-work.js'
import { isJustBack, isSilent } from './presence.js'

function giveUp(shift: Shift, self: string, now: number): NewEvent[] {
  if (!shift.closing && isJustBack(shift, self, now)) return []
  return [...shift.company.present].flatMap(([host, { lost, seenAt }]): NewEvent[] => {
    if (host === self || lost || !isSilent(shift, host, now)) return []
    const left = [...shift.tasks.values()].flatMap((task) =>
      task.host === host && task.folder && !isComplete(task) ? { task: task.id, folder: task.folder } : [],
    )
    return [{ type: 'host.lost', data: { host, lastSeen: seenAt, left } }]
  })
}

/** Only the host with a task's worktrees can close it out, but a task that has none needs no host. */
function setAside({ id: task, host, result, checkouts, folder }: TaskRecord): NewEvent {
  if (!result && checkouts.length === 0) return { type: 'work.sealed', data: { task, heads: [], changes: [] } }
  const isPublished = result?.changes.every((change) => change.publishedAt && change.remote)
  const where = isPublished ? 'its branch is published' : `its work is there, in ${folder ?? 'its repo'}`
  const reason = `its host, ${host}, fell silent; ${where}`
  return { type: 'merge.refused', data: { task, code: 'host-lost', reason, waiting: false } }
}

function settle(shift: Shift, self: string, now: number): NewEvent[] {
  const isGone = (host: string | null): boolean => host !== self && isLost(shift, host)
  return [
    ...liveLeases(shift)
      .filter(({ host }) => isGone(host))
      .flatMap((lease) => reapUnwatched(shift, lease, `its host, ${lease.host}, fell silent`, now)),
    ...[...shift.tasks.values()].filter((task) => isGone(task.host) && !task.lease && isClosingOut(task)).map(setAside),
    ...[...shift.pushes.values()].flatMap(({ cause, intent }): NewEvent[] =>
      intent && isGone(intent.holder.host)
        ? [{ type: 'push.failed', data: { cause, reason: 'unknown: its sender’s host fell silent' } }]
        : [],
    ),
  ]
}

/** The next step in taking over from silent hosts. Repeated until it adds nothing, it leaves none of theirs in the way. */
export function decideLosses(shift: Shift, self: string, now: number): NewEvent[] {
  if (shift.closed || shift.company.present.size === 0) return []
  return [...giveUp(shift, self, now), ...settle(shift, self, now)]
}
