import { type CommandSpec, verb } from '../../cli/command.js'

const reading = () => import('./runs.js')
const managing = () => import('./manage.js')
const running = () => import('./runs.js')
const learning = () => import('./manage.js')
const timer = () => import('../../cli/handlers/timer.js')

const kind = { '--kind <scheduler>': 'systemd, launchd or cron; by default the installed one, else this machine’s' }

const specs: Omit<CommandSpec, 'audience'>[] = [
  {
    usage: 'automation new <slug>',
    alias: 'create',
    summary: 'Write an automation’s manifest, and approve it on this machine.',
    example: 'automation new ci --time 07:30 --prompt "Check CI"',
    options: {
      '--prompt <text>': 'the whole job; without this or --prompt-file, standard input',
      '--prompt-file <file>': 'a file that holds the prompt',
      '--title <text>': 'its name in lists and notifications',
      '--time <hh:mm>': 'the time of day, which the manifest calls `at`',
      '--days <day,...>': 'with --time: mon,fri or mon-fri; every day by default',
      '--cron <fields>': 'five cron fields, in place of --time',
      '--timezone <zone>': 'such as Europe/London; this machine’s by default',
      '--agent <name>': 'an agent of the configuration (worker by default)',
      '--model <model>': 'in place of the agent’s',
      '--effort <effort>': 'in place of the agent’s',
      '--permissions <mode>': 'in place of the agent’s',
      '--timeout-minutes <n>': '1 to 60 (15 by default)',
      '--catchup-hours <n>': 'how late a fire may still run: 1 to 168 (6 by default)',
      '--output-dir <dir>': 'a folder in the Mind (automations/output by default)',
      '--output-instructions <text>': 'how the result should be written',
      '--notification <text>': 'what a notification says, in place of the result’s opening sentence',
      '--shared': 'let git publish its manifest, history and output',
      '--learning': 'let its runs keep notes for later ones',
      '--no-notify': 'send no notification',
      '--disabled': 'leave its schedule off for now',
    },
    load: () => import('./new.js'),
  },
  {
    usage: 'automation list',
    summary: 'List the Mind’s automations, with whatever blocks them.',
    example: 'automation list',
    load: verb(reading, 'list'),
  },
  {
    usage: 'automation show <slug>',
    summary: 'Show an automation: its settings, its prompt and its runs.',
    example: 'automation show deps',
    load: verb(reading, 'show'),
  },
  {
    usage: 'automation run <slug>',
    summary: 'Run an approved automation now, wait, and show its result.',
    example: 'automation run deps',
    load: verb(running, 'run'),
  },
  {
    usage: 'automation approve <slug>',
    summary: 'Show what changed since the last approval, and approve it on this machine.',
    example: 'automation approve deps',
    options: { '--yes': 'do not ask; needed where there is no terminal' },
    load: () => import('./approve.js'),
  },
  {
    usage: 'automation enable <slug>',
    summary: 'Turn its schedule on, from now.',
    example: 'automation enable deps',
    load: verb(managing, 'enable'),
  },
  {
    usage: 'automation disable <slug>',
    summary: 'Turn its schedule off. It can still be run by hand.',
    example: 'automation disable deps',
    load: verb(managing, 'disable'),
  },
  {
    usage: 'automation share <slug>',
    summary: 'Let git publish its manifest, history and output.',
    example: 'automation share deps',
    load: verb(managing, 'share'),
  },
  {
    usage: 'automation unshare <slug>',
    summary: 'Have git ignore its manifest, history and output.',
    example: 'automation unshare deps',
    load: verb(managing, 'unshare'),
  },
  {
    usage: 'automation learn <slug> [lesson...]',
    summary: 'Add a lesson to its pattern, or replace its playbook. A run may do this.',
    example: 'automation learn deps "The registry is slow before 8."',
    options: { '--playbook <text>': 'the new playbook; an empty one clears it' },
    load: verb(learning, 'learn'),
  },
  {
    usage: 'automation pattern <slug>',
    summary: 'Show its playbook and its lessons.',
    example: 'automation pattern deps',
    load: verb(learning, 'pattern'),
  },
  {
    usage: 'automation session <slug> [run]',
    summary: 'Show what a run’s agent did: its turns, tool calls and cost. By default, the latest run.',
    example: 'automation session deps',
    load: verb(reading, 'session'),
  },
  {
    usage: 'automation logs <slug> [run]',
    summary: 'Show the end of what a run printed. By default, the latest run.',
    example: 'automation logs deps',
    load: verb(reading, 'logs'),
  },
  {
    usage: 'automation kill <slug>',
    summary: 'End its live run’s processes, or clear its orphaned run.',
    example: 'automation kill deps',
    load: verb(running, 'kill'),
  },
  {
    usage: 'automation remove <slug>',
    summary: 'Remove its manifest and its approval. Its outputs stay.',
    example: 'automation remove deps',
    load: verb(managing, 'remove'),
  },
  {
    usage: 'dispatch',
    summary: 'Make one pass over every registered Mind: tick its shifts, and start the automation that is due.',
    example: 'dispatch',
    load: verb(() => import('../../cli/handlers/tick.js'), 'dispatchHandler'),
  },
  {
    usage: 'timer install',
    summary: 'Register this Mind, and have the machine run dispatch every minute. Run it again to refresh the files.',
    example: 'timer install',
    options: { '--print': 'only show the files', ...kind },
    load: verb(timer, 'install'),
  },
  {
    usage: 'timer check',
    summary: 'Report the timer’s last pass, and any of its files that are stale.',
    example: 'timer check',
    load: verb(timer, 'check'),
  },
  {
    usage: 'timer uninstall',
    summary: 'Remove the timer. Workers and runs that have started go on.',
    example: 'timer uninstall',
    options: kind,
    load: verb(timer, 'uninstall'),
  },
  {
    usage: 'timer forget <mind>',
    summary: 'Have dispatch pass a Mind over, as after moving or deleting it.',
    example: 'timer forget ~/old-plans',
    load: verb(timer, 'forget'),
  },
  {
    usage: 'supervise-run',
    summary: 'Claim the automation that came due first, and run it. The timer starts this.',
    example: 'supervise-run',
    internal: true,
    load: verb(running, 'supervise'),
  },
]

export const automations: CommandSpec[] = specs.map((spec) => ({ ...spec, audience: 'Automate' }))
