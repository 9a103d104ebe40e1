import type { Config } from '../../documents/config.js'
import type { DataOf, NewEvent } from '../../events/vocabulary.js'
import { messageOf } from '../../failure.js'
import { minute } from '../../limits.js'
import type { Packet } from '../../projections/shift/state.js'
import { decidePacket, packetsToPoll } from '../../rules/lease/packet.js'
import { since } from '../../rules/shift/retry.js'
import { actorOf } from '../ports.js'
import type { ShiftContext } from '../shift/context.js'
import { isGone, type LockedTick } from '../shift/tick-lock.js'
import { startOf } from './job.js'

/** A new job may be missing from Slurm's accounts for a while. */
const showsUpWithin = 2 * minute

function jobName(packet: string): string {
  return `shiftledger-${packet}`
}

/** Appends an outcome, unless the packet has moved on meanwhile. */
async function record(
  { ports, journal }: ShiftContext,
  id: string,
  state: Packet['state'],
  events: NewEvent[],
): Promise<void> {
  await journal.transact(actorOf(ports, 'orchestrator'), ({ packets }) =>
    packets.get(id)?.state === state ? events : [],
  )
}

async function submit(
  locked: LockedTick,
  config: Config,
  { task, packet, partition, cpuHours }: DataOf<'packet.reserved'>,
): Promise<NewEvent> {
  const { ports, claim, journal } = locked
  const shift = await journal.state()
  const record = shift.tasks.get(task)
  const cwd = startOf(record?.checkouts) ?? record?.folder ?? config.folder
  const script = shift.packets.get(packet)?.request.script ?? ''
  // safeguard: second look at STOP: a cluster job
  if (await ports.home.stopFile(claim.slot))
    return { type: 'packet.failed', data: { task, packet, reason: 'a STOP came first' } }
  try {
    const result = await ports.cluster.submit(config, { name: jobName(packet), script, cwd, partition, cpuHours })
    if ('job' in result) return { type: 'packet.submitted', data: { task, packet, job: result.job } }
    return { type: 'packet.failed', data: { task, packet, reason: result.refused } }
  } catch (error) {
    // The job may exist all the same, so the intent keeps its place until Slurm has been asked.
    return { type: 'packet.polled', data: { task, packet, state: `unknown: ${messageOf(error)}` } }
  }
}

async function askSlurm(
  { ports }: ShiftContext,
  config: Config,
  { id: packet, task, state, intent }: Packet,
): Promise<NewEvent[]> {
  const on = { task, packet }
  const polled = (state: string): NewEvent => ({ type: 'packet.polled', data: { ...on, state } })
  if (!intent) return []
  const actorGone = await isGone(ports, intent.holder)
  try {
    const found = await ports.cluster.find(config, jobName(packet), Date.parse(intent.at))
    if (!found) {
      const isLost = state === 'reserved' && actorGone && since(intent.at, ports.clock.now()) >= showsUpWithin
      return [
        isLost ? { type: 'packet.failed', data: { ...on, reason: 'Slurm has no such job' } } : polled('not listed yet'),
      ]
    }
    const submitted: NewEvent[] =
      state === 'reserved' ? [{ type: 'packet.submitted', data: { ...on, job: found.job } }] : []
    return [...submitted, found.ended ? { type: 'packet.ended', data: { ...on, ...found } } : polled(found.state)]
  } catch (error) {
    return [polled(`unknown: ${messageOf(error)}`)]
  }
}

/** Asks Slurm about the jobs whose turn it is. */
export async function pollPackets(context: ShiftContext, config: Config): Promise<void> {
  const due = await context.journal.copy((shift) => packetsToPoll(shift, context.ports.host, context.ports.clock.now()))
  for (const packet of due) await record(context, packet.id, packet.state, await askSlurm(context, config, packet))
}

/** Submits or refuses the next packet, else polls. */
export async function tendPackets(locked: LockedTick, config: Config): Promise<void> {
  const [decided] = await locked.decide('orchestrator', (shift, now) => decidePacket(shift, locked.self, now))
  if (decided?.type === 'packet.reserved')
    await record(locked, decided.data.packet, 'reserved', [await submit(locked, config, decided.data)])
  if (!decided) await pollPackets(locked, config)
}
