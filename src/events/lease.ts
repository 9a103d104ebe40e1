import * as z from 'zod'
import { discussionSchema } from './comments.js'
import { gathersSchema } from './evidence.js'
import { refusalCodeSchema, standingRefusalSchema } from './refusals.js'
import { sandboxSchema } from './sandbox.js'
import { exitSchema, pricesSchema, resumptionSchema, troubleSchema, usageSchema } from './session.js'
import { parentSchema } from './stack.js'
import { countSchema, failureSchema, processSchema, timeSchema, usdSchema } from './values.js'
import { identifier } from './verbatim.js'
import { findingPlaceSchema, workerLineSchema } from './worker-line.js'

const roleSchema = z.enum(['work', 'witness', 'check', 'decompose'])
export type Role = z.infer<typeof roleSchema>

/** What entitles a task to a lease. `again` follows a lease that ended through no fault of the task. */
const causeSchema = z.enum(['first', 'death', 'again', 'answer', 'retry', 'packet', 'repair', 'close-out', 'person'])
export type Cause = z.infer<typeof causeSchema>

const outcomeSchema = z.enum(['released', 'dead', 'refused', 'parked', 'paused', 'interrupted', 'runaway'])
export type Outcome = z.infer<typeof outcomeSchema>

/** A commit for each repo. */
export const headsSchema = z.array(z.object({ repo: identifier, head: identifier }))
export type Heads = z.infer<typeof headsSchema>

const checkoutSchema = z.object({
  repo: identifier,
  path: identifier,
  /** The project's subfolder, in which the session starts. */
  folder: identifier.optional(),
  /** Null in the detached checkout of a witness or a check. */
  branch: identifier.nullable(),
  /** The commit that the session started from. */
  start: identifier,
  /** For a change's check: the commit of the base that `start` holds. */
  base: identifier.optional(),
})
export type Checkout = z.infer<typeof checkoutSchema>

const onLease = { task: identifier, lease: identifier }
const outboxRange = {
  offset: countSchema,
  end: countSchema,
  posted: z
    .object({ key: identifier.nullable() })
    .optional()
    .describe('Set when the line came over HTTP, and so has no length. `key` is a digest of its `Idempotency-Key`.'),
}

const grantSchema = z.object({
  ...onLease,
  role: roleSchema,
  gathers: gathersSchema.optional(),
  cause: causeSchema,
  /** The refusal that a repair is to mend. */
  repairs: refusalCodeSchema.optional(),
  host: identifier,
  /** The tick whose claim made the grant; null for a person's own command. */
  tick: identifier.nullable(),
  /** Null for a plain command, which is no session. */
  agent: z
    .object({
      name: identifier,
      kind: identifier,
      model: identifier.nullable(),
      doneOnExit: z.boolean().optional(),
      /** The paused agent whose fallback it is. */
      insteadOf: identifier.optional(),
      prices: pricesSchema.optional(),
    })
    .nullable(),
  reservedTokens: countSchema,
  reservedUsd: usdSchema.optional(),
  resumes: resumptionSchema.optional(),
  /** The commits that a witness or a check is to judge. */
  heads: headsSchema,
  /** The heads of the changes that a worker's task is stacked on. */
  parents: z.array(parentSchema).optional(),
  /** What the worker is told about its last attempt. */
  remark: z.string().nullable(),
  /** The review comments that the worker is to answer. */
  comments: z.array(discussionSchema).optional(),
})
export type Grant = z.infer<typeof grantSchema>

export const leaseEvents = {
  'lease.granted': grantSchema.describe('The intent to run one session or command. It takes its place under the caps.'),
  'lease.refused': z
    .object({ task: identifier, host: identifier, ...standingRefusalSchema.shape })
    .describe('A guard held a task back on one host. Recorded when that host’s reason changes.'),
  'lease.accepted': z.object({ ...onLease, supervisor: processSchema }).describe('A supervisor took the lease.'),
  'worker.spawned': z
    .object({
      ...onLease,
      process: processSchema,
      folder: identifier,
      checkouts: z.array(checkoutSchema),
      sandbox: sandboxSchema
        .nullable()
        .optional()
        .describe('What the sandbox allowed beyond its defaults. Null: it ran without one.'),
    })
    .describe('The agent exists, and is let through its gate once this is durable.'),
  'worker.reported': z
    .object({
      ...onLease,
      line: workerLineSchema,
      finding: findingPlaceSchema.optional().describe('Set when the note is a reviewer’s finding.'),
      replyTo: identifier.optional().describe('Set when the note is the reply to this review comment.'),
      ...outboxRange,
    })
    .describe('One outbox line, from byte `offset` to `end`. The done file is a line of no length.'),
  'worker.rejected': z
    .object({ ...onLease, reason: z.string(), excerpt: z.string(), ...outboxRange })
    .describe('An outbox line that could not be taken.'),
  'worker.metered': z.object({ ...onLease, ...usageSchema.shape }).describe('The session’s running totals.'),
  'worker.exited': z
    .object({ ...onLease, ...exitSchema.shape })
    .describe('The agent and its descendants are gone, but for any `survivors`.'),
  'lease.reaped': z
    .object({
      ...onLease,
      outcome: outcomeSchema,
      ...failureSchema.shape,
      verdict: z.object({ passed: z.boolean(), output: z.string() }).nullable(),
    })
    .describe('The lease ended. A witness or a check that finished has a `verdict`.'),
  'agent.paused': z
    .object({
      host: identifier,
      agent: identifier,
      lease: identifier,
      kind: troubleSchema.shape.kind,
      reason: z.string(),
      until: timeSchema.nullable(),
    })
    .describe('No session of this agent starts on this host before `until` or, without one, before `resume`.'),
  'task.abandoned': z.object({ task: identifier, reason: z.string() }).describe('Only a person can start it again.'),
}
