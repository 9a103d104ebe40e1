import { type Refusal, refusal } from '../../events/refusals.js'
import type { ProcessId } from '../../events/values.js'
import type { NewEvent } from '../../events/vocabulary.js'
import { minute } from '../../limits.js'
import { capsOf } from '../../projections/shift/counters.js'
import type { Packet, Shift } from '../../projections/shift/state.js'
import { plural } from '../../text/wording.js'
import { refuseAction } from '../shift/grant.js'
import { isPollDue } from '../shift/retry.js'

function refuseAllowance(shift: Shift, { request }: Packet): Refusal | undefined {
  const allowance = shift.brief.ralAllowance
  if (!allowance) return refusal('no-allowance', 'the brief has no ral-allowance')
  const { packets, cpuHours } = capsOf(shift)
  const partition = request.partition ?? allowance.partition
  // Sums of decimal fractions are inexact: 0.1 and 0.2 must fit an allowance of 0.3.
  const left = Number(Math.max(0, allowance.cpuHours - cpuHours.used).toFixed(9))
  if (partition !== allowance.partition)
    return refusal('partition', `it asks for the partition ${partition}, and the brief allows ${allowance.partition}`)
  // safeguard: cap: packets
  if (packets.used >= allowance.packets)
    return refusal('packets', `the brief allows ${plural(allowance.packets, 'cluster job')}`)
  // safeguard: cap: cpu-hours
  if (request.cpuHours > left)
    return refusal('cpu-hours', `it asks for ${request.cpuHours} CPU-hours, and ${left} are left`)
  return undefined
}

/** A packet of this host's that awaits a decision. Its worker must have ended, so that its files hold still. */
function askedPacket(shift: Shift, host: string, now: number): Packet | undefined {
  const halted = refuseAction(shift, host, now)
  if (halted && halted.code !== 'expired') return undefined
  return [...shift.packets.values()].find(({ id, task, state }) => {
    const record = shift.tasks.get(task)
    return state === 'asked' && record?.phase === 'parked' && record.workLease === id && record.host === host
  })
}

export function decidePacket(shift: Shift, holder: ProcessId, now: number): NewEvent[] {
  const packet = askedPacket(shift, holder.host, now)
  const halted = refuseAction(shift, holder.host, now)
  if (!packet) return []
  const on = { task: packet.task, packet: packet.id }
  const refused = halted ?? refuseAllowance(shift, packet)
  if (refused) return [{ type: 'packet.refused', data: { ...on, ...refused } }]
  const partition = shift.brief.ralAllowance?.partition ?? ''
  return [{ type: 'packet.reserved', data: { ...on, partition, cpuHours: packet.request.cpuHours, holder } }]
}

/** This host's jobs that Slurm should be asked about now. */
export function packetsToPoll(shift: Shift, host: string, now: number): Packet[] {
  return [...shift.packets.values()].filter(
    ({ state, intent, at }) =>
      (state === 'reserved' || state === 'submitted') &&
      intent?.holder.host === host &&
      isPollDue(intent.at, at, 5 * minute, now),
  )
}

export function isPacketDue(shift: Shift, host: string, now: number): boolean {
  return askedPacket(shift, host, now) !== undefined || packetsToPoll(shift, host, now).length > 0
}
