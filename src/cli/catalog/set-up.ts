import { type CommandSpec, verb } from '../command.js'

export const setUp: CommandSpec[] = [
  {
    usage: 'demo [dir]',
    summary: 'Run a whole shift with scripted workers, in a scratch folder. It needs no account or network.',
    audience: 'Set up',
    example: 'demo',
    options: { '--serve': 'run it slowly, and serve the page', '--port <n>': 'the page’s port' },
    load: () => import('../handlers/demo.js'),
  },
  {
    usage: 'init [dir]',
    summary: 'Make a new Mind, or let this code repo be its own.',
    audience: 'Set up',
    example: 'init',
    load: () => import('../handlers/init.js'),
  },
  {
    usage: 'task new <title...>',
    summary: 'Write a commented starting point for a task.',
    audience: 'Set up',
    example: 'task new "Fix the parser" --type bug --witness \'`npm test`\' --consequence glance',
    options: {
      '--type <type>': 'its Type and its folder under draft/: a bug or a feature must fail its witness on the old code',
      '--repo <name,...>': 'the repos that it works in',
      '--witness <text>': 'what would prove it: one backticked command, or prose',
      '--consequence <tier>': 'notify, glance or judge (the default)',
    },
    load: () => import('../handlers/task-new.js'),
  },
  {
    usage: 'brief new [slot]',
    summary: 'Write a commented starting point for a brief.',
    audience: 'Set up',
    example: 'brief new --task fix_the_parser --review-at 8h',
    options: {
      '--task <id,...>': 'the tasks to name',
      '--review-at <time>': 'the end of the grant: a time or a duration (8h by default)',
      '--merge-cap <n>': 'how many changes may merge unattended (0 by default)',
    },
    load: () => import('../handlers/brief-new.js'),
  },
  {
    usage: 'brief check [brief]',
    summary: 'List every problem of a brief, and which tasks could merge unattended.',
    audience: 'Set up',
    example: 'brief check batches/2026-11-04-am.md',
    options: { '--at <time>': 'judge it as at this time, and not now' },
    load: verb(() => import('../handlers/plan.js'), 'briefCheckHandler'),
  },
  {
    usage: 'plan [brief]',
    summary: 'Show what a brief would run, in order, and why it would skip the rest.',
    audience: 'Set up',
    example: 'plan batches/2026-11-04-am.md',
    options: { '--at <time>': 'judge it as at this time, and not now' },
    load: verb(() => import('../handlers/plan.js'), 'planHandler'),
  },
  {
    usage: 'doctor [shift]',
    summary: 'Check all that a night depends on, and say how to mend what fails.',
    audience: 'Set up',
    example: 'doctor --trial-push',
    options: {
      '--live': 'have each agent make one edit, run the repo’s check and report. It spends tokens.',
      '--trial-push': 'send a trial push through each channel',
    },
    load: () => import('../handlers/doctor.js'),
  },
  {
    usage: 'decompose [shift]',
    summary: 'Have an agent turn a brief’s goals into task drafts. None runs until you approve it.',
    audience: 'Set up',
    example: 'decompose batches/2026-11-04-am.md',
    load: () => import('../handlers/decompose.js'),
  },
]
