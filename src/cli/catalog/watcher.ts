import type { CommandSpec } from '../command.js'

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
    summary: 'Take one turn of the watcher: reap, plan, lease, spawn and close out.',
    audience: 'Run a shift',
    example: 'tick 2026-11-04-am',
    load: () => import('../handlers/tick.js'),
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
]
