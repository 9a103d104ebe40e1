import { refusal } from '../../events/refusals.js'
import { limits } from '../../limits.js'
import { idOfDraft } from '../../projections/review/follow-up.js'
import { isMerged } from '../../projections/shift/lookups.js'
import { followUpSaying } from '../../rules/review/follow-up.js'
import { decideAnswer, decideLaunch, decideRetry, unreadOf } from '../../rules/review/send-back.js'
import { refuseGrant } from '../../rules/shift/grant.js'
import { clip, oneLine } from '../../text/printable.js'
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

const goesOnTonight = 'It goes on at the next `shiftledger start`, or in a brief that names it.'

/** How a task that is due again gets its worker. */
async function wayOn({ ports, journal }: ShiftContext): Promise<string> {
  const shift = await journal.state()
  const refused = refuseGrant(shift, ports.host, ports.clock.now())
  if (!refused) return "A worker takes it up at the next tick, within the brief's caps."
  if (refused.code !== 'expired') return `It waits, since ${refused.reason}.`
  return goesOnTonight
}

/** Names what a new answer or remark takes the place of, so that nothing goes in silence. */
async function replacing(
  { journal }: ShiftContext,
  id: string,
  kind: 'answer' | 'remark',
  text: string | null,
): Promise<string> {
  const task = (await journal.state()).tasks.get(id)
  const earlier = task && text !== null ? unreadOf(task, kind)?.text : null
  return earlier && earlier !== text ? ` That replaces your ${kind} “${clip(oneLine(earlier), 200)}”.` : ''
}

/** Lets a parked task go on. Its next worker is given the question and this answer. */
export async function answerTask(context: ShiftContext, id: string, text: string): Promise<Outcome> {
  await requireLatestShift(context, id, `answer ${id}`)
  await reapEnded(context, id)
  const answer = context.ports.mask(text)
  const replaced = await replacing(context, id, 'answer', answer)
  const events = await request(context, `answer ${id}`, (shift) => decideAnswer(shift, id, answer))
  const isDue = (await context.journal.state()).tasks.get(id)?.phase === 'due'
  const next = isDue ? await wayOn(context) : 'A worker has had the answer.'
  return passOn(context, { changed: events.length > 0, message: `${id} is answered.${replaced} ${next}` })
}

/** It is filed first, since only the Mind knows whether its name is free. */
async function announceFollowUp(
  context: ShiftContext,
  id: string,
  text: string | null,
  changed: boolean,
): Promise<Outcome> {
  const filed = await passOn(context, { changed, message: `${id} stays merged.` })
  const draft = followUpSaying(await context.journal.state(), id, text)
  if (!draft) return filed
  const name = idOfDraft(draft)
  const next = `Its follow-up is the task ${name}. ${goesOnTonight}`
  return { changed, message: `${filed.message}\n${next}` }
}

/** Sends a task back to a worker, with its deaths and repairs forgiven. A merged task gets a follow-up instead. */
export async function retryTask(context: ShiftContext, id: string, text: string | null = null): Promise<Outcome> {
  const { ports } = context
  await requireLatestShift(context, id, `retry ${id}`)
  await reapEnded(context, id)
  await tryPollTask(context, id)
  const remark = text?.trim() ? ports.mask(text) : null
  const replaced = await replacing(context, id, 'remark', remark)
  const changed = (await request(context, `retry ${id}`, (shift) => decideRetry(shift, id, remark))).length > 0
  const task = (await context.journal.state()).tasks.get(id)
  if (task && isMerged(task)) return announceFollowUp(context, id, remark, changed)
  return passOn(context, { changed, message: `${id} is sent back.${replaced} ${await wayOn(context)}` })
}

/** A person's own launch, which each task needs while the dispatch rule is revoked. */
export async function launchTask(context: ShiftContext, id: string): Promise<Outcome> {
  const events = await request(context, `launch ${id}`, (shift) => decideLaunch(shift, id))
  await writeViews(context)
  return { changed: events.length > 0, message: `${id} is launched. ${await wayOn(context)}` }
}
