import * as z from 'zod'
import { countSchema, failureSchema, processSchema } from './values.js'
import { identifier } from './verbatim.js'

const commentSchema = z.object({
  id: identifier,
  author: z.string(),
  text: z.string(),
  /** Its author may write to the repo, or the configuration trusts the name. */
  trusted: z.boolean(),
  /** It is a reply of shiftledger's. */
  own: z.boolean(),
})
export type Comment = z.infer<typeof commentSchema>

/** An unresolved discussion. A review's summary and a comment on the whole pull request have no `path`. */
export const threadSchema = z.object({
  url: identifier,
  path: z.string().nullable(),
  line: countSchema.nullable(),
  comments: z.array(commentSchema),
  /** Its last trusted comment, unless the forge shows a reply to that. */
  unanswered: identifier.nullable(),
})
export type Thread = z.infer<typeof threadSchema>

/** The threads of a pull request whose head is `head`. */
export const discussionSchema = z.object({
  repo: identifier,
  pullRequest: z.object({ number: z.int(), url: identifier }),
  head: identifier,
  threads: z.array(threadSchema),
})
export type Discussion = z.infer<typeof discussionSchema>

const onComment = { task: identifier, comment: identifier }

export const commentEvents = {
  'comments.seen': z
    .object({ task: identifier, ...discussionSchema.shape, omitted: countSchema })
    .describe('The unresolved threads of a pull request, when they have changed. `omitted` more did not fit.'),
  'reply.reserved': z
    .object({ ...onComment, tick: identifier, holder: processSchema, text: z.string(), settles: z.boolean() })
    .describe('The intent to reply to a review comment. Unless it `settles` that, the open thread holds the merge.'),
  'reply.posted': z
    .object({ ...onComment, url: identifier.nullable() })
    .describe('The forge has the reply. With no `url`, the comment had been deleted.'),
  'reply.failed': z
    .object({ ...onComment, ...failureSchema.shape })
    .describe('The reply is not known to be there. It is looked for before it is sent again.'),
}
