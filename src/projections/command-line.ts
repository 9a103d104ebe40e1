import type { Shift } from './shift/state.js'
import { shellWord } from './text.js'

export type TaskVerb = 'show' | 'merge' | 'revert' | 'answer' | 'retry' | 'launch' | 'session' | 'explain'

export function commandLine(...words: string[]): string {
  return ['shiftledger', ...words.map(shellWord)].join(' ')
}

/** It names the slot, since a digest is still read after the next shift has opened. */
export function taskCommand(shift: Shift, verb: TaskVerb, task: string): string {
  return `${commandLine(verb, task)}${verb === 'answer' ? ' "..."' : ''} --shift ${shellWord(shift.slot)}`
}

export function automationCommand(verb: string, slug: string): string {
  return commandLine('automation', verb, slug)
}
