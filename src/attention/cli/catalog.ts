import { type CommandSpec, verb } from '../../cli/command.js'

const inbox = () => import('./inbox.js')
const chains = () => import('./chains.js')

const chainOptions = {
  '--dry-run': 'say what would run, and change nothing',
  '--force': 'run within the cooldown',
}

export const attention: CommandSpec[] = [
  {
    usage: 'briefing',
    summary: 'Show what waits for you, if the cooldown has passed and something has changed.',
    audience: 'Review',
    example: 'briefing --force',
    options: { '--force': 'show it anyway', '--full': 'list every item, and not only the newest of each kind' },
    load: () => import('./briefing.js'),
  },
  {
    usage: 'inbox',
    summary: 'List ideas, gaps and failures, the watchlist, and the staged candidates.',
    audience: 'Review',
    example: 'inbox --stage staged',
    options: { '--stage <stage>': 'only inbox, watchlist, staged, incubating or accepted' },
    load: verb(inbox, 'list'),
  },
  {
    usage: 'inbox show <id>',
    summary: 'Show an item’s evidence, in the draft that accepting it would propose.',
    audience: 'Review',
    example: 'inbox show 12',
    load: verb(inbox, 'show'),
  },
  {
    usage: 'inbox add <text...>',
    summary: 'Add an idea, or a line that starts with "not checked:" or "failed:".',
    audience: 'Review',
    example: 'inbox add "cache the build between tasks"',
    load: verb(inbox, 'add'),
  },
  {
    usage: 'inbox accept <id>',
    summary: 'Commit an item to the Mind as a proposed draft.',
    audience: 'Review',
    example: 'inbox accept 12',
    options: { '--ack-private-derivation': 'publish it although it derives from a private automation’s output' },
    load: verb(inbox, 'accept'),
  },
  {
    usage: 'inbox dismiss <ids...>',
    summary: 'Remove items, and keep their like from returning.',
    audience: 'Review',
    example: 'inbox dismiss 12 13',
    load: verb(inbox, 'dismiss'),
  },
  {
    usage: 'inbox research <ids...>',
    summary: 'Set items aside to look into.',
    audience: 'Review',
    example: 'inbox research 12',
    load: verb(inbox, 'research'),
  },
  {
    usage: 'inbox prune',
    summary: 'Remove the items that have gone stale.',
    audience: 'Review',
    example: 'inbox prune --older-than 60d',
    options: { '--older-than <duration>': 'in place of attention.stale_after' },
    load: verb(inbox, 'prune'),
  },
  {
    usage: 'recall <query...>',
    summary: 'Search tasks, digests, proofs, and automations with their patterns and outputs.',
    audience: 'Review',
    example: 'recall "Windows paths"',
    options: {
      '--level <n>': '2 leaves out digests, outputs and disabled automations',
      '--all': 'also search the other registered Minds, but not their automations',
      '--limit <n>': 'the most hits to show (10 by default)',
    },
    load: () => import('./recall.js'),
  },
  {
    usage: 'idle',
    summary: 'Reflect on unseen sessions, group what recurs, and stage candidates. The timer starts this.',
    audience: 'Automate',
    example: 'idle --dry-run',
    options: { ...chainOptions, '--force': 'run within the cooldown, or while a shift is open' },
    load: verb(chains, 'idling'),
  },
  {
    usage: 'phase <name>',
    summary: 'post-work reflects on the work that just ended; post-release refreshes the index and runs discover.',
    audience: 'Automate',
    example: 'phase post-release',
    options: { ...chainOptions, '--shift <shift>': 'for post-work, the shift to reflect on' },
    unlisted: true,
    load: verb(chains, 'phase'),
  },
  {
    usage: 'hook install [file]',
    summary:
      'Add the briefing to an editor’s settings: this repo’s .claude/settings.local.json, unless you name a file.',
    audience: 'Set up',
    example: 'hook install ~/.claude/settings.json',
    load: verb(() => import('./hooks.js'), 'hookInstallHandler'),
  },
  {
    usage: 'hook session-start',
    summary: 'Give an editor the briefing, as JSON. It always exits 0; `doctor` shows its failures.',
    audience: 'Set up',
    example: 'hook session-start',
    load: verb(() => import('./hooks.js'), 'sessionStartHandler'),
  },
]
