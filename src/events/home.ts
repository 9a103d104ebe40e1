import * as z from 'zod'
import { briefSchema } from './brief.js'
import { revocationSchema, ruleSchema } from './values.js'
import { identifier } from './verbatim.js'

/** The real path of a Mind's root. */
const mind = identifier

export const registryEvents = {
  'mind.registered': z
    .object({ mind, config: identifier.nullable() })
    .describe('The timer looks after this Mind. `config` is set when it is not the Mind’s own file.'),
  'mind.forgotten': z.object({ mind }).describe('The timer no longer looks after this Mind.'),
  'shift.claimed': z
    .object({
      slot: identifier,
      mind,
      brief: identifier,
      config: identifier.nullable(),
      shared: z.boolean(),
      grant: briefSchema,
    })
    .describe(
      'This slot is the Mind’s open shift, which any tick can open from `grant`. Its ledger is in PostgreSQL when it is `shared`.',
    ),
  'shift.moved': z
    .object({ slot: identifier, shared: z.boolean() })
    .describe('The shift’s ledger was imported into PostgreSQL (`shared`), or exported from it.'),
  'shift.released': z.object({ slot: identifier }).describe('The shift is closed, and its Mind is free.'),
  'brief.refused': z
    .object({ slot: identifier, mind, reason: z.string() })
    .describe('A brief could not open, so the next one does not wait for its review.'),
  'brief.reviewed': z
    .object({ slot: identifier, mind, minutes: z.number().nonnegative() })
    .describe('The review minutes of a brief whose shift did not run in this home.'),
  'rule.revoked': z
    .object({ mind, ...revocationSchema.shape })
    .describe('A rule was revoked, until a person reinstates it.'),
  'rule.reinstated': z.object({ mind, rule: ruleSchema }).describe('A person gave the autonomy back.'),
}
