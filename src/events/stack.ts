import * as z from 'zod'
import { countSchema } from './values.js'
import { identifier } from './verbatim.js'
import { proofLineSchema } from './worker-line.js'

/** A commit of another task's unmerged change, on which a task builds. */
export const parentSchema = z.object({ task: identifier, repo: identifier, branch: identifier, head: identifier })
export type Parent = z.infer<typeof parentSchema>

/** How a task stands for those that build on it, or would. */
const parentStatusSchema = z.object({
  task: identifier,
  /** The shift that has it. */
  slot: identifier,
  /** A `ready` one is finished and unmerged, with nothing against it. An `undone` one was dropped or reverted. */
  state: z.enum(['ready', 'unready', 'landed', 'undone']),
  /** In words that follow its name. */
  why: z.string(),
  /** Each has its `branch` while it is open, and then the commit that is its `landing`. */
  changes: z.array(
    z.object({ repo: identifier, head: identifier, branch: identifier.optional(), landing: identifier.optional() }),
  ),
  /** The unmerged tasks under it, lowest first. */
  under: z.array(identifier),
  /** The longest chain of unmerged changes that ends in it. */
  depth: countSchema,
})
export type ParentStatus = z.infer<typeof parentStatusSchema>

/** What git says of a change that has parents. */
export const stackStatusSchema = z.object({
  /** The commit at which its own diff now starts. */
  from: identifier,
  /** The branch that its pull request belongs against. */
  target: identifier,
  /** A parent has moved or landed, and the change has yet to follow. */
  outdated: z.boolean(),
  /** What it must take in for that. In a conflict, `head` is the commit that its worker is to merge. */
  lacks: z.array(z.object({ branch: identifier, head: identifier })),
  /** The files in which what it builds on conflicts with itself. */
  clash: z.array(identifier),
})
export type StackStatus = z.infer<typeof stackStatusSchema>

export const stackEvents = {
  'task.seen': parentStatusSchema.describe(
    'How a task of a stack stands in another shift, which has the last word on it.',
  ),
  'task.carried': z
    .object({
      task: identifier,
      slot: identifier,
      host: identifier,
      summary: z.string().nullable(),
      proof: proofLineSchema.extend({ lease: identifier }).nullable(),
    })
    .describe('A stacked task that the shift `slot` finished goes on here with no worker, to follow its parents.'),
}
