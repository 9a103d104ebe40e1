import { warnOfDuplicates } from '../../attention/commands/duplicates.js'
import { decideProposals } from '../../attention/commands/proposals.js'
import { waitingCandidates } from '../../commands/review/find-drafts.js'
import { type Outcome, pollUnmerged } from '../../commands/review/request.js'
import { decideDraft, judgePush, recordMinutes } from '../../commands/review/verdicts.js'
import type { ShiftContext } from '../../commands/shift/context.js'
import { minutesOf } from '../../documents/numbers.js'
import { Failure } from '../../failure.js'
import { minute } from '../../limits.js'
import { ranNothing } from '../../projections/digest/agenda.js'
import type { Draft, Push } from '../../projections/shift/state.js'
import { needsDecision, type QueueItem } from '../../rules/review/queue.js'
import { oneLine, printable } from '../../text/printable.js'
import { shortTime } from '../../text/wording.js'
import type { Dialogue } from '../dialogue.js'
import { paint } from '../views/layout.js'
import { reviewTask } from './task-step.js'

export interface Sitting {
  /** The shift that was named, else the open or the latest one. It is among `contexts`. */
  current: ShiftContext
  contexts: ShiftContext[]
  queue: QueueItem[]
}

interface Step {
  title: string
  take(): Promise<Outcome | undefined>
}

async function reviewDraft(
  context: ShiftContext,
  dialogue: Dialogue,
  { name, task, line, path }: Draft,
): Promise<Outcome | undefined> {
  dialogue.say(`${paint.bold(oneLine(line.title))}\n${printable(line.text ?? '').trim()}`)
  dialogue.say(oneLine(`Proposed by ${task}. Tier: ${line.consequence ?? 'judge'}. Witness: ${line.witness ?? 'none'}`))
  await warnOfDuplicates(context.ports, context.mind, { title: line.title, text: line.text ?? '', path })
  const choice = await dialogue.choose('Make it a task?', ['approve', 'reject'])
  return choice && choice !== 'skip' ? decideDraft(context, name, choice === 'approve') : undefined
}

async function reviewCandidate(
  { ports, mind }: ShiftContext,
  dialogue: Dialogue,
  name: string,
  text: string,
): Promise<Outcome | undefined> {
  dialogue.say(printable(text).trim())
  const choice = await dialogue.choose('Make it a task?', ['approve', 'reject'])
  return choice && choice !== 'skip' ? decideProposals(ports, mind, [name], choice === 'approve') : undefined
}

async function reviewPush(context: ShiftContext, dialogue: Dialogue, push: Push): Promise<Outcome | undefined> {
  dialogue.say(
    `${shortTime(push.at)}, ${push.class}${push.task ? `, from ${oneLine(push.task)}` : ''}: ${oneLine(push.text)}`,
  )
  const choice = await dialogue.choose('Was it worth being woken for?', ['yes', 'no'])
  return choice && choice !== 'skip' ? judgePush(context, push.cause, choice === 'yes') : undefined
}

/** Offers the time since `began`, on top of what an earlier sitting recorded. */
async function askMinutes(context: ShiftContext, dialogue: Dialogue, began: number): Promise<Outcome | undefined> {
  const earlier = (await context.journal.state()).reviewMinutes
  const sitting = (context.ports.clock.now() - began) / minute
  const offered = Math.max((earlier ?? 0) + Math.round(sitting), earlier ?? 1)
  for (;;) {
    const typed = await dialogue.write(`How many minutes did the review take, in all? [${offered}]`)
    if (typed === undefined) return undefined
    const minutes = typed === '' ? offered : minutesOf(typed)
    if (minutes !== undefined) return recordMinutes(context, minutes)
    dialogue.say('Type a number, or s to skip.')
  }
}

/** Earlier choices may have changed a thing, or moved its base, so each is read again when its turn comes. */
async function decide(
  context: ShiftContext,
  dialogue: Dialogue,
  { kind, id }: QueueItem,
): Promise<Outcome | undefined> {
  if (kind === 'task') {
    await pollUnmerged(context, id)
    return reviewTask(context, dialogue, id)
  }
  const { draft, push } = await context.journal.copy((shift) => ({
    draft: shift.drafts.get(id),
    push: shift.pushes.get(id),
  }))
  return kind === 'draft' ? draft && reviewDraft(context, dialogue, draft) : push && reviewPush(context, dialogue, push)
}

/** A sitting's minutes go to one shift: the last that waits for a figure, else the one under review. */
async function minuteSteps(
  { current, contexts, queue }: Sitting,
  dialogue: Dialogue,
  isEmpty: boolean,
): Promise<Step[]> {
  const waiting = queue.findLast(({ kind }) => kind === 'minutes')
  const context = contexts.find(({ claim }) => claim.slot === waiting?.slot) ?? current
  const began = context.ports.clock.now()
  if (!isEmpty || !ranNothing(await context.journal.state()))
    return [{ title: 'the minutes', take: () => askMinutes(context, dialogue, began) }]
  // The next brief waits for a figure all the same.
  return waiting ? [{ title: 'nothing ran', take: () => recordMinutes(context, 0) }] : []
}

async function stepsOf(sitting: Sitting, dialogue: Dialogue): Promise<Step[]> {
  const { current, contexts, queue } = sitting
  const stepOf = (item: QueueItem): Step => {
    const context = contexts.find(({ claim }) => claim.slot === item.slot) ?? current
    const name = item.kind === 'alert' ? 'an alert' : `${item.kind} ${item.id}`
    return {
      title: context === current ? name : `${name}, from ${item.slot}`,
      take: () => decide(context, dialogue, item),
    }
  }
  const choices = [
    ...queue.filter(needsDecision).map(stepOf),
    ...(await waitingCandidates(current.ports, current.mind)).map(({ name, text }) => ({
      title: `draft ${name}`,
      take: () => reviewCandidate(current, dialogue, name, text),
    })),
    ...queue.filter((item) => !needsDecision(item) && item.kind !== 'minutes').map(stepOf),
  ]
  return [...choices, ...(await minuteSteps(sitting, dialogue, choices.length === 0))]
}

/** Takes a person through all that they have not yet decided. Returns how many of their choices were refused. */
export async function walk(sitting: Sitting, dialogue: Dialogue): Promise<number> {
  const steps = await stepsOf(sitting, dialogue)
  let refused = 0
  for (const [index, { title, take }] of steps.entries()) {
    if (dialogue.hasEnded()) break
    const heading = `── ${index + 1} of ${steps.length}: ${oneLine(title)} `
    dialogue.show(['', paint.cyan(heading.padEnd(Math.min(72, dialogue.width ?? 72), '─'))])
    try {
      const outcome = await take()
      if (outcome) dialogue.say(paint.green(printable(outcome.message)))
    } catch (error) {
      if (!(error instanceof Failure)) throw error
      dialogue.say(paint.red(printable(error.message)))
      refused += 1
    }
  }
  return refused
}
