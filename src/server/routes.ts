import * as z from 'zod'
import { countSchema, ruleSchema } from '../events/values.js'
import { sentLineSchema } from '../events/worker-line.js'
import { limits } from '../limits.js'
import { eveningRoutes } from './evening-routes.js'
import { mindRoutes } from './mind-routes.js'
import * as replies from './replies.js'
import type { Route } from './route.js'

const shift = '/api/shifts/:slot'
const task = `${shift}/tasks/:task` as const
const lease = `${shift}/leases/:lease` as const
const seq = z.coerce.number().int().nonnegative()
const after = seq.default(0).describe('The seq of the last event that the caller has.')
const words = z.string().trim().min(1)
const reply = replies.outcomeSchema

/** The HTTP API. The server, its OpenAPI document and the page are all written against this table. */
export const routes = {
  shifts: { method: 'get', path: '/api/shifts', summary: 'List the shifts', reply: replies.shiftsSchema },
  queue: {
    method: 'get',
    path: '/api/queue',
    summary: 'All that a person has yet to decide, across shifts, what needs them first',
    reply: replies.queueSchema,
  },
  status: { method: 'get', path: shift, summary: 'A shift’s tasks, counters and caps', reply: replies.statusSchema },
  events: {
    method: 'get',
    path: `${shift}/events`,
    summary: 'A page of the ledger. It may be shorter than `limit`: go on while `more`',
    query: z.object({ after, limit: seq.min(1).max(limits.pageEvents).default(1000) }),
    reply: replies.eventsSchema,
  },
  stream: {
    method: 'get',
    path: `${shift}/stream`,
    summary: 'Each event after `Last-Event-ID`, else `after`, as it comes: `id` is its seq and `data` its line',
    query: z.object({ after }),
    reply: 'text/event-stream',
  },
  digest: { method: 'get', path: `${shift}/digest`, summary: 'The digest', reply: replies.digestSchema },
  audit: { method: 'get', path: `${shift}/audit`, summary: 'The audit’s verdict', reply: replies.auditSchema },
  explain: { method: 'get', path: task, summary: 'Why a task stands as it does', reply: replies.explanationSchema },
  diff: { method: 'get', path: `${task}/diff`, summary: 'What a finished task changed', reply: replies.diffSchema },
  figure: { method: 'get', path: `${task}/figure`, summary: 'The figure of its proof', reply: 'image/*' },
  session: {
    method: 'get',
    path: `${task}/session`,
    summary: 'What its agent did',
    query: z.object({ lease: z.string().optional().describe('Left out, its latest work lease.') }),
    reply: replies.sessionSchema,
  },
  output: { method: 'get', path: `${lease}/output`, summary: 'A worker’s latest output', reply: replies.outputSchema },

  stop: {
    method: 'post',
    path: `${shift}/stop`,
    summary: 'Start and merge nothing more',
    body: z.strictObject({ kill: z.boolean().optional().describe('End the running workers too.') }),
    reply: reply.omit({ changed: true }).extend({
      slot: z.string(),
      state: z.literal('stopped'),
      ended: z.array(z.string()).describe('The tasks whose workers were ended.'),
      told: z.array(z.string()).describe('The tasks whose workers were told to end, on other hosts.'),
      queued: z.array(z.string()).describe('The pull requests that could not be withdrawn, and may still merge.'),
      recorded: z.boolean().describe('False when only the STOP file was written.'),
    }),
  },
  resume: {
    method: 'post',
    path: `${shift}/resume`,
    summary: 'Lift a STOP or a pause',
    reply: reply.omit({ changed: true }).extend({ slot: z.string(), resumed: z.boolean() }),
  },

  answer: {
    method: 'post',
    path: `${task}/answer`,
    summary: 'Answer a task’s question',
    body: z.strictObject({ text: words }),
    reply,
  },
  retry: {
    method: 'post',
    path: `${task}/retry`,
    summary: 'Send a task back to a worker or, if it is merged, make a follow-up',
    body: z.strictObject({ text: z.string().optional() }),
    reply,
  },
  drop: {
    method: 'post',
    path: `${task}/drop`,
    summary: 'Say no to a task: close its pull request, and keep its branch',
    body: z.strictObject({ text: z.string().optional().describe('Why.') }),
    reply,
  },
  launch: { method: 'post', path: `${task}/launch`, summary: 'Launch a task while `dispatch` is revoked', reply },
  refresh: {
    method: 'post',
    path: `${task}/refresh`,
    summary: 'Ask the forge how an unmerged task stands now: its base may have moved, or come to conflict',
    reply,
  },
  recheck: {
    method: 'post',
    path: `${task}/recheck`,
    summary: 'Gather a task’s evidence again. Until the reply, the service starts and merges nothing',
    reply,
  },
  merge: {
    method: 'post',
    path: `${task}/merge`,
    summary: 'Merge a task, as a person',
    body: z.strictObject({
      heads: z
        .array(z.object({ repo: z.string(), head: z.string() }))
        .optional()
        .describe('The `diffs` that were read. A branch that has moved since is refused.'),
      stack: z.boolean().optional().describe('First merge every change that it is stacked on, in order.'),
      anyway: z.boolean().optional().describe('Merge it though its base has moved since its evidence was gathered.'),
    }),
    reply,
  },
  revert: {
    method: 'post',
    path: `${task}/revert`,
    summary: 'Undo a task’s merge',
    body: z.strictObject({ text: z.string().optional().describe('Why, for its later workers.') }),
    reply,
  },
  reviewed: {
    method: 'post',
    path: `${task}/reviewed`,
    summary: 'Record that a person read its proof, and left it as it is',
    body: z.strictObject({ action: z.enum(['kept', 'skipped']) }),
    reply,
  },
  draft: {
    method: 'post',
    path: `${shift}/drafts/:draft`,
    summary: 'Approve or reject a proposed draft, by its name',
    body: z.strictObject({ approved: z.boolean() }),
    reply,
  },
  push: {
    method: 'post',
    path: `${shift}/pushes`,
    summary: 'Say whether an alert was worth being woken for',
    body: z.strictObject({ cause: words, needed: z.boolean() }),
    reply,
  },
  minutes: {
    method: 'post',
    path: `${shift}/minutes`,
    summary: 'Record how long the review took',
    body: z.strictObject({ minutes: z.number().nonnegative() }),
    reply,
  },
  reinstate: {
    method: 'post',
    path: `${shift}/reinstate`,
    summary: 'Give a revoked rule back to the shift’s Mind',
    body: z.strictObject({ rule: ruleSchema }),
    reply,
  },

  report: {
    method: 'post',
    path: `${lease}/reports`,
    summary: 'A worker’s line, acknowledged once durable. A repeat with the same `Idempotency-Key` adds nothing',
    token: 'lease',
    body: sentLineSchema,
    reply: z.object({ ok: z.literal(true), seq: countSchema }),
  },

  ...eveningRoutes,
  ...mindRoutes,

  metrics: { method: 'get', path: '/metrics', summary: 'Prometheus metrics', reply: 'text/plain' },
  openapi: { method: 'get', path: '/openapi.json', summary: 'This document', token: 'none', reply: 'application/json' },
} as const satisfies Record<string, Route>

export type Routes = typeof routes
