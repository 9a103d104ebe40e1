import * as z from 'zod'
import { refusalSchema } from '../events/refusals.js'
import { usageSchema } from '../events/session.js'
import { timeSchema } from '../events/values.js'
import { sessionSchema } from './replies.js'
import type { Route } from './route.js'

const text = z.string().nullable()

const runSchema = z.object({
  run: z.string(),
  status: z.enum(['running', 'ok', 'failed', 'timeout', 'blocked', 'missed', 'orphaned']),
  reason: z.string().describe('The result’s opening sentence, or what went wrong.'),
  startedAt: timeSchema,
  endedAt: timeSchema.nullable(),
  usage: usageSchema,
  document: text.describe('The output document’s path in the Mind.'),
})
export type RunSummary = z.infer<typeof runSchema>

const automationSchema = z.object({
  slug: z.string(),
  path: z.string(),
  title: z.string(),
  state: z.enum(['running', 'orphaned', 'broken', 'disabled', 'blocked', 'ready']),
  blocked: refusalSchema.nullable().describe('Why it may not run, with the mend.'),
  when: z.string().describe('The schedule in words.'),
  next: timeSchema.nullable(),
  timerFault: text.describe('Why no schedule runs on this machine, whatever `next` says, with the mend.'),
  sharing: text,
  notices: z.array(z.string()),
  lastRun: runSchema.nullable(),
})
export type AutomationSummary = z.infer<typeof automationSchema>

const hitSchema = z.object({
  id: z.string(),
  kind: z.string(),
  level: z.int(),
  title: z.string(),
  excerpt: z.string(),
  path: text,
  slot: text,
  task: text,
  automation: text,
})
export type RecallHit = z.infer<typeof hitSchema>

/** What the Mind holds besides its shifts. None of it writes: an automation is approved in a terminal. */
export const mindRoutes = {
  automations: {
    method: 'get',
    path: '/api/automations',
    summary: 'List the automations',
    reply: z.object({ automations: z.array(automationSchema) }),
  },
  automation: {
    method: 'get',
    path: '/api/automations/:slug',
    summary: 'An automation, with its runs',
    reply: automationSchema.extend({
      prompt: text,
      approvedAt: timeSchema.nullable(),
      runs: z.array(runSchema).describe('The newest first.'),
    }),
  },
  run: {
    method: 'get',
    path: '/api/automations/:slug/runs/:run',
    summary: 'A run’s output document, and what its agent did',
    reply: runSchema.extend({
      output: text,
      transcript: sessionSchema.omit({ task: true, lease: true, role: true }).nullable(),
    }),
  },
  recall: {
    method: 'get',
    path: '/api/recall',
    summary: 'Search tasks, digests, proofs and automations',
    query: z.object({
      query: z.string().trim().min(1),
      level: z.coerce.number().int().min(1).max(2).default(1).describe('2 leaves out digests and outputs.'),
    }),
    reply: z.object({ hits: z.array(hitSchema).describe('The best first.') }),
  },
} as const satisfies Record<string, Route>
