import * as z from 'zod'
import { countSchema } from './values.js'
import { identifier } from './verbatim.js'

const controlKindSchema = z.enum(['old-tests', 'old-code'])
export type ControlKind = z.infer<typeof controlKindSchema>

/** What a lease in the role `check` gathers, if not the repo's check. A stored enum cannot grow, so this is text. */
export const gathersSchema = identifier as z.ZodType<'controls' | 'hunks' | 'review' | 'base'>
export type Gathers = z.infer<typeof gathersSchema>

/** What stands for the task in the lease of a base's check, which belongs to none. */
export const baseTask = '(base)'
/** What stands for the commit in such a lease, when it is whichever the base is at. */
export const baseTip = '(tip)'

/** From a test runner's own summary. */
export const testCountsSchema = z.object({ passed: countSchema, failed: countSchema, skipped: countSchema })
export type TestCounts = z.infer<typeof testCountsSchema>

const inspectionSchema = z.object({
  head: identifier,
  /** The commit of the base that the head is compared with. */
  from: identifier,
  /** Git's name for the head's files, which an empty commit leaves as it was. */
  tree: identifier.optional(),
  guarded: z.array(z.object({ path: z.string(), why: z.string() })),
  /** The tests of the base that it changes, renames or deletes. */
  oldTests: z.array(z.string()),
  /** Those of them that lose or change a line, or gain a way to be skipped. */
  weakened: z.array(z.string()),
  newTests: countSchema,
  /** Those of them that a runner loads unasked, such as a conftest.py or a mock. */
  newSetup: z.array(z.string()).optional(),
  /** What a witness that is a command runs. One that needs the new tests is left out of the old-tests control. */
  witnessScope: z.enum(['suite', 'part', 'new-tests']).optional(),
  /** The other files, less those that no test could notice, such as docs. */
  codeFiles: countSchema,
  /** The controls that could tell something. */
  controls: z.array(controlKindSchema),
  /** The repo has a `check`, so a command runs the whole of the old tests. */
  hasCheck: z.boolean(),
  /** The witness is that very command. */
  witnessIsCheck: z.boolean().optional(),
})
export type Inspection = z.infer<typeof inspectionSchema>

const placeSchema = z.object({ path: z.string(), line: countSchema })

const hunksSchema = z.object({
  total: countSchema,
  /** `line` is the first changed line in the head, and `lines` counts those that it adds or, if none, removes. */
  unvouched: z.array(z.object({ ...placeSchema.shape, lines: countSchema })),
  unreached: z.array(placeSchema),
  /** How many of each there are. The lists may be cut short. */
  counts: z.object({ unvouched: countSchema, unreached: countSchema }),
})
export type Hunks = z.infer<typeof hunksSchema>

/** What a control, or the undoing of each hunk, found. */
export const resultSchema = z.object({
  kind: z.enum([...controlKindSchema.options, 'hunks']),
  /** Whether the commands passed on that variant of the change. Null when nobody knows, and for hunks. */
  passed: z.boolean().nullable(),
  output: z.string(),
  tests: testCountsSchema.optional(),
  hunks: hunksSchema.optional(),
})
export type ControlResult = z.infer<typeof resultSchema>

export const evidenceEvents = {
  'change.inspected': z
    .object({ task: identifier, repo: identifier, ...inspectionSchema.shape })
    .describe('A head’s files, sorted into guarded ones, tests and code. Long lists are cut short.'),
  'pull.described': z
    .object({ task: identifier, repo: identifier, asOf: countSchema, failure: z.string().nullable() })
    .describe('The pull request’s body was given the evidence up to the event `asOf`. A failure is not tried again.'),
  'evidence.found': z
    .object({ task: identifier, lease: identifier, ...resultSchema.shape })
    .describe('A control’s result, or the hunks that no test vouches for, on the heads of its lease.'),
}
