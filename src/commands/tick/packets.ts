import type { Config } from '../../documents/config.js'
import type { DataOf, NewEvent } from '../../events/vocabulary.js'
import { messageOf } from '../../failure.js'
import { minute } from '../../limits.js'
import type { Packet } from '../../projections/shift/state.js'
import { decidePacket, packetsToPoll } from '../../rules/packet.js'
import { since } from '../../rules/time.js'
import type { Handle } from '../handle.js'
import { isGone, type Turn } from '../shift/turn.js'
import { actorOf } from '../world.js'

/** A new job may be missing from Slurm's accounts for a while. */
const showsUpWithin = 2 * minute

function jobName(packet: string): string {
  return `shiftledger-${packet}`
}

/** Appends an outcome, unless the packet has moved on meanwhile. */
async function record(
  { world, journal }: Handle,
  id: string,
  state: Packet['state'],
  events: NewEvent[],
): Promise<void> {
  await journal.transact(actorOf(world, 'orchestrator'), ({ packets }) =>
    packets.get(id)?.state === state ? events : [],
  )
}

async function submit(
  turn: Turn,
  config: Config,
  { task, packet, partition, cpuHours }: DataOf<'packet.reserved'>,
): Promise<NewEvent> {
  const { world, claim, journal } = turn
  const shift = await journal.state()
  const record = shift.tasks.get(task)
  const cwd = record?.checkouts[0]?.path ?? record?.folder ?? config.folder
  const script = shift.packets.get(packet)?.request.script ?? ''
  // safeguard: second look at STOP: a cluster job
  if (await world.home.stopFile(claim.slot))
    return { type: 'packet.failed', data: { task, packet, reason: 'a STOP came first' } }
  try {
    const result = await world.cluster.submit(config, { name: jobName(packet), script, cwd, partition, cpuHours })
    if ('job' in result) return { type: 'packet.submitted', data: { task, packet, job: result.job } }
    return { type: 'packet.failed', data: { task, packet, reason: result.refused } }
  } catch (error) {
    // The job may exist all the same, so the intent keeps its place until Slurm has been asked.
    return { type: 'packet.polled', data: { task, packet, state: `unknown: ${messageOf(error)}` } }
  }
}

async function askSlurm(
  { world }: Handle,
  config: Config,
  { id: packet, task, state, intent }: Packet,
): Promise<NewEvent[]> {
  const on = { task, packet }
  const polled = (state: string): NewEvent => ({ type: 'packet.polled', data: { ...on, state } })
  if (!intent) return []
  const actorGone = await isGone(world, intent.holder)
  try {
    const found = await world.cluster.find(config, jobName(packet), Date.parse(intent.at))
    if (!found) {
      const isLost = state === 'reserved' && actorGone && since(intent.at, world.clock.now()) >= showsUpWithin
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
export async function pollPackets(handle: Handle, config: Config): Promise<void> {
  const due = await handle.journal.copy((shift) => packetsToPoll(shift, handle.world.host, handle.world.clock.now()))
  for (const packet of due) await record(handle, packet.id, packet.state, await askSlurm(handle, config, packet))
}

/** Submits or refuses the next packet, else polls. */
export async function tendPackets(turn: Turn, config: Config): Promise<void> {
  const [decided] = await turn.decide('orchestrator', (shift, now) => decidePacket(shift, turn.self, now))
  if (decided?.type === 'packet.reserved')
    await record(turn, decided.data.packet, 'reserved', [await submit(turn, config, decided.data)])
  if (!decided) await pollPackets(turn, config)
}
