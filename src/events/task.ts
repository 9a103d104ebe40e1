import * as z from 'zod'
import { verbatim } from './verbatim.js'

export const laneSchema = z.enum(['any', 'local-dev', 'ral', 'gpu', 'wsl-data'])
export type Lane = z.infer<typeof laneSchema>

export const tierSchema = z.enum(['notify', 'glance', 'judge'])
export type Tier = z.infer<typeof tierSchema>

const keyword = z.string().nullable().describe('In lower case')

export const taskSchema = verbatim(
  z.object({
    id: z.string(),
    /** From the Mind's root. */
    path: z.string(),
    title: z.string(),
    type: keyword,
    target: z.string().nullable(),
    /** Null when the task names none; empty for `Repos: none`. */
    repos: z.array(z.string()).nullable(),
    themes: z.array(z.string()),
    epic: z.string().nullable(),
    phase: z.number().nullable(),
    priority: z.enum(['high', 'normal', 'low']),
    status: keyword,
    autonomy: keyword,
    unattended: keyword,
    /** Task ids, and references such as `Repo#123`. */
    blockedBy: z.array(z.string()),
    /** The `Consequence`, or `judge` when that or the witness is missing. */
    tier: tierSchema,
    witness: z.string().nullable(),
    reviewMinutes: z.number().nonnegative().nullable(),
    /** In lower case. A lane that does not exist is kept, so that the plan can name it. */
    lane: z.string(),
    /** The address of the issue that it was imported from. Its tier is then `judge`. */
    importedFrom: z.string().optional(),
    /** The agent that is to work on it, if not the shift's worker. */
    agent: z.string().optional(),
    /** The whole file. */
    text: z.string(),
  }),
)
export type Task = z.infer<typeof taskSchema>

/** Where a new task's prompt is yet to be written. */
export const promptPlaceholder =
  '<!-- This is the prompt. Say what is wrong or wanted, where to look, and what done looks like. -->'

/** An issue's address as an import writes it: one word, with nothing that Markdown or a list would read. */
export function isIssueAddress(text: string): boolean {
  return /^https?:\/\/[\w.:/~%-]+\/(?:issues\/|issue\/\w+-)\d+$/.test(text)
}

/** The id in a task's path, as a brief or a `Blocked-by` writes it. */
export function taskIdOf(pathOrId: string): string {
  return pathOrId.slice(pathOrId.lastIndexOf('/') + 1).replace(/\.md$/i, '')
}

/** The shell command of a witness that is wholly one backticked command. Any other witness needs an agent. */
export function witnessCommandOf(task: Pick<Task, 'witness'>): string | undefined {
  return task.witness?.match(/^`([^`]+)`$/)?.[1]
}
