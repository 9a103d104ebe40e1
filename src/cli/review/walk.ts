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
import type { Draft, Push, Shift } from '../../projections/shift/state.js'
import { offersFor } from '../../rules/review/offers.js'
import { oneLine, printable } from '../../text/printable.js'
import { shortTime } from '../../text/wording.js'
import type { Dialogue } from '../dialogue.js'
import { paint } from '../views/layout.js'
import { reviewTask } from './task-step.js'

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
    const typed = await dialogue.ask(`How many minutes did the review take, in all? [${offered}]`)
    if (typed === undefined || /^(s|skip|q|quit)$/i.test(typed)) return undefined
    const minutes = typed === '' ? offered : minutesOf(typed)
    if (minutes !== undefined) return recordMinutes(context, minutes)
    dialogue.say('Type a number, or s to skip.')
  }
}

async function choicesIn(context: ShiftContext, dialogue: Dialogue, shift: Shift): Promise<Step[]> {
  return [
    ...[...shift.tasks.values()]
      .filter((task) => offersFor(shift, task).length > 0)
      .map((task) => ({
        title: `task ${task.id}`,
        async take() {
          // Earlier choices may have changed it, or moved its base.
          await pollUnmerged(context, task.id)
          const latest = await context.journal.copy((whole) => whole)
          const current = latest.tasks.get(task.id) ?? task
          return reviewTask(context, dialogue, current, offersFor(latest, current))
        },
      })),
    ...[...shift.drafts.values()]
      .filter(({ approved }) => approved === null)
      .map((draft) => ({ title: `draft ${draft.name}`, take: () => reviewDraft(context, dialogue, draft) })),
    ...(await waitingCandidates(context.ports, context.mind)).map(({ name, text }) => ({
      title: `draft ${name}`,
      take: () => reviewCandidate(context, dialogue, name, text),
    })),
    ...[...shift.pushes.values()]
      .filter(({ state, judged }) => state === 'sent' && !judged)
      .map((push) => ({ title: 'a push', take: () => reviewPush(context, dialogue, push) })),
  ]
}

async function stepsOf(context: ShiftContext, dialogue: Dialogue): Promise<Step[]> {
  const [shift, began] = [await context.journal.copy((whole) => whole), context.ports.clock.now()]
  const choices = await choicesIn(context, dialogue, shift)
  if (choices.length > 0 || !ranNothing(shift))
    return [...choices, { title: 'the minutes', take: () => askMinutes(context, dialogue, began) }]
  // The next brief waits for a figure all the same.
  return shift.closed && shift.reviewMinutes === null
    ? [{ title: 'nothing ran', take: () => recordMinutes(context, 0) }]
    : []
}

/** Takes a person through all that they have not yet decided. Returns how many of their choices were refused. */
export async function walk(context: ShiftContext, dialogue: Dialogue): Promise<number> {
  const steps = await stepsOf(context, dialogue)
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
