import type { Proposal } from '../../commands/start/propose.js'
import { termsOf, uncapped } from '../../commands/start/terms.js'
import type { Config } from '../../documents/config.js'
import { slugOf } from '../../text/names.js'
import { clip, oneLine, printable } from '../../text/printable.js'
import { capital, plural } from '../../text/wording.js'
import { checkRows } from './checks.js'
import { columns, paint } from './layout.js'
import { localTime } from './local-time.js'

function taskRow(
  { id, title, origin, runs, unattended, reason }: Proposal['tasks'][number],
  mergeCap: number,
): string[] {
  // Where nothing may merge, a reason for each task would only repeat that.
  const waits = mergeCap === 0 ? 'waits for you to merge' : `waits for you to merge: ${reason}`
  const outlook = !runs ? 'will not start' : unattended ? 'may merge unattended' : waits
  // An issue's id says nothing of what it asks for.
  const name = slugOf(title) === id ? id : `${id}: ${clip(oneLine(title), 40)}`
  return [oneLine(name), origin, oneLine(outlook)]
}

function termRow({ name, text }: { name: string; text: string }): string[] {
  return [name, text === uncapped ? `${text}; --cost-budget 20 sets one` : text]
}

function reviewLines({ review }: Proposal, given: number | undefined): string[] {
  if (!review) return []
  const source =
    given !== undefined
      ? ''
      : review.minutes > 0
        ? ', going by the times of your decisions'
        : ', as its ledger shows no decision of yours'
  return [
    oneLine(`The review of ${review.slot} will be recorded as ${plural(given ?? review.minutes, 'minute')}${source}.`),
  ]
}

/** What may happen tonight, and at what most cost. */
export function proposalView(proposal: Proposal, config: Config, minutes: number | undefined): string[] {
  const { slot, reviewAt, tasks, checks, errors, warnings } = proposal
  const troubles = checks.filter(({ status }) => status !== 'ok')
  return [
    paint.bold(oneLine(`${slot}: ${plural(tasks.length, 'task')}, until ${localTime(reviewAt)}`)),
    ...columns(tasks.map((task) => taskRow(task, proposal.caps.mergeCap))),
    '',
    ...columns(termsOf(proposal, config).map(termRow)),
    '',
    `Doctor: ${checks.length - troubles.length} of ${plural(checks.length, 'item')} are fine.`,
    ...columns(troubles.flatMap(checkRows)),
    ...warnings.map((message) => `${paint.yellow('warning')}: ${printable(message)}`),
    ...errors.map((message) => paint.red(printable(capital(message)))),
    ...reviewLines(proposal, minutes),
  ]
}
