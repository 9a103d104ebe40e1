import { resumeFailed } from '../../events/session.js'
import { runningLeases } from './lookups.js'
import { committed, costBudget, costOf, spent, sumOfKnown, tokenBudget, tokensOf, toUsd } from './spending.js'
import type { Lease, Shift } from './state.js'
import { planOf } from './task-status.js'

export interface Counters {
  merges: number
  /** All unattended merges, a worker's own among them. */
  glanceAutoMerges: number
  reverts: number
  pushes: number
  draftsFiled: number
  packetsSent: number
  workersCrashed: number
  /** Null when nothing was measured. */
  tokens: number | null
  /** Null when no session has a known cost. */
  costUsd: number | null
  reviewMinutesPlanned: number
  sessions: number
}

/** How much of a cap is taken. A null limit is no limit. */
export interface Meter {
  used: number
  limit: number | null
}

export type Caps = Record<'workers' | 'sessions' | 'merges' | 'tokens' | 'costUsd' | 'packets' | 'cpuHours', Meter>

/** It met a limit or an outage, or could not be resumed, before its model had answered. */
export function didNoWork(lease: Lease): boolean {
  const { end, exit } = lease
  if (end?.code === resumeFailed) return !tokensOf(lease)
  return end?.outcome === 'paused' && exit?.trouble?.unserved === true
}

/** The leases that run an agent, less those whose spawn was refused or that did no work. */
export function sessionsOf(shift: Shift): Lease[] {
  return [...shift.leases.values()].filter(
    (lease) => lease.agent && lease.end?.outcome !== 'refused' && !didNoWork(lease),
  )
}

function unattendedMerges(shift: Shift): number {
  return shift.merges.filter((merge) => merge.by !== 'person').length
}

/** The minutes that the review took, from the ledger or else the record. Null until a person has given them. */
export function actualMinutes(shift: Shift): number | null {
  return shift.reviewMinutes ?? shift.brief.reviewMinutesActual
}

export function countersOf(shift: Shift): Counters {
  const leases = [...shift.leases.values()]
  const planned = [...planOf(shift).values()].filter((entry) => entry.eligible || shift.tasks.has(entry.id))
  return {
    merges: shift.merges.length,
    glanceAutoMerges: unattendedMerges(shift),
    reverts: shift.merges.filter((merge) => merge.reverted).length,
    pushes: [...shift.pushes.values()].filter((push) => push.state === 'sent').length,
    draftsFiled: shift.drafts.size,
    packetsSent: [...shift.packets.values()].filter((packet) => packet.job !== null).length,
    workersCrashed: leases.filter((lease) => lease.end?.outcome === 'dead' && lease.gathers !== 'base').length,
    tokens: spent(shift, tokenBudget),
    costUsd: costOf(leases),
    reviewMinutesPlanned: sumOfKnown(planned.map((entry) => entry.minutes)) ?? 0,
    sessions: sessionsOf(shift).length,
  }
}

/** The places under `merge-cap` that are landed, reserved or in doubt. */
export function mergesTaken(shift: Shift): number {
  const merging = [...shift.merging.values()].filter(({ by }) => by === 'watcher').map(({ task }) => task)
  // safeguard: cap: a merge in doubt
  const inDoubt = shift.mergesInDoubt.keys()
  return unattendedMerges(shift) + new Set([...merging, ...inDoubt]).size
}

/** Each cap with what is spent or reserved under it: the figures that the guards judge by. */
export function capsOf(shift: Shift): Caps {
  const { brief } = shift
  const packets = [...shift.packets.values()].filter((packet) => packet.intent && packet.state !== 'failed')
  return {
    workers: { used: runningLeases(shift).length, limit: brief.maxWorkers },
    sessions: { used: sessionsOf(shift).length, limit: brief.maxSessions },
    merges: { used: mergesTaken(shift), limit: brief.mergeCap },
    tokens: { used: committed(shift, tokenBudget), limit: brief.tokenBudget },
    costUsd: { used: toUsd(committed(shift, costBudget)), limit: brief.costBudget ?? null },
    packets: { used: packets.length, limit: brief.ralAllowance?.packets ?? 0 },
    cpuHours: {
      used: sumOfKnown(packets.map((packet) => Math.max(packet.request.cpuHours, packet.usedCpuHours ?? 0))) ?? 0,
      limit: brief.ralAllowance?.cpuHours ?? 0,
    },
  }
}
