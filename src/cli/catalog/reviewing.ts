import { type CommandSpec, verb } from '../command.js'

const drafts = () => import('../handlers/drafts.js')
const alerts = () => import('../handlers/alerts.js')
const tasks = () => import('../handlers/task.js')

const onTask = { '--shift <shift>': 'the shift, if not the latest that had the task' }
const onDrafts = { '--shift <shift>': "one shift's drafts, and not those of all recent shifts" }
const onShift = { '--shift <shift>': 'the shift, if not the open or the latest one' }

export const reviewing: CommandSpec[] = [
  {
    usage: 'review [shift]',
    summary: 'Go through all that you have yet to decide, in every shift or in one, what needs you first.',
    audience: 'Review',
    example: 'review',
    options: { '--minutes <n>': 'ask nothing: look for merges made by hand, record these minutes, and commit' },
    load: verb(() => import('../handlers/review.js'), 'reviewHandler'),
  },
  {
    usage: 'show <task>',
    summary: "Print a task's proof and its whole diff.",
    audience: 'Review',
    example: 'show fix_parser',
    options: onTask,
    load: verb(() => import('../handlers/task.js'), 'showHandler'),
  },
  {
    usage: 'session <task>',
    summary: 'Show what a task’s agents did: turns, tool calls, failures, tokens and cost.',
    audience: 'Review',
    example: 'session fix_parser',
    options: { '--shift <shift>': 'only this shift’s sessions' },
    load: verb(() => import('../handlers/task.js'), 'sessionHandler'),
  },
  {
    usage: 'merge <task>',
    summary: "Merge a finished task's work yourself. No cap counts it.",
    audience: 'Review',
    example: 'merge fix_parser',
    options: {
      ...onTask,
      '--stack': 'first merge every change that it is stacked on, in order',
      '--anyway': 'if its base has moved, do not gather its evidence again first',
    },
    load: verb(tasks, 'merge'),
  },
  {
    usage: 'recheck <task>',
    summary: 'Update a change from its base and gather its evidence again, with no agent. It works after the close.',
    audience: 'Review',
    example: 'recheck fix_parser',
    options: onTask,
    load: verb(() => import('../handlers/recheck.js'), 'handler'),
  },
  {
    usage: 'keep <task>',
    summary: 'Let a merged task stand, or complete one that changed nothing.',
    audience: 'Review',
    example: 'keep fix_parser',
    options: onTask,
    load: verb(tasks, 'keep'),
  },
  {
    usage: 'revert <task> [text...]',
    summary:
      "Undo a task's merge, and tell later workers why. Undoing an unattended one stops unattended merges until `reinstate merge`.",
    audience: 'Review',
    example: 'revert fix_parser "It breaks empty input"',
    options: onTask,
    load: verb(tasks, 'revert'),
  },
  {
    usage: 'answer <task> <text...>',
    summary: "Answer a task's question, so that it can go on. Another answer replaces it until a worker has it.",
    audience: 'Review',
    example: 'answer fix_parser "Keep the old format"',
    options: onTask,
    load: verb(tasks, 'answer'),
  },
  {
    usage: 'retry <task> [text...]',
    summary: 'Send a task back to a worker, who goes on from its branch. A merged task gets a follow-up.',
    audience: 'Review',
    example: 'retry fix_parser "Cover empty input too"',
    options: onTask,
    load: verb(tasks, 'retry'),
  },
  {
    usage: 'drop <task> [text...]',
    summary: 'Say no to a task. Its pull request is closed, its branch is kept, and nothing asks about it again.',
    audience: 'Review',
    example: 'drop fix_parser "The parser is being replaced"',
    options: onTask,
    load: verb(tasks, 'drop'),
  },
  {
    usage: 'launch <task>',
    summary: 'Let a task start while the dispatch rule is revoked.',
    audience: 'Review',
    example: 'launch fix_parser',
    options: onShift,
    load: verb(tasks, 'launch'),
  },
  {
    usage: 'drafts',
    summary: 'List the tasks that workers have proposed and you have not judged.',
    audience: 'Review',
    example: 'drafts',
    options: onDrafts,
    load: verb(drafts, 'list'),
  },
  {
    usage: 'drafts approve [names...]',
    summary: 'Make proposed drafts ready to run: those named, or else all that are waiting.',
    audience: 'Review',
    example: 'drafts approve cover_empty_input',
    options: onDrafts,
    load: verb(drafts, 'approve'),
  },
  {
    usage: 'drafts reject <names...>',
    summary: 'Turn proposed drafts down.',
    audience: 'Review',
    example: 'drafts reject rewrite_the_lexer',
    options: onDrafts,
    load: verb(drafts, 'reject'),
  },
  {
    usage: 'alerts',
    alias: 'pushes',
    summary: 'List, by number, the alerts that a shift sent you.',
    audience: 'Review',
    example: 'alerts',
    options: onShift,
    load: verb(alerts, 'list'),
  },
  {
    usage: 'alerts needed <number>',
    summary: 'Record that an alert was worth being woken for.',
    audience: 'Review',
    example: 'alerts needed 1',
    options: onShift,
    load: verb(alerts, 'needed'),
  },
  {
    usage: 'alerts unneeded <number>',
    summary: 'Record that it was not. Two in one shift stop all alerts until `reinstate alert`.',
    audience: 'Review',
    example: 'alerts unneeded 2',
    options: onShift,
    load: verb(alerts, 'unneeded'),
  },
  {
    usage: 'reinstate <rule>',
    summary: 'Give back a revoked rule: dispatch, merge, shift or alert.',
    audience: 'Review',
    example: 'reinstate merge',
    load: verb(() => import('../handlers/review.js'), 'reinstateHandler'),
  },
  {
    usage: 'stats',
    summary: 'Show the record across shifts: unattended merges, reverts, review minutes, tokens, cost.',
    audience: 'Review',
    example: 'stats',
    load: verb(() => import('../handlers/status.js'), 'statsHandler'),
  },
]
