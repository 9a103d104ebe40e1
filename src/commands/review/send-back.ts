import { refusal } from '../../events/refusals.js'
import { limits } from '../../limits.js'
import { decideAnswer, decideLaunch, decideRetry } from '../../rules/review/send-back.js'
import { refuseGrant } from '../../rules/shift/grant.js'
import { commandLine } from '../../text/shell.js'
import { writeViews } from '../digest/views.js'
import { reachContexts } from '../hosts/roster.js'
import { contextsOf, type ShiftContext } from '../shift/context.js'
import { failureOf, type Outcome, passOn, reapEnded, request, tryPollTask } from './request.js'

/** An old digest's command may name a task that a later shift has taken up, where alone it can go on. */
export async function requireLatestShift({ ports, claim }: ShiftContext, id: string, what: string): Promise<void> {
  const contexts = await (claim.shared
    ? reachContexts(ports, claim)
    : contextsOf(ports, claim.mind, limits.shiftsRemembered))
  for (const later of contexts.reverse()) {
    const { slot } = later.claim
    if (slot === claim.slot) return
    if ((await later.journal.state()).tasks.has(id))
      throw failureOf(what, refusal('taken-up', `${slot} has taken it up since. Use --shift ${slot}`))
  }
}

/** How a task that is due again gets its worker. */
async function wayOn({ ports, journal }: ShiftContext, id: string): Promise<string> {
  const shift = await journal.state()
  const refused = refuseGrant(shift, ports.host, ports.clock.now())
  if (!refused) return "A worker takes it up at the next tick, within the brief's caps."
  if (refused.code !== 'expired') return `It waits, since ${refused.reason}.`
  return `${shift.slot} has ended, so name ${id} in the next brief: \`${commandLine('brief', 'new', '--task', id)}\`.`
}

/** Lets a parked task go on. Its next worker is given the question and this answer. */
export async function answerTask(context: ShiftContext, id: string, text: string): Promise<Outcome> {
  await requireLatestShift(context, id, `answer ${id}`)
  await reapEnded(context, id)
  const events = await request(context, `answer ${id}`, (shift) => decideAnswer(shift, id, context.ports.mask(text)))
  const isDue = (await context.journal.state()).tasks.get(id)?.phase === 'due'
  const next = isDue ? await wayOn(context, id) : 'A worker has had the answer.'
  return passOn(context, { changed: events.length > 0, message: `${id} is answered. ${next}` })
}

/** Sends a task back to a worker, with its deaths and repairs forgiven. */
export async function retryTask(context: ShiftContext, id: string, text: string | null = null): Promise<Outcome> {
  const { ports } = context
  await requireLatestShift(context, id, `retry ${id}`)
  await reapEnded(context, id)
  await tryPollTask(context, id)
  const remark = text?.trim() ? ports.mask(text) : null
  const events = await request(context, `retry ${id}`, (shift) => decideRetry(shift, id, remark))
  return passOn(context, { changed: events.length > 0, message: `${id} is sent back. ${await wayOn(context, id)}` })
}

/** A person's own launch, which each task needs while the dispatch rule is revoked. */
export async function launchTask(context: ShiftContext, id: string): Promise<Outcome> {
  const events = await request(context, `launch ${id}`, (shift) => decideLaunch(shift, id))
  await writeViews(context)
  return { changed: events.length > 0, message: `${id} is launched. ${await wayOn(context, id)}` }
}
