// Keeps an imported task and its issue in step. Each act is safe to repeat, so no intent goes first.
import type { Config } from '../../documents/config.js'
import { messageOf } from '../../failure.js'
import { limits } from '../../limits.js'
import { taskCommand } from '../../projections/review/commands.js'
import { issuesToClose, issuesToReopen, type OnIssue, tasksToWithdraw } from '../../rules/plan/issues.js'
import { clip } from '../../text/printable.js'
import { actorOf } from '../ports.js'
import { closePulls } from '../review/close-pulls.js'
import type { ShiftContext } from '../shift/context.js'
import { recordStep } from './close-out.js'

/** Warns of a failure, and returns it. */
function failureIn({ ports }: ShiftContext, act: Promise<unknown>, what: string, mend: string): Promise<string | null> {
  return act.then(
    () => null,
    (error) => {
      const failure = clip(ports.mask(messageOf(error)), limits.outputChars)
      ports.warn(`${what}: ${failure}\n${mend}`)
      return failure
    },
  )
}

async function withdraw(context: ShiftContext, { task, issue }: OnIssue): Promise<void> {
  const { ports, journal } = context
  const mend = `\`${taskCommand(await journal.state(), 'drop', task)}\` tries again.`
  const failure = await failureIn(context, closePulls(context, task), `${task} may still have a pull request`, mend)
  const text = `its issue was closed: ${issue}${failure ? `. Its pull request may still be open: ${mend}` : ''}`
  await journal.transact(actorOf(ports, 'closeout'), (shift) =>
    tasksToWithdraw(shift).some((it) => it.task === task) ? [{ type: 'task.dropped', data: { task, text } }] : [],
  )
}

/** A pull request's `Closes` works only on its own forge and its default branch, and plain git has none. */
function close(context: ShiftContext, { repos }: Config, on: OnIssue): Promise<void> {
  return recordStep(context, on.task, async () => {
    const [what, mend] = [`${on.issue} could not be closed`, `\`shiftledger merge ${on.task}\` tries again.`]
    const failure = await failureIn(context, context.ports.issues.close(repos, on.issue), what, mend)
    return [{ type: 'issue.closed', data: { ...on, failure } }]
  })
}

function reopen(context: ShiftContext, { repos }: Config, on: OnIssue): Promise<void> {
  return recordStep(context, on.task, async () => {
    const [what, mend] = [`${on.issue} could not be reopened`, 'Reopen it by hand.']
    const failure = await failureIn(context, context.ports.issues.reopen(repos, on.issue), what, mend)
    return [{ type: 'issue.reopened', data: { ...on, failure } }]
  })
}

/** Drops the tasks whose issues were closed, closes the issues of merged tasks, and reopens those of reverted ones. */
export async function tendIssues(context: ShiftContext, config: Config, again = false): Promise<void> {
  const { journal } = context
  for (const on of await journal.copy(tasksToWithdraw)) await withdraw(context, on)
  for (const on of await journal.copy((shift) => issuesToClose(shift, again))) await close(context, config, on)
  for (const on of await journal.copy(issuesToReopen)) await reopen(context, config, on)
}
