import { plural } from '../../text/wording.js'
import { checksOf, currentWitness } from '../evidence/lookups.js'
import type { TaskRecord } from '../shift/state.js'

const checkWords = { red: 'checks red', pending: 'checks pending', none: 'no checks ran', green: 'checks green' }

/** What was found independently of the worker, in a few words. Of several repos' checks, the worst counts. */
export function evidenceOf(task: TaskRecord): string {
  const verdict = currentWitness(task)
  const witness = verdict ? `witness ${verdict.passed ? 'passed' : 'failed'}` : 'not witnessed'
  const found: string[] = task.result?.changes.map((change) => checksOf(task, change)) ?? []
  const checks = Object.entries(checkWords).find(([state]) => found.includes(state))?.[1]
  return checks ? `${witness}, ${checks}` : witness
}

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
