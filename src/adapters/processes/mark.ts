import { hash } from 'node:crypto'
import type { ProcessId } from '../../events/values.js'

/** The process that a family descends from. */
export type Ancestor = Pick<ProcessId, 'pid' | 'start'>

const variable = 'SHIFTLEDGER_MARKS'
const petabyteInKiB = 2 ** 40

/** A number that all of a process's descendants inherit, however they detach. It follows from what the ledger records. */
export function markOf({ pid, start }: Ancestor): number {
  return petabyteInKiB + Number.parseInt(hash('sha256', `${pid} ${start}`).slice(0, 10), 16)
}

/**
 * Shell commands that take on `$mark`. A program may clear or overwrite its environment, so on Linux the mark is also
 * the limit on resident memory, which that kernel hands down and shows, but does not enforce.
 */
export const takeMark = [
  `export ${variable}="$${variable}:$mark"`,
  ...(process.platform === 'linux' ? ['ulimit -S -m "$mark" 2>/dev/null'] : []),
].join('; ')

/** Hands a mark down from a process that did not start behind a gate, by its environment alone. */
export function handDown(mark: number): void {
  process.env[variable] = `${process.env[variable] ?? ''}:${mark}`
}

/** Whether a process's environment, or its limits as Linux lists them, hold a mark. */
export function showsMark(text: string, mark: number): boolean {
  return new RegExp(`${variable}=[\\d:]*:${mark}|Max resident set +${mark * 1024} `).test(text)
}
