import { oneLine } from '../../text/printable.js'

interface BriefStart {
  slot: string
  dispatched: string
  reviewAt: string
  tasks: string[]
  /** Drafts to offer, commented out. */
  candidates: string[]
  mergeCap: number
}

export function briefTemplate({ slot, dispatched, reviewAt, tasks, candidates, mergeCap }: BriefStart): string {
  const line = (bullet: string, comment: string) => `${bullet.padEnd(35)} # ${comment}`
  const time = (iso: string) => iso.replace(/(?::00)?\.000Z$/, 'Z')
  // A worker and its witness are a session each, and two more cover a retry or a repair.
  const sessions = Math.max(6, 2 * tasks.length + 2)
  return [
    `# Batch ${slot}`,
    line(`- dispatched: ${time(dispatched)}`, 'nothing starts before this'),
    line(`- review-at: ${time(reviewAt)}`, 'the grant ends here'),
    line('- review-minutes-actual:', 'fill in after your review; the next brief needs it'),
    '- brief:',
    line('  - goals:', 'sub-bullets, in order; every worker reads them'),
    line('  - tasks:', 'sub-bullets, in order'),
    ...tasks.map((path) => `    - ${oneLine(path)}`),
    ...candidates.map((path) => `    # - ${oneLine(path)}`),
    line('  - backlog: none', 'fill-idle also picks drafts that say "Unattended: ready"'),
    line('  - max-workers: 2', 'at once'),
    line(`  - max-sessions: ${sessions}`, "agent runs in all, a witness's too"),
    line(`  - merge-cap: ${mergeCap}`, 'merges that may happen without you'),
    line('  # - token-budget: 2M', 'no limit unless you set one'),
    line('  # - cost-budget: $20', 'likewise, in dollars'),
    line('  - stack: yes', 'a task may build on a finished blocker that has not merged'),
    line('  - shadow: no', 'yes plans and digests, but starts and merges nothing'),
    '',
  ].join('\n')
}
