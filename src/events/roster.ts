import * as z from 'zod'
import { briefSchema } from './brief.js'
import { identifier } from './verbatim.js'

/** The roster is to a database what the home ledger is to a home. */
export const rosterEvents = {
  'slot.reserved': z
    .object({ slot: identifier, mind: identifier, name: identifier, grant: briefSchema })
    .describe('In this database the slot is this Mind’s. `mind` is its first commit; `name` is its folder’s.'),
}
