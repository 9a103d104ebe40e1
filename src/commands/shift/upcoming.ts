import { join } from 'node:path'
import type { Mind } from '../../adapters/ports/mind.js'
import { recordedWindow } from '../../documents/brief/parse.js'
import type { Brief } from '../../events/brief.js'
import { hour } from '../../limits.js'
import { isExpired } from '../../rules/shift/grant.js'
import { readBrief, recordPath } from '../plan/read-brief.js'
import type { Ports } from '../ports.js'
import { registryOf } from '../registry.js'
import type { ShiftRef } from './context.js'

type Upcoming = ShiftRef & { grant: Brief }

/** How long a broken brief that gives no end counts as due. */
const usualGrant = 24 * hour

/** The briefs of a Mind that have not run in this home. The sound ones have not expired, and come soonest first. */
async function unclaimedBriefs(
  ports: Ports,
  root: string,
  config: string | null,
): Promise<{ sound: Upcoming[]; broken: ShiftRef[] }> {
  const mind = ports.mind(root, config)
  const { claims } = await registryOf(ports).state()
  const now = ports.clock.now()
  const sound: Upcoming[] = []
  const broken: ShiftRef[] = []
  for (const slot of (await mind.slots()).filter((slot) => claims.get(slot)?.mind !== root)) {
    const ref = { slot, mind: root, brief: join(root, recordPath(slot)), config }
    const { brief } = await readBrief(mind, ref.brief, now)
    if (!brief) broken.push(ref)
    else if (!isExpired(brief, now)) sound.push({ ...ref, grant: brief })
  }
  return { sound: sound.sort((a, b) => Date.parse(a.grant.dispatched) - Date.parse(b.grant.dispatched)), broken }
}

/** A Mind's sound briefs that have neither run nor expired, the soonest due first. */
export async function upcomingShifts(ports: Ports, root: string, config: string | null): Promise<Upcoming[]> {
  return (await unclaimedBriefs(ports, root, config)).sound
}

async function mayBeDue(mind: Mind, { brief }: ShiftRef, now: number): Promise<boolean> {
  const { dispatched, reviewAt } = recordedWindow((await mind.read(brief).catch(() => '')) ?? '')
  const from = dispatched ? Date.parse(dispatched) : now
  return from <= now && now < (reviewAt ? Date.parse(reviewAt) : from + usualGrant)
}

/** The briefs whose time has come. Broken ones are among them, so that their refusal is recorded and reported. */
export async function dueShifts(ports: Ports, root: string, config: string | null): Promise<ShiftRef[]> {
  const { sound, broken } = await unclaimedBriefs(ports, root, config)
  const now = ports.clock.now()
  const due: ShiftRef[] = sound.filter(({ grant }) => Date.parse(grant.dispatched) <= now)
  for (const ref of broken) if (await mayBeDue(ports.mind(root, config), ref, now)) due.push(ref)
  return due
}
