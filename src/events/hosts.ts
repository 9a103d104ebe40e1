import * as z from 'zod'
import { briefSchema } from './brief.js'
import { countSchema, timeSchema } from './values.js'
import { identifier } from './verbatim.js'

/** Only a ledger that hosts share holds these. */
export const hostEvents = {
  'host.seen': z
    .object({ host: identifier, timeout: countSchema })
    .describe('A heartbeat. After `timeout` milliseconds without another, the host may be given up.'),
  'host.lost': z
    .object({
      host: identifier,
      lastSeen: timeSchema,
      left: z.array(z.object({ task: identifier, folder: identifier })),
    })
    .describe('Another host gave this one up, until its next heartbeat. `left` is the work that only it has.'),
  'brief.read': z.object({ host: identifier, brief: briefSchema }).describe('A host’s own copy of the brief changed.'),
}

/** The roster is to a database what the home ledger is to a home. */
export const rosterEvents = {
  'slot.reserved': z
    .object({ slot: identifier, mind: identifier, name: identifier, grant: briefSchema })
    .describe('In this database the slot is this Mind’s. `mind` is its first commit; `name` is its folder’s.'),
}
