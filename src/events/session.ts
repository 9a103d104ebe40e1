import * as z from 'zod'
import { testCountsSchema } from './evidence.js'
import { blockedSchema } from './sandbox.js'
import { countSchema, timeSchema, usdSchema } from './values.js'
import { identifier } from './verbatim.js'

/** What a session has used so far. Null means that the agent did not say. */
export const usageSchema = z.object({
  tokens: countSchema.nullable(),
  cacheReadTokens: countSchema.nullable(),
  costUsd: usdSchema.nullable(),
  inputTokens: countSchema.optional().describe('How many of `tokens` were input or cache writes.'),
})
export type Usage = z.infer<typeof usageSchema>

export const pricesSchema = z
  .object({ input: usdSchema, output: usdSchema, cacheRead: usdSchema })
  .describe('Dollars for a million tokens.')
export type Prices = z.infer<typeof pricesSchema>

/** An agent's earlier session, which a worker goes on with. */
export const resumptionSchema = z.object({
  session: identifier,
  used: usageSchema.describe('What earlier leases have counted of it.'),
})
export type Resumption = z.infer<typeof resumptionSchema>

/** The `code` of a `lease.reaped` whose session could not be resumed. */
export const resumeFailed = 'resume-failed'

/** A fault of the agent's account or service, which no task is to blame for. `login` is any that needs a person. */
export const troubleSchema = z.object({
  kind: z.enum(['usage-limit', 'login', 'outage']),
  message: z.string(),
  until: timeSchema.nullable(),
  cause: z.enum(['no-credit', 'unknown-model']).optional().describe('What needs a person, when it is not the login.'),
  unserved: z.boolean().optional().describe('The model never answered, so `max-sessions` does not count the session.'),
})
export type Trouble = z.infer<typeof troubleSchema>

/** Why a session was ended from outside. */
const endingSchema = z.enum(['timeout', 'stall', 'lingered', 'runaway', 'expired', 'stopped', 'orphaned', 'cut-off'])
export type Ending = z.infer<typeof endingSchema>

export const exitSchema = z.object({
  code: z.int().nullable(),
  signal: z.string().nullable(),
  /** Null when the program ended by itself. */
  ending: endingSchema.nullable(),
  trouble: troubleSchema.nullable(),
  session: identifier.optional().describe('The id by which its agent can resume the session.'),
  tooLong: z.enum(['prompt', 'conversation']).optional().describe('What did not fit in the context of the model.'),
  /** Tool calls that the agent's permissions refused. */
  denials: z.array(z.string()),
  blocked: blockedSchema.optional().describe('The hosts and the writes that the sandbox refused.'),
  tests: testCountsSchema.optional(),
  /** Every test that failed, if each has a name. */
  failing: z.array(z.string()).optional(),
  /** The agent's last words, or the end of a command's output. */
  output: z.string(),
  /** Set when some of its processes outlasted SIGKILL, or could not be looked for. */
  survivors: z.enum(['alive', 'unknown']).optional(),
})
export type Exit = z.infer<typeof exitSchema>
