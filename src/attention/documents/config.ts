import { command, count, duration, list, section, text, yesOrNo } from '../../documents/config/values.js'

const threshold = (byDefault: number, what: string) => count.prefault(`${byDefault}`).describe(what)

const thresholds = section({
  reviews: threshold(1, 'Shifts to review.'),
  merges: threshold(1, 'Changes to merge.'),
  questions: threshold(1, 'Questions to answer.'),
  drafts: threshold(1, 'Proposed drafts.'),
  automations: threshold(1, 'Blocked, failed or orphaned automations.'),
  revoked: threshold(1, 'Revoked rules.'),
  inbox: threshold(10, 'Items in the inbox.'),
  watchlist: threshold(1, 'Watchlist entries.'),
  research: threshold(1, 'Ideas awaiting research.'),
  staged: threshold(1, 'Staged candidates.'),
  stale: threshold(1, 'Stale entries.'),
  promote: threshold(3, 'Times that an idea has come up.'),
  overdue: threshold(1, 'Accepted candidates that are overdue.'),
})

const signal = section({
  name: text.describe('What the briefing calls it.'),
  glob: text.optional().describe('Counts the files that match, from the Mind’s root.'),
  command: command.optional().describe('Counts the lines that it prints, or takes the one number that it prints.'),
  threshold: threshold(1, 'The count from which it shows.'),
  action: text.optional().describe('The command to show beside it.'),
}).refine(
  ({ glob, command }) => (glob === undefined) !== (command === undefined),
  'must have exactly one of glob or command.',
)

const step = {
  enabled: yesOrNo.prefault('true').describe('Whether the step runs.'),
  command: command.optional().describe('Runs in place of the built-in step.'),
}

const reflect = section({ ...step, sessions: count.prefault('5').describe('The most that one idle chain reads.') })

const discover = section({
  ...step,
  recurrence: count.prefault('3').describe('How many times a subject must come up to reach the watchlist.'),
  sources: list(text).default([]).describe('Folders and git repos in which to look for a new `SKILL.md`.'),
})

const adapt = section({ ...step, candidates: count.prefault('3').describe('The most that one idle chain stages.') })

const cooldowns = section({
  briefing: duration.prefault('8h').describe('The least time between two briefings.'),
  idle: duration.prefault('24h').describe('The least time between two idle chains.'),
  phase: duration.prefault('1h').describe('The least time between two runs of one phase.'),
})

export const attention = section({
  cooldowns: cooldowns.prefault({}),
  thresholds: thresholds.prefault({}).describe('The count from which each signal shows in a briefing; 0 turns it off.'),
  stale_after: duration.prefault('180d').describe('How long an item may lie untouched before it is stale.'),
  overdue_after: duration.prefault('30d').describe('How long an accepted candidate may stay undone.'),
  signals: list(signal)
    .refine((signals) => new Set(signals.map(({ name }) => name)).size === signals.length, 'has one name twice.')
    .default([])
    .describe('Signals of your own.'),
  reflect: reflect.prefault({}),
  discover: discover.prefault({}),
  adapt: adapt.prefault({}),
  step_timeout: duration.prefault('10m').describe('The longest that one run of a step’s command may take.'),
})
