// A scenario as the files of a Mind, which the real parsers read.
import { minute } from '../../src/limits.js'
import { isoTime } from '../../src/text/wording.js'

export const store = 'postgres://store.example/shiftledger'
export const acknowledged = 'the docs build is slow'

export const tokensPerDollar = 1000
const agent = `{ command: [agent], prices: { input: 0, output: ${1e6 / tokensPerDollar}, cache_read: 0 } }`

const allowance = (packets) => `  - ral-allowance:
    - packets: ${packets}
    - partition: short
    - cpu-hours: 3
`

export function briefText(night, brief) {
  const { issue, maxWorkers, maxSessions, mergeCap, tokenBudget, costBudget, packets, stack } = brief
  return `# Batch
- dispatched: ${isoTime(night.began - 5 * minute)}
- review-at: ${isoTime(night.reviewAt(brief))}
${issue ? `- issue: ${night.issue}\n` : ''}- heart-ack:
  - ${acknowledged}
- brief:
  - tasks:
${night.named.map((id) => `    - draft/${id}.md\n`).join('')}  - backlog: fill-idle
  - max-workers: ${maxWorkers}
  - max-sessions: ${maxSessions}
  - merge-cap: ${mergeCap}
  - stack: ${stack ? 'yes' : 'no'}
${tokenBudget ? `  - token-budget: ${tokenBudget}\n` : ''}${costBudget ? `  - cost-budget: $${costBudget}\n` : ''}${packets ? allowance(packets) : ''}`
}

export function taskText({ id, type, repos, tier, witness, blockers }) {
  return `# Task ${id}

Type: ${type}
Repos: ${repos.join(', ') || 'none'}
Consequence: ${tier}
Unattended: ready
Witness: ${witness === 'command' ? '`make test`' : 'the bug is gone'}
${blockers.length > 0 ? `Blocked-by: ${blockers.join(', ')}\n` : ''}
Do ${id}.
`
}

export function configText({ heart, reviewer, hosts }) {
  return `agents: { worker: ${agent}${reviewer ? `, reviewer: ${agent}` : ''} }
repos: { app: { check: [check] }, lib: { forge: github } }
timing: { grace: 1s, timeout: 4s, stall: 3s, late: 2s, kill: 1s }
${heart ? 'heart: { command: [heart] }' : ''}
${hosts > 1 ? `store: ${store}` : ''}
`
}
