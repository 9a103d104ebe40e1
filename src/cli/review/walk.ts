import { decideProposals } from '../../commands/attention/decide-proposal.js'
import type { Handle } from '../../commands/handle.js'
import { warnOfDuplicates } from '../../commands/recall/duplicates.js'
import { waitingCandidates } from '../../commands/review/find-drafts.js'
import { recordMinutes } from '../../commands/review/record-minutes.js'
import type { Outcome } from '../../commands/review/request.js'
import { decideDraft, judgePush } from '../../commands/review/verdicts.js'
import { minutesOf } from '../../documents/numbers.js'
import { Failure } from '../../failure.js'
import { minute } from '../../limits.js'
import { ranNothing } from '../../projections/digest/agenda.js'
import type { Draft, Push, Shift } from '../../projections/shift/state.js'
import { oneLine, printable, shortTime } from '../../projections/text.js'
import { offersFor } from '../../rules/review/offers.js'
import type { Dialogue } from '../dialogue.js'
import { paint } from '../views/layout.js'
import { reviewTask } from './task-step.js'

interface Step {
  title: string
  take(): Promise<Outcome | undefined>
}

async function reviewDraft(
  handle: Handle,
  dialogue: Dialogue,
  { name, task, line, path }: Draft,
): Promise<Outcome | undefined> {
  dialogue.say(`${paint.bold(oneLine(line.title))}\n${printable(line.text ?? '').trim()}`)
  dialogue.say(oneLine(`Proposed by ${task}. Tier: ${line.consequence ?? 'judge'}. Witness: ${line.witness ?? 'none'}`))
  await warnOfDuplicates(handle.world, handle.mind, { title: line.title, text: line.text ?? '', path })
  const choice = await dialogue.choose('Make it a task?', ['approve', 'reject'])
  return choice && choice !== 'skip' ? decideDraft(handle, name, choice === 'approve') : undefined
}

async function reviewCandidate(
  { world, mind }: Handle,
  dialogue: Dialogue,
  name: string,
  text: string,
): Promise<Outcome | undefined> {
  dialogue.say(printable(text).trim())
  const choice = await dialogue.choose('Make it a task?', ['approve', 'reject'])
  return choice && choice !== 'skip' ? decideProposals(world, mind, [name], choice === 'approve') : undefined
}

async function reviewPush(handle: Handle, dialogue: Dialogue, push: Push): Promise<Outcome | undefined> {
  dialogue.say(
    `${shortTime(push.at)}, ${push.class}${push.task ? `, from ${oneLine(push.task)}` : ''}: ${oneLine(push.text)}`,
  )
  const choice = await dialogue.choose('Was it worth being woken for?', ['yes', 'no'])
  return choice && choice !== 'skip' ? judgePush(handle, push.cause, choice === 'yes') : undefined
}

/** Offers the time since `began`, on top of what an earlier sitting recorded. */
async function askMinutes(handle: Handle, dialogue: Dialogue, began: number): Promise<Outcome | undefined> {
  const earlier = (await handle.journal.state()).reviewMinutes
  const sitting = (handle.world.clock.now() - began) / minute
  const offered = Math.max((earlier ?? 0) + Math.round(sitting), earlier ?? 1)
  for (;;) {
    const typed = await dialogue.ask(`How many minutes did the review take, in all? [${offered}]`)
    if (typed === undefined || /^(s|skip|q|quit)$/i.test(typed)) return undefined
    const minutes = typed === '' ? offered : minutesOf(typed)
    if (minutes !== undefined) return recordMinutes(handle, minutes)
    dialogue.say('Type a number, or s to skip.')
  }
}

async function choicesIn(handle: Handle, dialogue: Dialogue, shift: Shift): Promise<Step[]> {
  return [
    ...[...shift.tasks.values()]
      .filter((task) => offersFor(shift, task).length > 0)
      .map((task) => ({
        title: `task ${task.id}`,
        async take() {
          // Earlier choices may have changed it.
          const latest = await handle.journal.copy((whole) => whole)
          const current = latest.tasks.get(task.id) ?? task
          return reviewTask(handle, dialogue, current, offersFor(latest, current))
        },
      })),
    ...[...shift.drafts.values()]
      .filter(({ approved }) => approved === null)
      .map((draft) => ({ title: `draft ${draft.name}`, take: () => reviewDraft(handle, dialogue, draft) })),
    ...(await waitingCandidates(handle.world, handle.mind)).map(({ name, text }) => ({
      title: `draft ${name}`,
      take: () => reviewCandidate(handle, dialogue, name, text),
    })),
    ...[...shift.pushes.values()]
      .filter(({ state, judged }) => state === 'sent' && !judged)
      .map((push) => ({ title: 'a push', take: () => reviewPush(handle, dialogue, push) })),
  ]
}

async function stepsOf(handle: Handle, dialogue: Dialogue): Promise<Step[]> {
  const [shift, began] = [await handle.journal.copy((whole) => whole), handle.world.clock.now()]
  const choices = await choicesIn(handle, dialogue, shift)
  if (choices.length > 0 || !ranNothing(shift))
    return [...choices, { title: 'the minutes', take: () => askMinutes(handle, dialogue, began) }]
  // The next brief waits for a figure all the same.
  return shift.closed && shift.reviewMinutes === null
    ? [{ title: 'nothing ran', take: () => recordMinutes(handle, 0) }]
    : []
}

/** Takes a person through all that they have not yet decided. Returns how many of their choices were refused. */
export async function walk(handle: Handle, dialogue: Dialogue): Promise<number> {
  const steps = await stepsOf(handle, dialogue)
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
