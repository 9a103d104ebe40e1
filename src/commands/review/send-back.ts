import { refusal } from '../../events/refusals.js'
import { messageOf } from '../../failure.js'
import { limits } from '../../limits.js'
import { commandLine } from '../../projections/command-line.js'
import { refuseGrant } from '../../rules/grant.js'
import { decideAnswer, decideLaunch, decideRetry } from '../../rules/review/send-back.js'
import { type Handle, handlesOf } from '../handle.js'
import { reachHandles } from '../hosts/roster.js'
import { writeViews } from '../shift/views.js'
import { lookAtTask, reapEnded } from './look-at-task.js'
import { failureOf, type Outcome, passOn, request } from './request.js'

/** An old digest's command may name a task that a later shift has taken up, where alone it can go on. */
async function requireLatestShift({ world, claim }: Handle, id: string, what: string): Promise<void> {
  const handles = await (claim.shared
    ? reachHandles(world, claim)
    : handlesOf(world, claim.mind, limits.shiftsRemembered))
  for (const later of handles.reverse()) {
    const { slot } = later.claim
    if (slot === claim.slot) return
    if ((await later.journal.state()).tasks.has(id))
      throw failureOf(what, refusal('taken-up', `${slot} has taken it up since. Use --shift ${slot}`))
  }
}

/** How a task that is due again gets its worker. */
async function wayOn({ world, journal }: Handle, id: string): Promise<string> {
  const shift = await journal.state()
  const refused = refuseGrant(shift, world.host, world.clock.now())
  if (!refused) return "A worker takes it up at the next tick, within the brief's caps."
  if (refused.code !== 'expired') return `It waits, since ${refused.reason}.`
  return `${shift.slot} has ended, so name ${id} in the next brief: \`${commandLine('brief', 'new', '--task', id)}\`.`
}

/** Lets a parked task go on. Its next worker is given the question and this answer. */
export async function answerTask(handle: Handle, id: string, text: string): Promise<Outcome> {
  await requireLatestShift(handle, id, `answer ${id}`)
  await reapEnded(handle, id)
  const events = await request(handle, `answer ${id}`, (shift) => decideAnswer(shift, id, handle.world.mask(text)))
  const isDue = (await handle.journal.state()).tasks.get(id)?.phase === 'due'
  const next = isDue ? await wayOn(handle, id) : 'A worker has had the answer.'
  return passOn(handle, { changed: events.length > 0, message: `${id} is answered. ${next}` })
}

/** Sends a task back to a worker, with its deaths and repairs forgiven. */
export async function retryTask(handle: Handle, id: string, text: string | null = null): Promise<Outcome> {
  const { world, mind } = handle
  await requireLatestShift(handle, id, `retry ${id}`)
  await reapEnded(handle, id)
  await lookAtTask(handle, await mind.config(), id).catch((error) =>
    world.warn(`Could not look at ${id}: ${messageOf(error)}`),
  )
  const remark = text?.trim() ? world.mask(text) : null
  const events = await request(handle, `retry ${id}`, (shift) => decideRetry(shift, id, remark))
  return passOn(handle, { changed: events.length > 0, message: `${id} is sent back. ${await wayOn(handle, id)}` })
}

/** A person's own launch, which each task needs while the dispatch rule is revoked. */
export async function launchTask(handle: Handle, id: string): Promise<Outcome> {
  const events = await request(handle, `launch ${id}`, (shift) => decideLaunch(shift, id))
  await writeViews(handle)
  return { changed: events.length > 0, message: `${id} is launched. ${await wayOn(handle, id)}` }
}
