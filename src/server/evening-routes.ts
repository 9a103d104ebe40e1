import * as z from 'zod'
import { tierSchema } from '../events/task.js'
import { countSchema, timeSchema } from '../events/values.js'
import { outcomeSchema, taskStandingSchema } from './replies.js'
import type { Route } from './route.js'

const words = z.string().trim().min(1)
const repos = z.array(words).min(1).optional().describe('Left out, the only one that is configured.')
const witness = words.optional().describe('One command in backticks, or a claim for an agent to check.')

const listedSchema = taskStandingSchema.extend({
  title: z.string(),
  path: z.string().nullable().describe('In the Mind. Null once it is no longer under draft/ or active/.'),
  slot: z.string().nullable().describe('The shift whose word this is.'),
})
export type BoardTask = z.infer<typeof listedSchema>

const capsSchema = z
  .strictObject({
    maxWorkers: countSchema,
    maxSessions: countSchema,
    mergeCap: countSchema,
    tokenBudget: countSchema.nullable(),
    costBudget: z.number().nonnegative().nullable(),
  })
  .partial()
export type NightCaps = z.infer<typeof capsSchema>

const proposalSchema = z.object({
  id: z.string().describe('What a grant names.'),
  ok: z.boolean().describe('Whether it may be granted.'),
  slot: z.string(),
  reviewAt: timeSchema,
  brief: z.string().describe('As it will be written.'),
  tasks: z.array(
    z.object({
      id: z.string(),
      title: z.string(),
      runs: z.boolean(),
      unattended: z.boolean().describe('Whether it may merge without a person.'),
      reason: z.string().nullable().describe('Why it may not.'),
    }),
  ),
  terms: z.array(z.object({ name: z.string(), text: z.string() })).describe('What may happen, and at what most cost.'),
  checks: z.array(z.object({ name: z.string(), status: z.enum(['ok', 'warning', 'failed']), message: z.string() })),
  errors: z.array(z.string()),
  warnings: z.array(z.string()),
  review: z
    .object({ slot: z.string(), minutes: z.number() })
    .nullable()
    .describe('The last review, whose minutes the grant records, and those that were measured.'),
})
export type ProposedNight = z.infer<typeof proposalSchema>

const written = outcomeSchema.extend({ tasks: z.array(z.string()).describe('The ids of those that can run.') })

/** The Mind's tasks, and the next night: what `task` and `start` do. */
export const eveningRoutes = {
  tasks: {
    method: 'get',
    path: '/api/tasks',
    summary: 'Every task and where it stands, what needs the person first',
    reply: z.object({
      tasks: z.array(listedSchema),
      repos: z.array(z.string()),
      carried: z
        .object({ tasks: z.array(z.string()), caps: capsSchema })
        .describe('The unfinished tasks and the caps with which a bare `start` would go on.'),
    }),
  },
  task: {
    method: 'get',
    path: '/api/tasks/:task',
    summary: 'A task, with its file',
    reply: listedSchema.extend({ text: z.string().nullable() }),
  },
  newTask: {
    method: 'post',
    path: '/api/tasks',
    summary: 'Write a task',
    body: z.strictObject({
      title: words,
      body: z.string().optional().describe('The prompt. Left out, the title is the whole of it.'),
      tier: tierSchema.optional().describe('Left out, `judge`.'),
      type: words.optional(),
      witness,
      repos,
      blockedBy: z.array(words).optional(),
    }),
    reply: written,
  },
  importTasks: {
    method: 'post',
    path: '/api/imports',
    summary: 'Write issues as tasks, or bring their tasks up to date',
    body: z.strictObject({
      references: z.array(words).describe('`#42`, `app#42`, `OWNER/REPO#42`, `ENG-42` or addresses.'),
      label: words.optional(),
      witness,
      repos,
    }),
    reply: written,
  },
  propose: {
    method: 'post',
    path: '/api/proposals',
    summary: 'Draft a night, and try all that it depends on. It replaces the last proposal, and starts nothing',
    body: z.strictObject({
      tasks: z.array(words).min(1).describe('Ids, in order.'),
      until: z.iso.datetime({ offset: true }),
      caps: capsSchema.optional().describe('Each replaces the last brief’s. Null lifts a budget.'),
    }),
    reply: proposalSchema,
  },
  grant: {
    method: 'post',
    path: '/api/proposals/:proposal/grant',
    summary: 'Write the brief that was proposed, and open its shift',
    body: z.strictObject({ minutes: z.number().nonnegative().optional().describe('Of the last review.') }),
    reply: outcomeSchema.extend({ slot: z.string() }),
  },
} as const satisfies Record<string, Route>
