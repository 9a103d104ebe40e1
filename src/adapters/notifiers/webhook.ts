import { choice, url } from '../../documents/config/values.js'
import { escapeMarkup } from '../../text/markup.js'
import { clip, oneLine, printable } from '../../text/printable.js'
import type { Notice, Notifier } from '../ports/services.js'
import { post, webLink } from './post.js'

/** The link comes before the text, where clipping spares it. */
function message({ title, link, text }: Notice, chars: number): string {
  return clip([oneLine(title), webLink(link), printable(text)].filter(Boolean).join('\n'), chars)
}

const formats = {
  // Slack takes 40,000 characters, and escaping makes at most five of one.
  slack: (notice: Notice) => ({ text: escapeMarkup(message(notice, 8000)), mrkdwn: false }),
  discord: (notice: Notice) => ({ content: message(notice, 2000), allowed_mentions: { parse: [] } }),
  json: (notice: Notice) => notice,
}

type Format = keyof typeof formats
type Hook = { webhook: string; format?: Format }

export function formatOf({ hostname }: URL): Format {
  if (/(?:^|\.)slack\.com$/.test(hostname)) return 'slack'
  return /(?:^|\.)discord(?:app)?\.com$/.test(hostname) ? 'discord' : 'json'
}

async function send(hook: Hook, notice: Notice): Promise<void> {
  const address = new URL(hook.webhook)
  const format = hook.format ?? formatOf(address)
  // Without it, Discord reports success for a message that it did not save.
  if (format === 'discord') address.searchParams.set('wait', 'true')
  await post(address, formats[format](notice))
}

export const webhook = {
  settings: {
    webhook: url.describe('The address to post to.'),
    format: choice(['slack', 'discord', 'json']).describe(
      'For `webhook`: `slack`, `discord` or `json`. By default, from its host.',
    ),
  },
  send,
} satisfies Notifier<Hook>
