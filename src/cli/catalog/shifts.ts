import { type CommandSpec, verb } from '../command.js'

export const watcher: CommandSpec[] = [
  {
    usage: 'run [shift]',
    summary: 'Drive a shift until it closes. Ctrl-C leaves the workers running.',
    audience: 'Run a shift',
    example: 'run batches/2026-11-04-am.md',
    load: () => import('../handlers/run.js'),
  },
  {
    usage: 'tick [shift]',
    summary: 'Take one turn of the watcher: see what has ended, then start and merge what may go on.',
    audience: 'Run a shift',
    example: 'tick 2026-11-04-am',
    load: verb(() => import('../handlers/tick.js'), 'tickHandler'),
  },
  {
    usage: 'supervise [lease]',
    summary: 'Hold a lease and run its agent. The watcher starts this, and may name the lease on standard input.',
    audience: 'Workers',
    example: 'supervise LEASE --shift SLOT',
    options: { '--shift <shift>': 'the lease’s shift' },
    internal: true,
    load: () => import('../handlers/supervise.js'),
  },
  {
    usage: 'gather <what>',
    summary: 'Run a change’s controls, or undo its hunks, by the plan on standard input. A supervisor starts this.',
    audience: 'Workers',
    example: 'gather controls < plan.json',
    internal: true,
    load: () => import('../handlers/gather.js'),
  },
  {
    usage: 'acp <verb> <plan>',
    summary:
      'Be the client of an ACP agent: `run` the prompt on standard input, or only `greet` it. A supervisor starts this.',
    audience: 'Workers',
    example: 'acp run "$PLAN" < prompt.md',
    internal: true,
    load: () => import('../handlers/acp.js'),
  },
]

export const shifts: CommandSpec[] = [
  {
    usage: 'status [shift]',
    summary: 'Show where each task stands, and what is left under each cap.',
    audience: 'Run a shift',
    example: 'status --refresh',
    options: { '--refresh': 'first look for merges and reverts made by hand' },
    load: verb(() => import('../handlers/status.js'), 'statusHandler'),
  },
  {
    usage: 'stop [shift]',
    summary: 'Start and merge nothing more, and send no alert, until `resume`.',
    audience: 'Run a shift',
    example: 'stop --kill',
    options: {
      '--kill': 'end the running workers too; their work is kept',
      '--all': 'stop every shift and automation of this home',
    },
    load: verb(() => import('../handlers/control.js'), 'stopHandler'),
  },
  {
    usage: 'resume [shift]',
    summary: 'Lift a STOP, or the pause of an agent that is logged in again.',
    audience: 'Run a shift',
    example: 'resume',
    options: { '--all': 'lift the STOP of the whole home' },
    load: verb(() => import('../handlers/control.js'), 'resumeHandler'),
  },
  {
    usage: 'close [shift]',
    summary: 'End a shift now: end its workers with their work kept, digest and commit.',
    audience: 'Run a shift',
    example: 'close',
    load: verb(() => import('../handlers/control.js'), 'closeHandler'),
  },
  {
    usage: 'commit [shift]',
    summary: 'Commit the ledger, the digest and the task moves to the Mind.',
    audience: 'Run a shift',
    example: 'commit',
    load: verb(() => import('../handlers/control.js'), 'commitHandler'),
  },
  {
    usage: 'clean',
    summary: 'Remove merged branches, empty folders and old session output. Ledgers and unmerged work stay.',
    audience: 'Run a shift',
    example: 'clean --dry-run',
    options: {
      '--dry-run': 'only say what would be freed',
      '--older-than <duration>': 'the age from which a closed shift’s output goes (7d by default)',
    },
    load: () => import('../handlers/clean.js'),
  },
  {
    usage: 'digest [shift]',
    summary: 'Print the digest: one screen in a terminal, else the whole as Markdown.',
    audience: 'Review',
    example: 'digest',
    options: { '--full': 'the whole, in a terminal too' },
    load: verb(() => import('../handlers/status.js'), 'digestHandler'),
  },
]

export const workers: CommandSpec[] = [
  {
    usage: 'report <kind> [text...]',
    summary:
      'Add a line to this worker’s outbox: note, decision, question, idea, usage, proof, draft, push (an alert), packet (a cluster job), witness, finding, reply or done. Fields are flags: --not-checked, --tokens, --class and so on.',
    audience: 'Workers',
    example: 'report done "the parser takes CRLF"',
    load: verb(() => import('../handlers/worker.js'), 'reportHandler'),
  },
  {
    usage: 'hook pre-tool-use',
    summary: 'Judge an agent’s tool call, read from standard input. Exit 2 blocks it.',
    audience: 'Workers',
    example: 'hook pre-tool-use < call.json',
    load: verb(() => import('../handlers/worker.js'), 'preToolUseHandler'),
  },
]
