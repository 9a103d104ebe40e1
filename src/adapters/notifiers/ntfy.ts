import { text, url } from '../../documents/config/values.js'
import { clip, oneLine, printable } from '../../text/printable.js'
import type { Notice, Notifier } from '../ports/services.js'
import { post, webLink } from './post.js'

/** A message over 4,096 bytes becomes an attachment, and one UTF-16 unit takes up to three. */
const messageChars = 1365

const topicPath = /^(.*\/)([\w-]{1,64})\/?$/

type Topic = { ntfy: string; token?: string }

/** The address is the topic's, but JSON goes to the server's root. */
async function send({ ntfy: address, token }: Topic, notice: Notice): Promise<void> {
  const root = new URL(address)
  const [, folder = '/', topic] = topicPath.exec(root.pathname) ?? []
  root.pathname = folder
  const body = {
    topic,
    title: clip(oneLine(notice.title), 200),
    message: clip(printable(notice.text), messageChars),
    priority: notice.urgent ? 5 : 3,
    click: webLink(notice.link),
  }
  await post(root, body, token)
}

export const ntfy = {
  settings: {
    ntfy: url
      .refine(
        (address) => topicPath.test(new URL(address).pathname),
        'must end in its topic, as https://ntfy.sh/my-topic does.',
      )
      .describe('The address of an ntfy topic.'),
    token: text.describe('The access token for `ntfy`.'),
  },
  send,
} satisfies Notifier<Topic>
