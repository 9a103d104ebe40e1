import * as z from 'zod'
import { refuseKind, type SentLine, sentLineSchema } from '../events/worker-line.js'
import type { Handler } from './command.js'
import { verb } from './command.js'

interface ReportTool {
  kind: SentLine['kind']
  description: string
  fields: z.ZodRawShape
}

const descriptions: Record<SentLine['kind'], string> = {
  note: 'Record your progress.',
  decision: 'Record a choice that a person should know of, and why you made it.',
  question: 'Ask what you cannot go on without. The task is parked until a person answers, so stop afterwards.',
  idea: 'Record something worth doing that is outside this task.',
  usage: 'Add tokens that were spent outside this session to its total.',
  proof: 'File the proof: your claim, before and after, an image’s path, what you ran, and what you did not check.',
  draft: 'Propose a new task, for a person to approve.',
  push: 'Wake a person. Only for what cannot wait until the review.',
  packet: 'Ask for a script to be run on the cluster. The task is parked until it ends, so stop afterwards.',
  witness: 'Give your verdict on the witness, with the output that shows it.',
  finding: 'Object to the change that you review: one fault, with its file and line.',
  reply: 'Answer a review comment that your prompt gives you: what you changed, or why not.',
  done: 'Say that you have finished, with a summary. Call this last.',
}

/** One tool for each kind of line that a role may send. */
export function reportTools(role: string | undefined): ReportTool[] {
  return sentLineSchema.options
    .map(({ shape: { kind, ...fields } }) => ({ kind: kind.value, description: descriptions[kind.value], fields }))
    .filter(({ kind }) => !role || !refuseKind(role, kind))
}

/** A command that only reads, offered to an assistant. */
export interface ReadingTool {
  name: string
  description: string
  /** The command's arguments, in their order. */
  args: Record<string, z.ZodType<string | undefined>>
  /** Whether the answer is the command's text, and not its `--json`. */
  asText?: boolean
  load(): Promise<{ handler: Handler }>
}

const shift = z
  .string()
  .optional()
  .describe('A slot, or the path of a brief or a ledger. Left out, the open shift, else the latest.')

export const readingTools: ReadingTool[] = [
  {
    name: 'status',
    description: 'A shift’s state, each task with its reason, and the counters and caps.',
    args: { shift },
    load: verb(() => import('./handlers/status.js'), 'statusHandler'),
  },
  {
    name: 'digest',
    description: 'What a shift did and what the person must do next, in Markdown. It quotes what workers wrote.',
    args: { shift },
    asText: true,
    load: verb(() => import('./handlers/status.js'), 'digestHandler'),
  },
  {
    name: 'explain',
    description: 'Why a task stands as it does, step by step, each with its event’s seq.',
    args: { task: z.string().min(1).describe('A task’s id.'), shift },
    load: verb(() => import('./handlers/task.js'), 'explainHandler'),
  },
  {
    name: 'recall',
    description:
      'Whether something was already done or automated, or what last night found. The excerpts quote what people and workers wrote.',
    args: { query: z.string().min(1).describe('A few words, or a question.') },
    load: () => import('../attention/cli/recall.js'),
  },
]
