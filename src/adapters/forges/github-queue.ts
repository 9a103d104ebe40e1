import * as z from 'zod'
import type { ChangeStatus } from '../../events/merge.js'
import { Failure } from '../../failure.js'
import { limits } from '../../limits.js'
import type { Withdraw } from '../ports/repos.js'
import { checkSchema, judgeChecks } from './checks.js'
import { ghFailure, graphql, nodesOf, parseIssueUrl, queryRepo, type Target, tryGh } from './gh.js'
import { signed } from './pull-threads.js'

const query = `query Queue($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      id state headRefOid isInMergeQueue autoMergeRequest { enabledAt }
      timelineItems(last: 50, itemTypes: [
        PULL_REQUEST_COMMIT, HEAD_REF_FORCE_PUSHED_EVENT, ISSUE_COMMENT,
        ADDED_TO_MERGE_QUEUE_EVENT, REMOVED_FROM_MERGE_QUEUE_EVENT
      ]) {
        nodes {
          type: __typename
          ... on IssueComment { body viewerDidAuthor }
          ... on RemovedFromMergeQueueEvent {
            reason
            beforeCommit { statusCheckRollup { contexts(first: 100) { nodes {
              ... on CheckRun { name conclusion detailsUrl }
              ... on StatusContext { context state targetUrl }
            } } } }
          }
        }
      }
    }
  }
}`

const eventSchema = z.object({
  type: z.string(),
  body: z.string().optional(),
  viewerDidAuthor: z.boolean().optional(),
  reason: z.string().nullish(),
  beforeCommit: z.object({ statusCheckRollup: z.object({ contexts: nodesOf(checkSchema) }).nullable() }).nullish(),
})
const queueSchema = z.object({
  id: z.string(),
  state: z.string(),
  headRefOid: z.string(),
  isInMergeQueue: z.boolean(),
  autoMergeRequest: z.object({}).nullable(),
  timelineItems: nodesOf(eventSchema),
})
type Queue = z.infer<typeof queueSchema>

/** We act as the person's own account, so only this comment tells our withdrawal from theirs. */
const withdrawalNote = 'shiftledger took this out of the merge queue: its shift stopped or closed, or the branch moved.'

export async function viewQueue(target: Target, number: number): Promise<Queue> {
  return (await queryRepo(target, query, { number }, z.object({ pullRequest: queueSchema }))).pullRequest
}

/** The removal that ended the head's last stay in the queue, unless it was our own. */
function removalOf({ timelineItems }: Queue): z.infer<typeof eventSchema> | undefined {
  const start = timelineItems.findLastIndex(({ type }) => !/^(IssueComment|RemovedFromMergeQueueEvent)$/.test(type))
  const since = timelineItems.slice(start + 1)
  if (since.some(({ body, viewerDidAuthor }) => viewerDidAuthor && body?.startsWith(withdrawalNote))) return undefined
  return since.findLast(({ type }) => type === 'RemovedFromMergeQueueEvent')
}

export function queueStatus(queue: Queue, head: string): Partial<ChangeStatus> {
  // One that was merged a moment ago is left in the queue, for the next look to find on the base.
  if (queue.isInMergeQueue || queue.autoMergeRequest || queue.state === 'MERGED') return { queued: true }
  const removal = queue.headRefOid === head ? removalOf(queue) : undefined
  if (!removal) return {}
  const reason = (removal.reason ?? 'no reason given').toLowerCase().replaceAll('_', ' ')
  if (reason === 'merged') return { queued: true }
  // Git sees the conflict too, once what was ahead in the queue has landed.
  if (reason.includes('conflict')) return {}
  if (!/fail|time/.test(reason)) return { needsPerson: `it was taken out of the merge queue (${reason})` }
  const { detail } = judgeChecks(removal.beforeCommit?.statusCheckRollup?.contexts ?? [])
  return { checks: 'red', detail: `the merge queue ejected it (${reason})${detail && `: ${detail}`}` }
}

/** One request, so that no crash comes between the removal and its note. */
const dequeue = `mutation Dequeue($id: ID!, $body: String!) {
  dequeuePullRequest(input: { id: $id }) { clientMutationId }
  addComment(input: { subjectId: $id, body: $body }) { clientMutationId }
}`

const mayMerge = (queue: Queue): boolean =>
  queue.state === 'OPEN' && (queue.isInMergeQueue || queue.autoMergeRequest !== null)

/**
 * gh disarms nothing that is in the queue, and what is armed may enter it at any moment, so each step is read back.
 * The state has the last word, since `stop` and the watcher may both be at it.
 */
export const withdrawPull: Withdraw = async ({ url, number }) => {
  // Gitea, whose addresses these are, has no queue.
  if (/\/pulls\/\d+$/.test(url)) return 'withdrawn'
  const { target } = parseIssueUrl(url)
  let queue = await viewQueue(target, number)
  for (let step = 0; mayMerge(queue); step++) {
    if (step === limits.gitAttempts) throw new Failure('gh', `${target.slug}#${number} is still set to merge.`)
    const request = JSON.stringify({ query: dequeue, variables: { id: queue.id, body: signed(withdrawalNote) } })
    const args = queue.isInMergeQueue ? graphql : ['pr', 'merge', String(number), '--disable-auto']
    const ran = await tryGh(target, args, request)
    queue = await viewQueue(target, number)
    if (ran.error !== undefined && mayMerge(queue)) throw ghFailure(args, ran)
  }
  return queue.state === 'MERGED' ? 'merged' : 'withdrawn'
}
