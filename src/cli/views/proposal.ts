import { hasOwnBranch, tasksBranch } from '../../adapters/mind/own-branch.js'
import { agentFor } from '../../commands/lease/agents.js'
import type { Proposal } from '../../commands/start/propose.js'
import type { Config } from '../../documents/config.js'
import { minute } from '../../limits.js'
import { runawayFactor } from '../../rules/lease/budget.js'
import { slugOf } from '../../text/names.js'
import { clip, oneLine, printable } from '../../text/printable.js'
import { capital, dollars, grouped, plural } from '../../text/wording.js'
import { checkRows } from './checks.js'
import { columns, paint } from './layout.js'

function localTime(iso: string): string {
  const parts = { weekday: 'short', hour: '2-digit', minute: '2-digit', timeZoneName: 'short' } as const
  return new Date(iso).toLocaleString('en-GB', { ...parts, day: 'numeric', month: 'short' })
}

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

function spendingOf({ costBudget, tokenBudget }: Proposal['caps']): string {
  const inDollars = costBudget === undefined ? [] : [dollars(costBudget)]
  const budgets = [...inDollars, ...(tokenBudget === null ? [] : [`${grouped(tokenBudget)} tokens`])]
  if (budgets.length === 0) return 'no cap but the sessions; --cost-budget 20 sets one'
  return `${budgets.join(' and ')}; running workers are ended at about ${runawayFactor} times that`
}

function termRows({ caps, mind }: Proposal, config: Config): string[][] {
  const agent = agentFor(config, caps, 'work')
  const program = 'code' in agent ? 'none' : agent.kind === 'command' ? agent.command?.join(' ') : agent.kind
  const words = (command: string[] | undefined): string => command?.join(' ') ?? 'none'
  const each = plural(Math.ceil(config.timing.timeout / minute), 'minute')
  const rows = [
    ['agent', `${program}`],
    ...config.repos.map((it) => [
      'repo',
      `${it.name} (${it.forge}); setup: ${words(it.setup)}; check: ${words(it.check)}`,
    ]),
    ['sandbox', config.sandbox ? 'on' : 'off: the agent can do whatever you can'],
    ['sessions', `at most ${caps.maxSessions}, ${caps.maxWorkers} at once, each of up to ${each}`],
    ['cost', spendingOf(caps)],
    ['merges', caps.mergeCap === 0 ? 'none without you' : `at most ${caps.mergeCap} without you`],
    [
      'pushed',
      `if there is a remote: each task's branch, and the ledger${hasOwnBranch(mind) ? ` on ${tasksBranch}` : ''}`,
    ],
    ['tasks in', mind],
  ]
  return rows.map((row) => row.map(oneLine))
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
    ...columns(termRows(proposal, config)),
    '',
    `Doctor: ${checks.length - troubles.length} of ${plural(checks.length, 'item')} are fine.`,
    ...columns(troubles.flatMap(checkRows)),
    ...warnings.map((message) => `${paint.yellow('warning')}: ${printable(message)}`),
    ...errors.map((message) => paint.red(printable(capital(message)))),
    ...reviewLines(proposal, minutes),
  ]
}
