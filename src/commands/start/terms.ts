import { hasOwnBranch, tasksBranch } from '../../adapters/mind/own-branch.js'
import type { Config } from '../../documents/config.js'
import { minute } from '../../limits.js'
import { runawayFactor } from '../../rules/lease/budget.js'
import { oneLine } from '../../text/printable.js'
import { dollars, grouped, plural } from '../../text/wording.js'
import { agentFor } from '../lease/agents.js'
import type { Proposal } from './propose.js'

export const uncapped = 'no cap but the sessions'

function spendingOf({ costBudget, tokenBudget }: Proposal['caps']): string {
  const inDollars = costBudget === undefined ? [] : [dollars(costBudget)]
  const budgets = [...inDollars, ...(tokenBudget === null ? [] : [`${grouped(tokenBudget)} tokens`])]
  if (budgets.length === 0) return uncapped
  return `${budgets.join(' and ')}; running workers are ended at about ${runawayFactor} times that`
}

/** What a night may do, and at what most cost. */
export function termsOf({ caps, mind }: Proposal, config: Config): { name: string; text: string }[] {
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
  return rows.map(([name = '', text = '']) => ({ name, text: oneLine(text) }))
}
