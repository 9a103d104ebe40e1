import * as z from 'zod'
import { countSchema } from './values.js'

const text = z.string().min(1)
const optional = z.string().optional()

export const pushClassSchema = z.enum(['data-loss', 'runaway', 'blocked', 'security'])
export type PushClass = z.infer<typeof pushClassSchema>

/** What a worker may say in its outbox, one JSON object a line. */
export const workerLineSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('note'), text }),
  z.object({ kind: z.literal('decision'), text }),
  z.object({ kind: z.literal('question'), text }),
  z.object({ kind: z.literal('idea'), text }),
  z.object({ kind: z.literal('usage'), tokens: countSchema }),
  z.object({
    kind: z.literal('proof'),
    claim: optional,
    before: optional,
    after: optional,
    figure: optional,
    witness: optional,
    output: optional,
    notChecked: optional,
  }),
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

const anyAgent = ['note', 'idea', 'usage', 'push', 'draft', 'done']
const kindsByRole = new Map([
  // safeguard: merge: a worker is not its own witness
  ['work', [...anyAgent, 'decision', 'question', 'proof', 'packet']],
  ['witness', [...anyAgent, 'witness']],
  ['decompose', anyAgent],
])

/** What a line may say depends on its lease's role, so that a worker cannot witness its own work. */
export function refuseKind(role: string, kind: WorkerLine['kind']): string | undefined {
  return (kindsByRole.get(role) ?? ['note']).includes(kind) ? undefined : `a ${role} lease may not send a ${kind} line`
}
