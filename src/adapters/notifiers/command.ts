import { command as commandLine } from '../../documents/config/values.js'
import { limits } from '../../limits.js'
import type { Notice, Notifier } from '../ports/notifiers.js'
import { run } from '../run.js'

async function send({ command }: { command: string[] }, notice: Notice, cwd: string): Promise<void> {
  const { error } = await run(command, { cwd, input: `${JSON.stringify(notice)}\n`, timeout: limits.notifyMs })
  // The error may quote the command line, and a webhook's secret with it.
  if (error !== undefined) throw new Error(error.replace(/(https?:\/\/[^/\s]+)\/\S+/g, '$1/…'))
}

export const command = {
  settings: { command: commandLine.describe('A program that gets `{"title","text"}` on standard input.') },
  send,
} satisfies Notifier<{ command: string[] }>
