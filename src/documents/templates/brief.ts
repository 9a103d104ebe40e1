import { type Terms, usualSessions } from '../../rules/start/carry-over.js'
import { oneLine } from '../../text/printable.js'

interface BriefStart extends Partial<Terms> {
  slot: string
  dispatched: string
  reviewAt: string
  tasks: string[]
  /** Drafts to offer, commented out. */
  candidates: string[]
}

/** The terms that most briefs leave out. */
function rareTerms({
  reviewMinutes,
  lanes = [],
  workerMode,
  workerBackend,
  exclude,
  ralAllowance,
}: BriefStart): string[] {
  const bullet = (key: string, value: string | number | null | undefined): string[] =>
    value === '' || value === null || value === undefined ? [] : [`  - ${key}: ${oneLine(`${value}`)}`]
  const group = (key: string, bullets: string[]): string[] =>
    bullets.length === 0 ? [] : [`  - ${key}:`, ...bullets.map((line) => `  ${line}`)]
  const { packets, partition, cpuHours } = ralAllowance ?? {}
  return [
    ...bullet('review-minutes', reviewMinutes),
    ...bullet('lanes', lanes.join() === 'any' ? '' : lanes.join(', ')),
    ...bullet('worker-backend', workerBackend),
    ...bullet('worker-mode', workerMode),
    ...group(
      'exclude',
      Object.entries(exclude ?? {}).flatMap(([key, names]) =>
        group(
          key,
          names.map((name) => `  - ${oneLine(name)}`),
        ),
      ),
    ),
    ...group('ral-allowance', [
      ...bullet('packets', packets),
      ...bullet('partition', partition),
      ...bullet('cpu-hours', cpuHours),
    ]),
  ]
}

export function briefTemplate(start: BriefStart): string {
  const { slot, dispatched, reviewAt, tasks, candidates, tokenBudget = null, costBudget = null } = start
  const { maxWorkers = 2, maxSessions = usualSessions(tasks.length), mergeCap = 0 } = start
  const line = (bullet: string, comment: string) => `${bullet.padEnd(35)} # ${comment}`
  const time = (iso: string) => iso.replace(/(?::00)?\.000Z$/, 'Z')
  return [
    `# Shift ${slot}`,
    line(`- dispatched: ${time(dispatched)}`, 'nothing starts before this'),
    line(`- review-at: ${time(reviewAt)}`, 'the shift ends here'),
    line('- review-minutes-actual:', 'fill in after your review; the next brief needs it'),
    '- brief:',
    line('  - goals:', 'sub-bullets, in order; every worker reads them'),
    line('  - tasks:', 'sub-bullets, in order'),
    ...tasks.map((path) => `    - ${oneLine(path)}`),
    ...candidates.map((path) => `    # - ${oneLine(path)}`),
    line('  - backlog: none', 'fill-idle also picks drafts that say "Unattended: ready"'),
    line(`  - max-workers: ${maxWorkers}`, 'at once'),
    line(`  - max-sessions: ${maxSessions}`, "agent runs in all, a witness's too"),
    line(`  - merge-cap: ${mergeCap}`, 'merges that may happen without you'),
    line(
      tokenBudget === null ? '  # - token-budget: 2M' : `  - token-budget: ${tokenBudget}`,
      'no limit unless you set one',
    ),
    line(costBudget === null ? '  # - cost-budget: $20' : `  - cost-budget: $${costBudget}`, 'likewise, in dollars'),
    ...rareTerms(start),
    line('  - stack: yes', 'a task may build on a finished blocker that has not merged'),
    line('  - shadow: no', 'yes plans and digests, but starts and merges nothing'),
    '',
  ].join('\n')
}
