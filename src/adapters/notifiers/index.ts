import type { ChannelConfig } from '../../documents/config.js'
import { messageOf } from '../../failure.js'
import { clip, oneLine } from '../../projections/text.js'
import type { Notifier, Notify } from '../ports/notifiers.js'
import { command } from './command.js'
import { desktop } from './desktop.js'
import { ntfy } from './ntfy.js'
import { webhook } from './webhook.js'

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
