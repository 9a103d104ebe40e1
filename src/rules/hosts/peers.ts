import { hostOf } from '../../projections/shift/lookups.js'
import type { Shift } from '../../projections/shift/state.js'
import { planOf } from '../../projections/shift/task-status.js'
import { pausesOn } from '../lease/guards.js'
import { recordHolds } from '../merge/holds.js'
import { movesOf } from '../merge/moves.js'
import { mayTake } from '../shift/pending-work.js'
import { peersOf } from './presence.js'

/** A due task waits for the host that has its worktrees, for as long as that host could take it. */
export function isKeptByPeer(shift: Shift, id: string, self: string, now: number): boolean {
  const { host, folder, refused } = shift.tasks.get(id) ?? {}
  if (!host || !folder || refused?.has(host) || !peersOf(shift, self).includes(host)) return false
  return mayTake(shift, host, id) && !hostOf(shift, host).suspended && pausesOn(shift, host, now).length === 0
}

/** Whether a task may yet be taken by a host that is still to join or to plan, or that has not seen its blocker finish. */
export function awaitsPeer(shift: Shift, self: string): boolean {
  if (shift.company.present.size === 0) return false
  const behind = peersOf(shift, self).filter(
    (host) => (shift.company.present.get(host)?.caughtUp ?? 0) < shift.milestone,
  )
  const hasNewcomer = peersOf(shift, self).some((host) => shift.company.present.get(host)?.caughtUp === 0)
  return [...planOf(shift).values()].some(({ id, code, eligible }) => {
    if ((shift.tasks.get(id)?.phase ?? 'due') !== 'due') return false
    if (code === 'lane-not-offered' || (eligible && hasNewcomer)) return true
    const isForPeer = hostOf(shift, self).plan.get(id)?.code === 'lane-not-offered'
    return isForPeer && behind.some((host) => hostOf(shift, host).plan.get(id)?.code.startsWith('blocked'))
  })
}

/** The digest is posted once, so the close waits until every host has published what it has. */
export function arePeersWoundUp(shift: Shift, self: string, now: number): boolean {
  return peersOf(shift, self).every(
    (host) =>
      movesOf(shift, host, now).every(({ move }) => 'refusal' in move) && recordHolds(shift, host, now).length === 0,
  )
}
