import * as z from 'zod'
import { identifier, verbatim } from './verbatim.js'

export const timeSchema = verbatim(z.iso.datetime())
export const countSchema = z.int().nonnegative()
export const usdSchema = z.number().nonnegative()

/** A process, named so that a reused pid or a reboot cannot be mistaken for it. */
export const processSchema = z.object({ host: identifier, pid: z.int(), start: identifier, boot: identifier })
export type ProcessId = z.infer<typeof processSchema>

export const headSchema = z.object({ seq: countSchema, hash: identifier })
export type Head = z.infer<typeof headSchema>

export const timingSchema = z
  .object({ grace: countSchema, timeout: countSchema, stall: countSchema, late: countSchema, kill: countSchema })
  .describe('Milliseconds')
export type Timing = z.infer<typeof timingSchema>

/** The four kinds of autonomy that the ledger can revoke. */
export const ruleSchema = z.enum(['dispatch', 'merge', 'shift', 'push'])
export type Rule = z.infer<typeof ruleSchema>

/** What people read and type. Ledgers and JSON say `push` for an alert. */
export const ruleNames: Record<Rule, string> = { dispatch: 'dispatch', merge: 'merge', shift: 'shift', push: 'alert' }

export const revocationSchema = z.object({
  rule: ruleSchema,
  slot: identifier,
  /** The event of that shift that revoked it. */
  seq: countSchema,
  reason: z.string(),
})
export type Revocation = z.infer<typeof revocationSchema>

/** Why an act failed. `code` names a failure that was recognised. */
export const failureSchema = z.object({ reason: z.string(), code: identifier.optional() })
export type FailureCause = z.infer<typeof failureSchema>
