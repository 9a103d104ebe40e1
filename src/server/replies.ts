import * as z from 'zod'
import { threadSchema } from '../events/comments.js'
import { envelopeSchema } from '../events/envelope.js'
import { evidenceEvents, resultSchema } from '../events/evidence.js'
import { returnedSchema } from '../events/review.js'
import { countSchema, headSchema, revocationSchema, timeSchema } from '../events/values.js'
import type { Proof } from '../projections/evidence/proof.js'
import { type Standing, toneOf } from '../projections/shift/standing.js'
import type { Status } from '../projections/shift/status.js'
import { offers } from '../rules/review/offers.js'
import type { QueueItem } from '../rules/review/queue.js'

const shiftState = z.enum(['open', 'stopped', 'closed'])
const taskState = z.enum(['waiting', 'running', 'parked', 'done', 'merged', 'abandoned', 'skipped'])
const standing = z.enum(Object.keys(toneOf) as Standing[]).describe('Its state in words for people. More may be added.')
export const taskStandingSchema = z.object({ id: z.string(), state: taskState, standing, reason: z.string() })
const meter = z.object({ used: z.number(), limit: z.number().nullable() })

const counters = z.object({
  merges: countSchema,
  glanceAutoMerges: countSchema,
  reverts: countSchema,
  pushes: countSchema,
  draftsFiled: countSchema,
  packetsSent: countSchema,
  workersCrashed: countSchema,
  tokens: countSchema.nullable(),
  costUsd: z.number().nullable(),
  reviewMinutesPlanned: z.number(),
  sessions: countSchema,
})

/** The body of every reply whose status is 400 or more. */
export const errorSchema = z.object({ ok: z.literal(false), code: z.string(), error: z.string() })
export type ErrorReply = z.infer<typeof errorSchema>

export const statusSchema = z.object({
  slot: z.string(),
  state: shiftState,
  head: headSchema,
  dispatched: timeSchema,
  reviewAt: timeSchema,
  tasks: z.array(taskStandingSchema),
  counters,
  caps: z.record(z.enum(['workers', 'sessions', 'merges', 'tokens', 'costUsd', 'packets', 'cpuHours']), meter),
  revoked: z.array(revocationSchema),
}) satisfies z.ZodType<Status>

const shiftSummary = statusSchema.omit({ tasks: true, caps: true, revoked: true }).extend({
  source: z
    .enum(['home', 'store', 'mind', 'ledger'])
    .describe('`store`: other hosts opened it in PostgreSQL. `mind`: it ran elsewhere, and the Mind has a copy.'),
  writable: z.boolean().describe('Whether this service takes a `post` about it.'),
})
export type ShiftSummary = z.infer<typeof shiftSummary>

export const shiftsSchema = z.object({
  readOnly: z.boolean(),
  current: z.string().nullable().describe('The shift that `serve` was given, else the open one, else the latest.'),
  shifts: z.array(shiftSummary).describe('The latest first.'),
  unreadable: z.array(
    z.object({
      slot: z.string(),
      reason: z.string(),
      opened: z.boolean().optional().describe('It has a ledger, which can still be audited.'),
    }),
  ),
  upcoming: z
    .array(z.object({ slot: z.string(), dispatched: timeSchema, reviewAt: timeSchema, held: z.string().nullable() }))
    .describe('Briefs that have not opened, the soonest first. `held` says why one that is due has not.'),
})

export const eventsSchema = z.object({
  events: z.array(envelopeSchema.extend({ data: z.record(z.string(), z.unknown()) })),
  next: countSchema.describe('The `after` of the next page, or of the stream.'),
  more: z.boolean().describe('False once the page has reached the end of the ledger.'),
})

export const digestSchema = z.object({
  slot: z.string(),
  digest: z.string().describe('Markdown.'),
  agenda: z.array(
    z.object({
      next: z.enum(['merge', 'read', 'answer', 'fix', 'blocked', 'done']),
      task: z.string().nullable(),
      what: z.string(),
      command: z.string().nullable(),
    }),
  ),
})

