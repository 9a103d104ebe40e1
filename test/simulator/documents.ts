// A scenario as the files of a Mind, which the real parsers read.
import { hour, minute, second } from '../../src/limits.js'
import { isoTime } from '../../src/text/wording.js'
import { epoch } from './machine.js'

export const slot = 'night'
export const briefPath = `batches/${slot}.md`
export const acknowledged = 'the docs build is slow'
/** A long shift has time for everything. A short one expires with work under way. */
export const windows = { long: 100 * hour, short: 5 * second }

export const tokensPerDollar = 1000
const agent = `{ command: [agent], prices: { input: 0, output: ${1e6 / tokensPerDollar}, cache_read: 0 } }`

const allowance = (packets) => `  - ral-allowance:
    - packets: ${packets}
    - partition: short
    - cpu-hours: 3
`

export function briefText(
  { window, issue, maxWorkers, maxSessions, mergeCap, tokenBudget, costBudget, packets, stack },
  named,
) {
  return `# Batch
- dispatched: ${isoTime(epoch - 5 * minute)}
- review-at: ${isoTime(epoch + windows[window])}
${issue ? '- issue: https://github.com/example/mind/issues/1\n' : ''}- heart-ack:
  - ${acknowledged}
- brief:
  - tasks:
${named.map((id) => `    - draft/${id}.md\n`).join('')}  - backlog: fill-idle
  - max-workers: ${maxWorkers}
  - max-sessions: ${maxSessions}
  - merge-cap: ${mergeCap}
  - stack: ${stack ? 'yes' : 'no'}
${tokenBudget ? `  - token-budget: ${tokenBudget}\n` : ''}${costBudget ? `  - cost-budget: $${costBudget}\n` : ''}${packets ? allowance(packets) : ''}`
}

export function taskText({ id, type, repos, tier, witness, blockedBy }) {
  return `# Task ${id}

Type: ${type}
Repos: ${repos.join(', ') || 'none'}
Consequence: ${tier}
Unattended: ready
Witness: ${witness === 'command' ? '`make test`' : 'the bug is gone'}
${blockedBy ? `Blocked-by: ${blockedBy}\n` : ''}
Do ${id}.
`
}

export function configText({ heart, reviewer }) {
  return `agents: { worker: ${agent}${reviewer ? `, reviewer: ${agent}` : ''} }
repos: { app: { check: [check] }, lib: { forge: github } }
timing: { grace: 1s, timeout: 4s, stall: 3s, late: 2s, kill: 1s }
${heart ? 'heart: { command: [heart] }' : ''}
`
}
