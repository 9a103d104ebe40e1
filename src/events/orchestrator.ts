import * as z from 'zod'
import { refusalSchema } from './refusals.js'
import { failureSchema, headSchema, processSchema } from './values.js'
import { identifier } from './verbatim.js'
import { pushClassSchema } from './worker-line.js'

/** `cause` is shared by the repeats of one alert. */
const alertSchema = z.object({
  cause: identifier,
  class: pushClassSchema,
  text: z.string(),
  task: identifier.nullable(),
})
export type Alert = z.infer<typeof alertSchema>

export const deliverySchema = z.object({ channel: identifier, error: z.string().nullable() })
export type Delivery = z.infer<typeof deliverySchema>

/** A packet is named by the lease that asked for it. */
const onPacket = { task: identifier, packet: identifier }

export const orchestratorEvents = {
  'push.reserved': z.object({ ...alertSchema.shape, holder: processSchema }).describe('The intent to wake a person.'),
  'push.sent': z
    .object({ cause: identifier, deliveries: z.array(deliverySchema) })
    .describe('At least one channel took the alert.'),
  'push.failed': z
    .object({ cause: identifier, reason: z.string() })
    .describe('No channel took it, or nobody knows. It is not repeated.'),
  'push.withheld': z
    .object({ ...alertSchema.shape, ...refusalSchema.shape })
    .describe('An alert that waits for the digest.'),

  'packet.reserved': z
    .object({ ...onPacket, partition: identifier, cpuHours: z.number(), holder: processSchema })
    .describe('The intent to submit a cluster job. It takes its place in the `ral-allowance`.'),
  'packet.refused': z.object({ ...onPacket, ...refusalSchema.shape }).describe('The allowance does not cover it.'),
  'packet.submitted': z.object({ ...onPacket, job: identifier }).describe('Slurm took the job.'),
  'packet.failed': z.object({ ...onPacket, reason: z.string() }).describe('The job was not submitted.'),
  'packet.polled': z.object({ ...onPacket, state: z.string() }).describe('The job has not ended.'),
  'packet.ended': z
    .object({ ...onPacket, state: z.string(), exitCode: z.string(), cpuHours: z.number() })
    .describe('The job ended, and its task may go on.'),

  'mind.committed': z
    .object({
      commit: identifier,
      branch: identifier,
      head: headSchema,
      /** Where the digest is, from the Mind's root. */
      digest: identifier,
      /** Where each task's file now is. */
      tasks: z.array(z.object({ task: identifier, path: identifier })),
      drafts: z.array(z.object({ draft: identifier, path: identifier })),
      /** Tasks whose edits could not apply. `shadowRow` marks the edit that logs an unattended merge. */
      problems: z.array(z.object({ task: identifier, reason: z.string(), shadowRow: z.boolean().optional() })),
      /** What the person must do to see the commit in their checkout, if anything. */
      advice: z.string().nullable(),
    })
    .describe('The Mind holds this ledger up to `head`.'),
  'mind.failed': z
    .object({ ...failureSchema.shape, commit: identifier.nullable() })
    .describe('The Mind could not be written. A commit that was made is kept.'),
  'mind.overwritten': z
    .object({ commit: identifier, lease: identifier, files: z.array(identifier) })
    .describe('A worker’s commit changed the Mind’s files on the Mind’s branch.'),

  'digest.reserved': z
    .object({ issue: identifier, holder: processSchema })
    .describe('The intent to post the digest on the brief’s issue.'),
  'digest.posted': z.object({ url: z.string() }).describe('The comment exists.'),
  'digest.failed': failureSchema.describe('The comment does not exist.'),
}
