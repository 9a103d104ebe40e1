import * as z from 'zod'
import { briefSchema } from './brief.js'
import { planEntrySchema } from './plan.js'
import { returnedSchema } from './review.js'
import { parentSchema } from './stack.js'
import { laneSchema, taskSchema } from './task.js'
import { countSchema, processSchema, revocationSchema, timeSchema, timingSchema } from './values.js'
import { identifier, verbatim } from './verbatim.js'

const hostSettingsSchema = z.object({
  host: identifier,
  lanes: z.array(laneSchema),
  timing: timingSchema,
  heart: z.boolean(),
  reviewer: z.boolean().optional(),
  /** A hash of the whole configuration: a change gives refused spawns another try. */
  fingerprint: identifier,
  /** The branch of the Mind that was checked out when the host joined. */
  mindBranch: identifier.optional(),
})
export type HostSettings = z.infer<typeof hostSettingsSchema>

/** The rules under which this version opens a shift. Whatever changes a rule between two releases shares one number. */
export const currentPolicy = 2
const policySchema = z.int().positive()

const tickActionSchema = z.enum(['stopped', 'busy', 'idle', 'ticked'])

export const lifecycleEvents = {
  'shift.opened': z
    .object({
      slot: identifier,
      mind: identifier,
      briefPath: identifier,
      brief: briefSchema,
      policy: policySchema.optional(),
    })
    .describe(
      'The shift began. `mind` is the name of the Mind’s folder; `briefPath` starts there. It keeps the rules of its `policy`, which is 1 if absent.',
    ),
  'policy.required': z
    .object({ policy: policySchema })
    .describe(
      'Follows the opening of a shift under policy 2 or later. The first release ignores `policy`, but does not know this type, and so says to upgrade.',
    ),
  'brief.amended': z.object({ brief: briefSchema }).describe('The brief changed; this one is now in force.'),
  'brief.suspended': z
    .object({ host: identifier, reason: z.string() })
    .describe('The brief or the configuration no longer reads on this host. It starts and merges nothing meanwhile.'),
  'brief.restored': z.object({ host: identifier }).describe('They read again.'),
  'host.configured': hostSettingsSchema.describe('A host joined the shift, or its configuration changed.'),
  'host.slept': z
    .object({ host: identifier, from: timeSchema, to: timeSchema })
    .describe('A supervisor found that the machine had been asleep.'),
  'repo.reconfigured': z
    .object({ host: identifier, path: identifier, key: z.string(), undo: z.string(), breaksCheckout: z.boolean() })
    .describe(
      'A git setting that decides where work goes has changed. The shift keeps to the old one, and `undo` restores it.',
    ),
  'autonomy.changed': z
    .object({ revoked: verbatim(z.array(revocationSchema)) })
    .describe('The revoked rules that are in force from here on.'),
  'plan.made': z
    .object({ host: identifier, entries: z.array(planEntrySchema), unlisted: countSchema })
    .describe('A host’s plan changed. `unlisted` counts the drafts that the brief does not reach.'),
  'blocker.seen': z
    .object({ blocker: identifier, closed: z.boolean(), error: z.string().optional() })
    .describe(
      'What its tracker said of an issue that a task waits for, or was imported from. With `error`, it could not be asked.',
    ),
  'task.recorded': z
    .object({
      task: identifier,
      document: taskSchema,
      repos: z.array(identifier),
      source: planEntrySchema.shape.source,
      reason: z.string(),
      decisions: z.array(z.string()).optional(),
      /** How a person undid its work in an earlier shift. */
      undone: z.string().optional(),
      returned: returnedSchema.optional(),
      /** The unmerged changes that it is stacked on. */
      parents: z.array(parentSchema).optional(),
    })
    .describe(
      'A task as it read when it was leased, why it was chosen, and what its workers decided in earlier shifts.',
    ),
  'shift.stopped': z
    .object({ host: identifier, by: z.enum(['command', 'shift-file', 'home-file']), kill: z.boolean() })
    .describe('A STOP was seen.'),
  'shift.resumed': z.object({}).describe('The STOP was lifted, and with it any pause of an agent.'),
  'shift.closing': z.object({ reason: z.string() }).describe('The grant ended early; live workers are being ended.'),
  'shift.closed': z.object({ reason: z.string() }).describe('The shift ended. A person’s later actions still follow.'),
  'tick.started': z.object({ tick: identifier, holder: processSchema }).describe('A tick claimed its host’s lock.'),
  'tick.ended': z
    .object({
      tick: identifier,
      host: identifier,
      action: tickActionSchema,
      reason: z.string(),
      spawned: z.array(identifier),
    })
    .describe('A tick ended, and freed the lock if it held it.'),
}
