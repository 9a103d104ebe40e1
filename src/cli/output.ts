import { once } from 'node:events'
import type { Outcome } from '../commands/review/request.js'
import { hasCode, problemOf } from '../failure.js'
import { printable } from '../text/printable.js'
import type { Reply } from './command.js'

export function warn(message: string): void {
  process.stderr.write(`${printable(message)}\n`)
}

export function print(text: string): void {
  if (text !== '') process.stdout.write(text.endsWith('\n') ? text : `${text}\n`)
}

/** Prints one line of a stream, no faster than it is read. Returns false once its reader has gone. */
export async function printPaced(line: string): Promise<boolean> {
  try {
    if (!process.stdout.write(`${line}\n`)) await once(process.stdout, 'drain')
    return true
  } catch (error) {
    if (hasCode(error, 'EPIPE')) return false
    throw error
  }
}

function printJson(value: unknown): void {
  print(JSON.stringify(value, null, process.stdout.isTTY ? 2 : undefined))
}

/** The reply of a command that has printed for itself. */
export const printed: Reply = { json: undefined, text: '' }

export function outcomeReply(outcome: Outcome, fields: object): Reply {
  return { json: { ok: true, ...fields, ...outcome }, text: printable(outcome.message) }
}

/** Prints a command's reply or its failure, and returns the exit status. */
export async function respond(json: boolean, command: () => Promise<Reply>): Promise<number> {
  try {
    const reply = await command()
    if (!json) print(reply.text)
    else if (reply.json !== undefined) printJson(reply.json)
    return reply.exitCode ?? 0
  } catch (error) {
    const problem = problemOf(error)
    if (json) printJson(problem)
    warn(process.env.SHIFTLEDGER_DEBUG && error instanceof Error ? `${error.stack}` : problem.error)
    return problem.code === 'usage' ? 2 : 1
  }
}
