import { commandLine, shellWord } from '../../text/shell.js'
import type { Shift } from '../shift/state.js'

export type TaskVerb =
  | 'show'
  | 'merge'
  | 'merge --stack'
  | 'keep'
  | 'revert'
  | 'answer'
  | 'retry'
  | 'drop'
  | 'recheck'
  | 'launch'
  | 'session'
  | 'explain'

/** It names the slot, since a digest is still read after the next shift has opened. */
export function taskCommand(shift: Shift, verb: TaskVerb, task: string): string {
  if (verb === 'merge --stack') return `${taskCommand(shift, 'merge', task)} --stack`
  return `${commandLine(verb, task)}${verb === 'answer' ? ' "..."' : ''} --shift ${shellWord(shift.slot)}`
}

/** It goes on with all that was sent back, answered or followed up. */
export const nextEvening = commandLine('start', '--until', '7am')