export const queueSchema = z.object({
  items: z.array(
    z.object({
      kind: z.enum(['task', 'draft', 'alert', 'minutes']),
      slot: z.string(),
      id: z.string().describe('A task’s id, a draft’s name, an alert’s cause, or the slot.'),
      title: z.string(),
      what: z.string(),
      command: z.string().nullable(),
      standing: standing.nullable(),
      offers: z.array(z.enum(offers)).describe('`follow-up` is a `retry` with a text.'),
      returned: returnedSchema.nullable().describe('What the person said when they sent it back.'),
    }) satisfies z.ZodType<QueueItem>,
  ),
})

export const auditSchema = z.object({
  ok: z.boolean(),
  events: countSchema,
  head: headSchema,
  anchors: countSchema.describe('How many of the Mind’s commits the ledger was checked against.'),
  findings: z.array(z.object({ rule: z.string(), seq: countSchema, message: z.string() })),
  unconfined: z
    .array(z.object({ seq: countSchema, task: z.string(), lease: z.string() }))
    .optional()
    .describe('The leases that ran without a sandbox.'),
})

const proofSchema = z.object({
  summary: z.string(),
  facts: z.array(
    z.object({
      kind: z.enum(['old-code', 'old-tests', 'counts', 'hunks', 'review', 'flaky', 'train']),
      holds: z.boolean().nullable().describe('Whether it speaks for the change. Null: not run, or no answer.'),
      short: z.string().nullable(),
      detail: z.string().nullable(),
    }),
  ),
  hunks: resultSchema.shape.hunks.unwrap().nullable(),
  oldTests: z.array(z.string()).describe('The tests of the base that it changes, renames or deletes.'),
  guarded: evidenceEvents['change.inspected'].shape.guarded,
  findings: z.array(z.string()).describe('The reviewer’s objections.'),
}) satisfies z.ZodType<Proof>

export const explanationSchema = z.object({
  task: z.string(),
  state: taskState,
  reason: z.string(),
  steps: z.array(z.object({ seq: countSchema, at: timeSchema, text: z.string() })),
  waits: z
    .array(z.object({ task: z.string().nullable(), what: z.string(), until: timeSchema.nullable() }))
    .describe('What it still waits for.'),
  unvouched: z
    .array(z.object({ path: z.string(), line: countSchema }))
    .describe('The first changed line, in the head, of each hunk that no test vouches for.'),
  threads: z
    .array(threadSchema.omit({ unanswered: true }).extend({ state: z.enum(['waiting', 'answered', 'untrusted']) }))
    .describe('The unresolved threads of its pull requests. Anyone may have written them.'),
  proof: proofSchema.nullable().describe('Null for a task that was never leased.'),
})

export const diffSchema = z.object({
  task: z.string(),
  diffs: z.array(
    z.object({
      repo: z.string(),
      branch: z.string(),
      base: z.string(),
      head: z.string(),
      diff: z.string().describe('Unified, as git prints it.'),
      since: z
        .object({ head: z.string(), diff: z.string() })
        .optional()
        .describe('Of work that was sent back: the commit that the person had seen, and the diff from there.'),
    }),
  ),
})

export const outputSchema = z.object({
  lease: z.string(),
  live: z.boolean(),
  output: z.string().describe('The end of what it printed or, from a known agent, its latest steps. Masked.'),
})

export const sessionSchema = z.object({
  task: z.string(),
  lease: z.string(),
  role: z.string(),
  turns: countSchema,
  toolCalls: z.array(z.object({ tool: z.string(), input: z.string(), failed: z.boolean() })),
  failures: z.array(z.string()),
  denials: z.array(z.string()),
  output: z.string().nullable().describe('The agent’s last message, or else the end of what it printed.'),
})

/** What came of a person's act. The ledger has the detail. */
export const outcomeSchema = z.object({
  ok: z.literal(true),
  changed: z.boolean().describe('False for a repeat.'),
  message: z.string().describe('Plain sentences, one a line.'),
})
