import which from 'which'
import { yesOrNo } from '../../documents/config/values.js'
import { limits } from '../../limits.js'
import { escapeMarkup } from '../../text/markup.js'
import { clip, oneLine, printable } from '../../text/printable.js'
import type { Notice, Notifier } from '../ports/services.js'
import { run } from '../run.js'

/** The texts are the script's arguments, so they are never read as AppleScript. */
function osascript(title: string, text: string, urgent: boolean): string[] {
  const show = `display notification (item 2 of a) with title (item 1 of a)${urgent ? ' sound name "Basso"' : ''}`
  return ['osascript', '-e', 'on run a', '-e', show, '-e', 'end run', '--', title, text]
}

/** It decodes backslashes in the body, and some desktops render markup there. */
function notifySend(title: string, text: string, urgent: boolean): string[] {
  const body = escapeMarkup(text).replaceAll('\\', '\\\\')
  return ['notify-send', '-u', urgent ? 'critical' : 'normal', '--', title, body]
}

/** The one that can open a link on a click. It reads a value that starts with a bracket or a dash as something else. */
function terminalNotifier(title: string, text: string, urgent: boolean, link: string): string[] {
  const plain = (value: string): string => value.replace(/^[-[({<"']/, '\\$&')
  const sound = urgent ? ['-sound', 'Basso'] : []
  return ['terminal-notifier', '-title', plain(title), '-message', plain(text), '-open', link, ...sound]
}

async function commandOf({ urgent, link, ...notice }: Notice, platform: NodeJS.Platform): Promise<string[]> {
  const [title, text] = [clip(oneLine(notice.title), 200), clip(printable(notice.text), 1000)]
  // An action would block notify-send until it was clicked, but desktops make an address in the body a link.
  if (platform !== 'darwin') return notifySend(title, link ? `${text}\n${link}` : text, urgent)
  const canOpen = link && (await which('terminal-notifier', { nothrow: true }))
  return canOpen ? terminalNotifier(title, text, urgent, link) : osascript(title, text, urgent)
}

export async function sendToDesktop(notice: Notice, platform: NodeJS.Platform): Promise<void> {
  const command = await commandOf(notice, platform)
  const { error } = await run(command, { timeout: limits.notifyMs })
  if (error !== undefined) throw new Error(error)
}

export const desktop = {
  settings: { desktop: yesOrNo.describe('A notification on this machine. The word `desktop` alone says the same.') },
  send: (_channel, notice) => sendToDesktop(notice, process.platform),
} satisfies Notifier
