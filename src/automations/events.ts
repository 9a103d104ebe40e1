import * as z from 'zod'
import { deliverySchema } from '../events/orchestrator.js'
import { usageSchema } from '../events/session.js'
import { countSchema, processSchema, timeSchema } from '../events/values.js'
import { identifier } from '../events/verbatim.js'

const scheduleSchema = z.object({ cron: identifier, timezone: identifier })
export type Schedule = z.infer<typeof scheduleSchema>

/** What an approval covers. A setting that is off is left out, so that a new one never voids an old approval. */
const termsSchema = z.object({
  prompt: z.string(),
  outputInstructions: z.string().optional(),
  agent: z.object({
    name: identifier,
    kind: identifier,
    command: z.array(z.string()).optional(),
    allowedTools: z.array(z.string()),
  }),
  permissions: z.string().optional(),
  model: identifier.optional(),
  effort: z.string().optional(),
  timeoutMinutes: countSchema,
  outputDir: identifier,
  learning: z.literal(true).optional(),
})
export type Terms = z.infer<typeof termsSchema>

const fireSchema = z
  .object({ due: timeSchema, first: timeSchema })
  .describe('The fires from `first` to `due`, collapsed into one.')
export type Fire = z.infer<typeof fireSchema>

/** The real path of a Mind's root, and the stem of a manifest in it. */
const automation = { mind: identifier, slug: identifier }
const run = { ...automation, run: identifier }

export const automationEvents = {
  'automation.approved': z
    .object({ ...automation, terms: termsSchema, fingerprint: identifier, schedule: scheduleSchema.nullable() })
    .describe('A person lets these terms run on this machine. `fingerprint` is their hash before secrets were masked.'),
  'automation.scheduled': z
    .object({ ...automation, schedule: scheduleSchema.nullable() })
    .describe('Fires count from now on this schedule. Null when the automation is disabled, or its manifest gone.'),
  'automation.removed': z.object(automation).describe('A person removed the automation, and its approval with it.'),
  'run.granted': z
    .object({
      ...run,
      title: z.string(),
      fire: fireSchema.nullable(),
      fingerprint: identifier,
      supervisor: processSchema,
    })
    .describe('This supervisor may run the terms with this fingerprint, once. `fire` is null for a run by hand.'),
  'run.skipped': z
    .object({ ...run, fire: fireSchema.nullable(), status: z.enum(['blocked', 'missed']), reason: z.string() })
    .describe('A fire, or a run by hand, started nothing.'),
  'run.spawned': z.object({ ...run, process: processSchema }).describe('The agent leads this process group.'),
  'run.killed': z.object(run).describe('A person is ending the run, or has cleared an orphaned one.'),
  'run.ended': z
    .object({
      ...run,
      status: z.enum(['ok', 'failed', 'timeout', 'orphaned']),
      reason: z.string(),
      usage: usageSchema,
      document: identifier.nullable(),
    })
    .describe('`reason` is the result’s opening sentence, or what went wrong. `document` is a path in the Mind.'),
  'run.notified': z
    .object({ ...run, deliveries: z.array(deliverySchema) })
    .describe('What became of the run’s one notification.'),
}
