import * as z from 'zod'
import { briefSchema } from './brief.js'
import { headsSchema } from './lease.js'
import { standingRefusalSchema } from './refusals.js'
import { parentSchema, stackStatusSchema } from './stack.js'
import { taskSchema } from './task.js'
import { countSchema, failureSchema, processSchema, timeSchema } from './values.js'
import { identifier } from './verbatim.js'

const onChange = { task: identifier, repo: identifier }

const debrisSchema = z.object({ path: z.string(), why: z.string() })
export type Debris = z.infer<typeof debrisSchema>

/** What a worker wrote in one repo that is not on its branch. It stays in `folder`. `files` are the first of `count`. */
const leftOutSchema = z.object({
  repo: identifier,
  folder: identifier,
  count: countSchema,
  files: z.array(debrisSchema),
})
export type LeftOut = z.infer<typeof leftOutSchema>

/** What a finished task did to one repo. */
const sealedChangeSchema = z.object({
  repo: identifier,
  branch: identifier,
  /** The branch that it is to be merged into. */
  base: identifier,
  /** The commit that its diff starts from. */
  from: identifier,
  head: identifier,
  files: countSchema,
  insertions: countSchema,
  deletions: countSchema,
  /** Who runs its checks: the repo's `check` command, the forge, or nobody. */
  checkedBy: z.enum(['command', 'forge', 'nobody']),
  /** Whether the base held it already. If not, whoever merges it is not its worker. */
  landed: z.boolean().optional(),
  /** What the worker committed that is seldom work, or left out that may be. */
  debris: z.array(debrisSchema).optional(),
})
export type SealedChange = z.infer<typeof sealedChangeSchema>

const pullRequestSchema = z.object({ number: z.int(), url: identifier })
export type PullRequest = z.infer<typeof pullRequestSchema>

const changeStatusSchema = z.object({
  state: z.enum(['open', 'closed', 'merged']),
  head: identifier,
  /** The base has commits, other than to the Mind's files, that the head lacks. */
  behind: z.boolean(),
  /** The base's own commits that make it so: the newest few, newest first. */
  behindBy: z.array(identifier).optional(),
  /** Its candidate, if a merge now would give the base just that commit's files. */
  landsAs: identifier.optional(),
  /** The tip of the local branch, which has commits that were never published. */
  unpushed: identifier.optional(),
  /** A commit by which a person took some of its files into the base, and left the others out. */
  partlyLanded: identifier.optional(),
  /** It was merged, and the base has since been rewritten without it. */
  mergeDropped: z.boolean().optional(),
  conflicts: z.array(identifier),
  checks: z.enum(['none', 'pending', 'green', 'red']),
  /** Which checks are not green. */
  detail: z.string(),
  /** Its failing checks all fail on the base's tip too, or some have yet to finish there. */
  onBase: z.enum(['red', 'pending']).optional(),
  /** It is in the forge's merge queue, or set to merge by itself. */
  queued: z.boolean().optional(),
  /** What the forge's own rules still want before it would merge, such as a required review. */
  awaits: z.string().optional(),
  /** What neither waiting nor a worker can mend, such as a workflow that needs approval. */
  needsPerson: z.string().optional(),
  /** The trusted reviewers whose requests for changes stand. */
  changesRequestedBy: z.array(z.string()).optional(),
  /** When its open pull request was last updated, in the forge's own words. */
  updatedAt: identifier.optional(),
  /** Its pull request was closed without a merge. */
  pullClosed: z.boolean().optional(),
  /** The branch has commits that the base has dropped, with their changes still in its files or taken out. */
  droppedHistory: z.enum(['present', 'undone']).optional(),
  /** Why the task's own work cannot be parted from those, with the mend. */
  obstacle: z.string().optional(),
  stack: stackStatusSchema.optional(),
  /** The head, or the landing, that each of its parents was taken to have. */
  askedOn: z.array(identifier).optional(),
  labels: z.array(identifier),
  /** Files of the Mind that the change edits. */
  mindFiles: z.array(identifier),
  merge: z.object({ commit: identifier, at: timeSchema, revertedBy: identifier.nullable() }).nullable(),
})
export type ChangeStatus = z.infer<typeof changeStatusSchema>

const heartSchema = z.object({
  verdict: z.enum(['GREEN', 'YELLOW', 'RED', 'STALE', 'UNREADABLE']),
  reasons: z.array(z.string()),
  /** Why it is unreadable, where that is known. */
  code: identifier.optional(),
})
export type HeartReading = z.infer<typeof heartSchema>

const readingSchema = z.object({
  /** Each copy of the task's file that differs from the one that was leased. */
  edits: z.array(z.object({ where: identifier, task: taskSchema })),
  /** Each copy of the brief with a person's commit that the checkout lacks. */
  briefs: z.array(z.object({ where: identifier, brief: briefSchema })),
  /** The files that are gone, or no longer read. */
  problems: z.array(z.string()),
})
export type Reading = z.infer<typeof readingSchema>

