import * as z from 'zod'
import { countSchema } from './values.js'
import { identifier } from './verbatim.js'

/** Events that any ledger may hold. */
export const ledgerEvents = {
  'ledger.repaired': z
    .object({ bytes: countSchema, savedAs: identifier })
    .describe('A torn last fragment was set aside, in a file beside the ledger.'),
  'note.added': z.object({ text: z.string() }).describe('A note from outside.'),
}
