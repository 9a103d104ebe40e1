import type { CommandSpec } from '../command.js'

export const shifts: CommandSpec[] = [
  {
    usage: 'status [shift]',
    summary: 'Show where each task stands, and what is left under each cap.',
    audience: 'Run a shift',
    example: 'status --refresh',
    options: { '--refresh': 'first look for merges and reverts made by hand' },
    load: () => import('../handlers/status.js'),
  },
  {
    usage: 'stop [shift]',
    summary: 'Start, merge and push nothing more until `resume`.',
    audience: 'Run a shift',
    example: 'stop --kill',
    options: {
      '--kill': 'end the running workers too; their work is kept',
      '--all': 'stop every shift and automation of this home',
    },
    load: () => import('../handlers/stop.js'),
  },
  {
    usage: 'resume [shift]',
    summary: 'Lift a STOP, or the pause of an agent that is logged in again.',
    audience: 'Run a shift',
    example: 'resume',
    options: { '--all': 'lift the STOP of the whole home' },
    load: () => import('../handlers/resume.js'),
  },
  {
    usage: 'close [shift]',
    summary: 'End a shift now: end its workers with their work kept, digest and commit.',
    audience: 'Run a shift',
    example: 'close',
    load: () => import('../handlers/close.js'),
  },
  {
    usage: 'commit [shift]',
    summary: 'Commit the ledger, the digest and the task moves to the Mind.',
    audience: 'Run a shift',
    example: 'commit',
    load: () => import('../handlers/commit.js'),
  },
  {
    usage: 'digest [shift]',
    summary: 'Print the digest, as Markdown.',
    audience: 'Review',
    example: 'digest',
    load: () => import('../handlers/digest.js'),
  },
]