const issueOutcomeSchema = z.object({ task: identifier, issue: identifier, failure: z.string().nullable() })

const stepSchema = z.enum(['seal', 'publish', 'look', 'update'])
export type CloseOutStep = z.infer<typeof stepSchema>

export const changeEvents = {
  'work.sealed': z
    .object({
      task: identifier,
      heads: headsSchema,
      changes: z.array(sealedChangeSchema),
      leftOut: z.array(leftOutSchema).optional(),
    })
    .describe(
      'What a finished worker left is committed. `heads` has every repo; `changes` those that differ; `leftOut` what was kept out of them.',
    ),
  'worktree.removed': z
    .object({ ...onChange, path: identifier })
    .describe('A clean worktree went, since its branch holds all its work.'),
  'branch.pushed': z
    .object({ ...onChange, head: identifier, remote: identifier.nullable(), pullRequest: pullRequestSchema.nullable() })
    .describe('The branch is published. In a repo with no remote it stays a local branch.'),
  'branch.updated': z
    .object({ ...onChange, head: identifier, parents: z.array(parentSchema).optional() })
    .describe('The base, or its `parents`, were merged into the branch, whose new head needs its own witness.'),
  'candidate.built': z
    .object({
      ...onChange,
      head: identifier,
      commit: identifier,
      onto: identifier,
      after: identifier.nullable(),
      conflicts: z.array(identifier),
    })
    .describe(
      'The head was merged onto the base, or onto the change of the task `after`. Evidence is now gathered on `commit`, which with `conflicts` is the head.',
    ),
  'candidate.discarded': z
    .object({ ...onChange, reason: z.string() })
    .describe('The trial merge will not land, so its evidence no longer counts.'),
  'change.seen': z.object({ ...onChange, ...changeStatusSchema.shape }).describe('What the forge said of a change.'),
  'repo.surveyed': z
    .object({ repo: identifier, host: identifier, changed: z.array(identifier) })
    .describe(
      'The forge was asked at once about all of a host’s waiting changes. Only the tasks in `changed` are then polled.',
    ),
  'closeout.failed': z
    .object({ task: identifier, step: stepSchema, ...failureSchema.shape })
    .describe('A step towards the merge failed, and is tried again later.'),
  'heart.read': heartSchema.describe('The health check’s verdict, read just before a merge.'),
  'task.reread': z
    .object({ task: identifier, ...readingSchema.shape })
    .describe('How a task and its brief stood in the Mind just before an unattended merge. Anything stricter applies.'),
  'reread.failed': z
    .object({ task: identifier, ...failureSchema.shape })
    .describe('The Mind could not be read for a merge, which waits.'),
  'merge.refused': z
    .object({ task: identifier, ...standingRefusalSchema.shape, waiting: z.boolean() })
    .describe('Why finished work has not merged. Unless it is `waiting`, it needs a person.'),
  'merge.reserved': z
    .object({
      ...onChange,
      head: identifier,
      candidate: identifier.optional(),
      tick: identifier,
      holder: processSchema,
      witness: identifier,
      heart: z
        .object({ verdict: identifier, covered: z.array(z.object({ reason: z.string(), entry: identifier })) })
        .nullable(),
    })
    .describe(
      'The intent to merge unattended. It takes its place under `merge-cap`; `witness` is the lease that passed, on the trial merge `candidate` if there is one.',
    ),
  'merge.requested': z
    .object({ ...onChange, head: identifier, holder: processSchema })
    .describe('A person’s intent to merge, which no cap counts.'),
  'merge.queued': z
    .object(onChange)
    .describe('The forge took the merge into its queue, so the intent keeps its place.'),
  'merge.withdrawn': z
    .object({ ...onChange, reason: z.string() })
    .describe('The merge was taken back from the forge, which will not make it. Its place is free.'),
  'withdrawal.failed': z
    .object({ ...onChange, ...failureSchema.shape })
    .describe('The merge could not be taken back, so it may still land. That is tried again.'),
  'merge.landed': z
    .object({ ...onChange, head: identifier, commit: identifier, by: z.enum(['watcher', 'person', 'worker']) })
    .describe('The change is in its base.'),
  'issue.closed': issueOutcomeSchema.describe(
    'The issue that a merged task was imported from is closed or, with `failure`, could not be.',
  ),
  'issue.reopened': issueOutcomeSchema.describe(
    'The issue of a reverted task was reopened, unless it was closed as not planned or there is a `failure`.',
  ),
  'merge.failed': z
    .object({ ...onChange, ...failureSchema.shape, assumed: z.boolean().optional() })
    .describe(
      'The merge was not made, and its place is free. It is `assumed` when the forge never answered, and then keeps its place if it may yet land.',
    ),
  'merge.reverted': z
    .object({ ...onChange, commit: identifier.nullable(), pullRequest: pullRequestSchema.nullable() })
    .describe(
      'A merge was undone by `commit` or, on a protected base, a pull request was opened to undo it. With neither, a person dropped it from the base.',
    ),
}
