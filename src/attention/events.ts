import * as z from 'zod'
import { processSchema } from '../events/values.js'
import { identifier } from '../events/verbatim.js'

const mind = identifier
/** A number, counted through the whole home. */
const item = z.int().positive()

const privateOutputSchema = z.object({ automation: identifier, file: identifier })
export type PrivateOutput = z.infer<typeof privateOutputSchema>

const evidenceSchema = z.object({
  kind: z.enum(['idea', 'unchecked', 'failure', 'skill', 'suggestion']),
  text: z.string(),
  /** In words: a task and its slot, an automation's run, a file and its commit, or the person. */
  origin: identifier,
  /** Evidence with one `voice` counts once, however often it is repeated. */
  voice: identifier,
  repos: z.array(identifier),
  /** The outputs that it was derived from, which may be private. */
  outputs: z.array(privateOutputSchema.extend({ private: z.boolean() })),
})
export type Evidence = z.infer<typeof evidenceSchema>

const chainSchema = z.enum(['idle', 'post-work', 'post-release'])
export type Chain = z.infer<typeof chainSchema>

const stepReportSchema = z.object({
  step: z.enum(['reflect', 'discover', 'adapt', 'index']),
  outcome: z.enum(['ran', 'empty', 'off', 'failed']),
  detail: z.string(),
})
export type StepReport = z.infer<typeof stepReportSchema>

export const attentionEvents = {
  'item.added': z
    .object({ mind, item, topic: item, evidence: evidenceSchema })
    .describe('Something entered the inbox. `topic` is shared by items that are alike, and is the first one’s number.'),
  'item.watched': z
    .object({ mind, item, topic: item, text: z.string(), members: z.array(item), evidence: z.array(evidenceSchema) })
    .describe('An entry joined the watchlist, taking in these `members` of the inbox and any further `evidence`.'),
  'item.joined': z
    .object({ mind, item, members: z.array(item) })
    .describe('Items of the inbox were added to the evidence of an entry on their topic.'),
  'item.staged': z
    .object({ mind, item, draft: z.object({ title: z.string(), text: z.string() }) })
    .describe('A complete task draft waits in the home for the person’s judgement.'),
  'item.incubated': z.object({ mind, item }).describe('The person set an item aside for research.'),
  'item.dismissed': z.object({ mind, item }).describe('The person wants no more of this item, or of its like.'),
  'item.pruned': z.object({ mind, item }).describe('The person cleared a stale item away. Its like may return.'),
  'item.accepted': z
    .object({ mind, item, acknowledged: z.array(privateOutputSchema) })
    .describe('The person accepted a candidate, knowing of these private outputs behind it. `item.filed` follows.'),
  'item.filed': z.object({ mind, item, path: identifier }).describe('The Mind has the candidate as a proposed draft.'),
  'proposal.decided': z
    .object({ mind, draft: identifier, approved: z.boolean() })
    .describe('The person’s verdict on a proposed draft that no shift of this home filed.'),
  'session.reflected': z
    .object({ mind, session: identifier })
    .describe('What this lease or run had for the inbox is in it.'),
  'chain.started': z
    .object({ mind, chain: chainSchema, holder: processSchema })
    .describe('The idle chain or a phase was claimed, which starts its cooldown. A Mind has one at a time.'),
  'chain.ended': z
    .object({ mind, chain: chainSchema, steps: z.array(stepReportSchema) })
    .describe('What each of its steps did.'),
  'briefing.shown': z
    .object({ mind, signals: z.array(z.object({ name: identifier, mark: identifier })) })
    .describe('A briefing was claimed. A signal’s `mark` changes with what is behind it.'),
  'briefing.cleared': z
    .object({ mind, signals: z.array(identifier) })
    .describe('Signals of the last briefing have gone, so their return is news.'),
}
