import * as z from 'zod'
import { laneSchema, tierSchema } from './task.js'
import { countSchema, timeSchema, usdSchema } from './values.js'
import { verbatim } from './verbatim.js'

const texts = z.array(z.string())

export const workerModeSchema = z.enum(['auto', 'dontAsk', 'acceptEdits'])

/** A person's grant for one shift, with every default filled in. */
export const briefSchema = verbatim(
  z.object({
    dispatched: timeSchema,
    reviewAt: timeSchema,
    issue: z.string().nullable(),
    packet: z.boolean(),
    heartAck: texts,
    expectedEffects: texts,
    reviewMinutesActual: z.number().nonnegative().nullable(),
    goals: texts,
    /** Paths or ids, as written. */
    tasks: texts,
    backlog: z.enum(['none', 'fill-idle', 'scoped']),
    scoped: z.object({ epics: texts, tags: texts, tiers: z.array(tierSchema) }),
    exclude: z.object({ paths: texts, epics: texts, tags: texts }),
    lanes: z.array(laneSchema),
    reviewMinutes: z.number().nonnegative().nullable(),
    maxWorkers: countSchema,
    maxSessions: countSchema,
    mergeCap: countSchema,
    tokenBudget: countSchema.nullable(),
    costBudget: usdSchema.optional(),
    ralAllowance: z
      .object({ packets: countSchema, partition: z.string(), cpuHours: z.number().nonnegative() })
      .nullable(),
    shadow: z.boolean(),
    /** A task may start from finished work that has not merged. Absent means no. */
    stack: z.boolean().optional(),
    workerMode: workerModeSchema.nullable(),
    workerBackend: z.string().nullable(),
  }),
)
export type Brief = z.infer<typeof briefSchema>
