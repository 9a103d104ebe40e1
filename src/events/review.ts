import * as z from 'zod'
import { headsSchema } from './lease.js'
import { processSchema } from './values.js'
import { identifier } from './verbatim.js'

const task = identifier

/** A person's last word on a task that they gave back to a worker, and the commits that they had seen. */
export const returnedSchema = z.object({ slot: identifier, remark: z.string().nullable(), heads: headsSchema })
export type Returned = z.infer<typeof returnedSchema>

/** What a person does, during a shift or after it. */
export const reviewEvents = {
  'task.answered': z
    .object({ task, text: z.string() })
    .describe('A parked task may go on. It replaces an answer that no worker has had.'),
  'task.retried': z
    .object({ task, text: z.string().nullable(), replaces: z.boolean().optional() })
    .describe(
      'A person sent the task back to a worker. It adds to a remark that no worker has had, unless it `replaces` that.',
    ),
  'task.followed': z
    .object({ task, draft: identifier, text: z.string() })
    .describe('A person asked for more work on a merged task. That is filed as an approved draft.'),
  'task.dropped': z
    .object({ task, text: z.string().nullable() })
    .describe('A person said no to the task. Its work is kept, and only `task.retried` brings it back.'),
  'task.launched': z.object({ task }).describe('A person’s own launch, needed while the `dispatch` rule is revoked.'),
  'recheck.requested': z
    .object({ task, holder: processSchema })
    .describe('A person asked for a task’s evidence again. What plain commands had found is set aside, with its hold.'),
  'recheck.ended': z.object({ task }).describe('The recheck is over, and justifies no more leases.'),
  'task.reviewed': z
    .object({ task, action: z.enum(['merged', 'kept', 'skipped', 'reverted']), text: z.string().optional() })
    .describe('A person read the task’s proof, and chose. `text` is why they reverted it.'),
  'draft.decided': z.object({ draft: identifier, approved: z.boolean() }).describe('A person judged a proposed draft.'),
  'push.judged': z
    .object({ cause: identifier, needed: z.boolean() })
    .describe('Whether an alert was worth being woken for.'),
  'review.recorded': z.object({ minutes: z.number().nonnegative() }).describe('How long the review took.'),
}
