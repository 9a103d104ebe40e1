import * as z from 'zod'
import { countSchema } from './values.js'

const text = z.string().min(1)
const optional = z.string().optional()

export const pushClassSchema = z.enum(['data-loss', 'runaway', 'blocked', 'security'])
export type PushClass = z.infer<typeof pushClassSchema>

export const proofLineSchema = z.object({
  kind: z.literal('proof'),
  claim: optional,
  before: optional,
  after: optional,
  figure: optional,
  witness: optional,
  output: optional,
  notChecked: optional,
})

/** A line as the ledger stores it. The first release must be able to read each, so no kind may be added. */
export const workerLineSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('note'), text }),
  z.object({ kind: z.literal('decision'), text }),
  z.object({ kind: z.literal('question'), text }),
  z.object({ kind: z.literal('idea'), text }),
  z.object({ kind: z.literal('usage'), tokens: countSchema }),
  proofLineSchema,
  z.object({
    kind: z.literal('draft'),
    title: text,
    text: optional,
    witness: optional,
    consequence: optional,
    lane: optional,
    repos: optional,
  }),
  z.object({ kind: z.literal('push'), text, class: pushClassSchema }),
  z.object({
    kind: z.literal('packet'),
    script: text,
    partition: optional,
    cpuHours: z.number().positive(),
    passRule: optional,
  }),
  z.object({ kind: z.literal('witness'), passed: z.boolean(), output: optional }),
  z.object({ kind: z.literal('done'), text: optional }),
])
export type WorkerLine = z.infer<typeof workerLineSchema>
export type LineOf<Kind extends WorkerLine['kind']> = Extract<WorkerLine, { kind: Kind }>

/** What a session may say in its outbox, one JSON object a line. */
export const sentLineSchema = z.discriminatedUnion('kind', [
  ...workerLineSchema.options,
  z.object({ kind: z.literal('finding'), text, path: optional, line: countSchema.optional() }),
  z.object({ kind: z.literal('reply'), text, to: text }),
])
export type SentLine = z.infer<typeof sentLineSchema>

/** A requirement that was left out may have no place. */
export const findingPlaceSchema = z.object({ path: z.string().nullable(), line: countSchema.nullable() })
export type ReviewFinding = z.infer<typeof findingPlaceSchema> & { text: string }

const anyAgent = ['note', 'idea', 'usage', 'push', 'draft', 'done']
const kindsByRole = new Map([
  // safeguard: merge: a worker is not its own witness
  ['work', [...anyAgent, 'decision', 'question', 'proof', 'packet', 'reply']],
  ['witness', [...anyAgent, 'witness']],
  ['review', [...anyAgent, 'finding', 'witness']],
  ['decompose', anyAgent],
])

/** What a line may say depends on its lease's role, so that a worker cannot witness its own work. */
export function refuseKind(role: string, kind: SentLine['kind']): string | undefined {
  return (kindsByRole.get(role) ?? ['note']).includes(kind) ? undefined : `a ${role} lease may not send a ${kind} line`
}
