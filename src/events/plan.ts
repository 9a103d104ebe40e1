import * as z from 'zod'
import type { RefusalCode } from './refusals.js'
import { identifier, verbatim } from './verbatim.js'

export const planEntrySchema = verbatim(
  z.object({
    id: z.string(),
    path: identifier,
    source: z.enum(['named', 'backlog']),
    eligible: z.boolean(),
    /** The guard that held it back; `named` or `picked` when it is eligible. */
    code: z.string() as z.ZodType<RefusalCode | 'named' | 'picked'>,
    reason: z.string(),
    /** What its review is expected to take. */
    minutes: z.number().nonnegative(),
  }),
)
export type PlanEntry = z.infer<typeof planEntrySchema>
