import { plural } from '../../text/wording.js'
import type { TaskRecord } from '../shift/state.js'

/** How often its workers have crashed since a person last sent it back; undefined if none has. */
export function crashesOf({ deaths }: TaskRecord): string | undefined {
  return deaths > 0 ? `crashed ${['once', 'twice'][deaths - 1] ?? plural(deaths, 'time')}` : undefined
}

/** The reason for a death, to follow the word "crashed". A timeout's reason lacks that word; an exit's has it. */
export function crashCause(reason: string): string {
  return reason.replace(/^it crashed: /, '')
}

/** Where an unfinished task's work is. */
export function keptFilesOf(task: TaskRecord): string | undefined {
  return task.folder && (task.phase !== 'finished' || !task.result)
    ? `its files are kept in \`${task.folder}\` on ${task.host}`
    : undefined
}
