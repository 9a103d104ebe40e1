import { promptPlaceholder, type Tier } from '../../events/task.js'
import { oneLine } from '../../text/printable.js'

interface TaskStart {
  title: string
  type: string | undefined
  repos: string[]
  witness: string | undefined
  tier: Tier
  blockedBy: string[]
  importedFrom?: string
  /** Left out, a placeholder asks for it. */
  prompt: string | undefined
}

export function taskTemplate({
  title,
  type,
  repos,
  witness,
  tier,
  blockedBy,
  importedFrom,
  prompt,
}: TaskStart): string {
  const field = (key: string, value: string, comment: string) =>
    `${`${key}: ${oneLine(value)}`.padEnd(24)} # ${comment}`
  return [
    `# ${oneLine(title)}`,
    '',
    ...(importedFrom ? [field('Imported-from', importedFrom, 'so its tier is always judge')] : []),
    field('Type', type ?? '', 'bug or feature: its witness must fail on the old code; or refactor, docs'),
    field('Repos', repos.join(', ') || 'none', 'names from shiftledger.yaml; none means an empty folder'),
    ...(blockedBy.length > 0 ? [field('Blocked-by', blockedBy.join(', '), 'it waits for these')] : []),
    field('Priority', 'normal', 'high, normal or low'),
    field('Consequence', tier, 'notify and glance may merge unattended; judge waits for you'),
    field('Witness', witness ?? '', 'one command in backticks, or a claim for an agent to check'),
    field('Review-minutes', '5', 'how long you expect to spend on the result'),
    field('Unattended', '', 'ready lets a shift pick this from the backlog, unnamed'),
    '',
    '## Task',
    '',
    prompt ?? promptPlaceholder,
    '',
  ].join('\n')
}
