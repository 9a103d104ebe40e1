import { command as commandLine } from '../../documents/config/values.js'
import type { ChannelConfig } from '../../documents/config.js'
import { messageOf } from '../../failure.js'
import { limits } from '../../limits.js'
import { clip, oneLine } from '../../text/printable.js'
import type { Notice, Notifier, Notify } from '../ports/services.js'
import { run } from '../run.js'
import { desktop } from './desktop.js'
import { ntfy } from './ntfy.js'
import { webhook } from './webhook.js'

async function send({ command }: { command: string[] }, notice: Notice, cwd: string): Promise<void> {
  const { error } = await run(command, { cwd, input: `${JSON.stringify(notice)}\n`, timeout: limits.notifyMs })
  // The error may quote the command line, and a webhook's secret with it.
  if (error !== undefined) throw new Error(error.replace(/(https?:\/\/[^/\s]+)\/\S+/g, '$1/…'))
}

export const command = {
  settings: { command: commandLine.describe('A program that gets `{"title","text"}` on standard input.') },
  send,
} satisfies Notifier<{ command: string[] }>

export const notifiers: Record<string, Notifier> = {
  command,
  ntfy,
  webhook,
  desktop,
}

function chosenBy(channel: ChannelConfig): [string, Notifier][] {
  return Object.entries(notifiers).filter(([name]) => name in channel)
}

const reasonOf = (failure: unknown): string => clip(oneLine(messageOf(failure)), 500)

export const notify: Notify = (config, notice) =>
  Promise.all(
    config.notify.flatMap((channel) =>
      chosenBy(channel).map(async ([name, { send }]) => ({
        channel: name,
        error: await send(channel, notice, config.folder).then(() => null, reasonOf),
      })),
    ),
  )
