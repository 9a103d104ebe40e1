import * as z from 'zod'
import { processSchema } from './values.js'
import { identifier } from './verbatim.js'

const task = identifier

/** What a person does, during a shift or after it. */
export const reviewEvents = {
  'task.answered': z.object({ task, text: z.string() }).describe('A parked task may go on.'),
  'task.retried': z.object({ task, text: z.string().nullable() }).describe('A person sent the task back to a worker.'),
  'task.dropped': z
    .object({ task, text: z.string().nullable() })
    .describe('A person said no to the task. Its work is kept, and only `task.retried` brings it back.'),
  'task.launched': z.object({ task }).describe('A person’s own launch, needed while the `dispatch` rule is revoked.'),
  'recheck.requested': z
    .object({ task, holder: processSchema })
    .describe('A person asked for a task’s evidence again. What plain commands had found is set aside, with its hold.'),
  'recheck.ended': z.object({ task }).describe('The recheck is over, and justifies no more leases.'),
  'task.reviewed': z
    .object({ task, action: z.enum(['merged', 'kept', 'skipped', 'reverted']) })
    .describe('A person read the task’s proof packet, and chose.'),
  'draft.decided': z.object({ draft: identifier, approved: z.boolean() }).describe('A person judged a proposed draft.'),
  'push.judged': z
    .object({ cause: identifier, needed: z.boolean() })
    .describe('Whether a push was worth being woken for.'),
  'review.recorded': z.object({ minutes: z.number().nonnegative() }).describe('How long the review took.'),
}
