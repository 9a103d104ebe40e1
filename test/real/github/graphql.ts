// GitHub's own schema runs each query, so a field or a value that GitHub lacks is an error here too.

import { schema as published } from '@octokit/graphql-schema'
import { buildClientSchema, graphql } from 'graphql'
import { fail, passing } from './hosted-repo.js'
import { replyIn, viewerLogin } from './reviews.js'

const schema = buildClientSchema(published.json.data ?? published.json, { assumeValid: true })
const viewer = { __typename: 'User', id: 'viewer', login: viewerLogin }

const connection =
  (all) =>
  ({ first, last, after = 0 }) => {
    const start = last ? Math.max(all.length - last, 0) : Number(after)
    const end = start + (first ?? last ?? all.length)
    const pageInfo = { hasNextPage: end < all.length, endCursor: String(end) }
    return { nodes: all.slice(start, end), totalCount: all.length, pageInfo }
  }

export function fitted(text, chars = 65_536) {
  return [...text].length > chars ? fail(`It is too long (maximum is ${chars} characters)`) : text
}

/** A check named `after-…` is one that the merge set off. */
function rollupNode(repo, checks) {
  if (!repo.tokenReadsChecks) fail('Resource not accessible by personal access token')
  const runs = Object.entries(checks).map(([name, conclusion]) => ({
    __typename: 'CheckRun',
    name,
    conclusion,
    status: conclusion ? 'COMPLETED' : 'IN_PROGRESS',
    startedAt: name.startsWith('after-') ? '2999-01-01T00:00:00Z' : '2020-01-01T00:00:00Z',
    checkSuite: { workflowRun: { event: 'pull_request', workflow: { name: 'CI' } } },
  }))
  const results = Object.values(checks)
  const hasFailed = results.some((result) => result && !passing.includes(result))
  const state = hasFailed ? 'FAILURE' : results.every(Boolean) ? 'SUCCESS' : 'PENDING'
  return runs.length === 0 ? null : { state, contexts: connection(runs) }
}

const threadNode = (thread) => ({
  ...thread,
  __typename: 'PullRequestReviewThread',
  comments: connection(thread.comments),
})

function pullNode(repo, pull) {
  const statusCheckRollup = () => rollupNode(repo, repo.checksOf(pull))
  const timeline = pull.timeline.map((event) => ({
    ...event,
    beforeCommit: { statusCheckRollup: () => rollupNode(repo, event.checks) },
  }))
  let known = ''
  const mergeStateStatus = () => (known ||= repo.mergeStateOf(pull))
  return {
    ...pull,
    __typename: 'PullRequest',
    labels: connection(pull.labels.map((name) => ({ id: name, name, color: 'ffffff' }))),
    headRepositoryOwner: { ...viewer, login: pull.isCrossRepository ? 'stranger' : repo.slug.split('/')[0] },
    updatedAt: repo.updatedAtOf(pull),
    isMergeQueueEnabled: repo.hasQueue,
    reviewDecision: repo.reviewOf(pull),
    mergeStateStatus,
    mergeable: () => ({ UNKNOWN: 'UNKNOWN', DIRTY: 'CONFLICTING' })[mergeStateStatus()] ?? 'MERGEABLE',
    statusCheckRollup,
    commits: connection([{ commit: { oid: pull.headRefOid, statusCheckRollup } }]),
    timelineItems: connection(timeline),
    reviewThreads: connection(pull.threads.map(threadNode)),
    reviews: connection(pull.reviews),
    comments: connection(repo.commentsOn(pull.number)),
  }
}

function repositoryNode(repo) {
  const [login, name] = repo.slug.split('/')
  const absent = (number) => fail(`Could not resolve to an issue or pull request with the number of ${number}.`)
  const requiredStatusChecks = repo.rulesetChecks.map((context) => ({ context }))
  return {
    ...repo.settings,
    id: repo.slug,
    name,
    owner: { ...viewer, login },
    sshUrl: `git@github.com:${repo.slug}.git`,
    hasIssuesEnabled: true,
    hasWikiEnabled: false,
    rebaseMergeAllowed: true,
    defaultBranchRef: { name: 'main' },
    mergeQueue: repo.hasQueue ? { id: 'queue' } : null,
    ref: {
      target: { __typename: 'Commit', statusCheckRollup: () => rollupNode(repo, repo.baseChecks ?? {}) },
      refUpdateRule: { requiredStatusCheckContexts: repo.requiredChecks },
      rules: connection([{}, { parameters: { __typename: 'RequiredStatusChecksParameters', requiredStatusChecks } }]),
    },
    issueOrPullRequest: ({ number }) => ({ __typename: 'Issue', ...(repo.item(number) ?? absent(number)) }),
    pullRequest: ({ number }) => pullNode(repo, repo.pull(number) ?? absent(number)),
    pullRequests({ states, headRefName, baseRefName, ...page }) {
      const wanted = repo.pulls
        .filter((pull) => !states || states.includes(pull.state))
        .filter((pull) => !headRefName || pull.headRefName === headRefName)
        .filter((pull) => !baseRefName || pull.baseRefName === baseRefName)
      return connection(wanted.reverse().map((pull) => pullNode(repo, pull)))(page)
    },
  }
}

function rootOf(repoNamed) {
  /** A mutation of the issue or pull request that one of its inputs names. */
  const on =
    (key, mutate) =>
    ({ input }) => {
      const [slug, number] = input[key].split('#')
      const repo = repoNamed(slug)
      const item = repo.pull(Number(number)) ?? repo.item(Number(number))
      if (input.expectedHeadOid && input.expectedHeadOid !== item.headRefOid) {
        fail('Head branch was modified. Review and try the merge again.')
      }
      return mutate(repo, item, input) ?? {}
    }
  return {
    viewer,
    repository: ({ owner, name }) => repositoryNode(repoNamed(`${owner}/${name}`)),

    node({ id }) {
      const [slug, number, thread] = id.split('#')
      const pull = repoNamed(slug).pull(Number(number))
      return thread ? threadNode(pull.threads[thread]) : pullNode(repoNamed(slug), pull)
    },

    addPullRequestReviewThreadReply: on('pullRequestReviewThreadId', (_, pull, { pullRequestReviewThreadId, body }) => {
      const thread = pull.threads.find(({ id }) => id === pullRequestReviewThreadId)
      return { comment: replyIn(pull, thread, viewerLogin, fitted(body)) }
    }),

    createPullRequest({ input: { repositoryId, headRefName, baseRefName, title, body } }) {
      const repo = repoNamed(repositoryId)
      if (!repo.tipOf(headRefName) || repo.tryGit('rev-list', `${baseRefName}..${headRefName}`) === '') {
        fail(`No commits between ${baseRefName} and ${headRefName}`)
      }
      const pull = repo.openPull(headRefName, { baseRefName, title: fitted(title, 256), body: fitted(body) })
      return { pullRequest: pullNode(repo, pull) }
    },

    mergePullRequest: on('pullRequestId', (repo, pull, { mergeMethod, commitHeadline, commitBody }) => {
      if (pull.isDraft) fail('Pull Request is still a draft')
      if (pull.state !== 'OPEN' || repo.hasQueue || repo.isBlocked(pull)) fail('Pull Request is not mergeable')
      repo.merge(pull.number, { method: mergeMethod, subject: commitHeadline, body: commitBody })
    }),

    enablePullRequestAutoMerge: on('pullRequestId', (repo, pull) => {
      if (!repo.settings.autoMergeAllowed) fail('Pull request Auto merge is not allowed for this repository')
      pull.autoMergeRequest = { mergeMethod: 'MERGE' }
      repo.follow(pull)
    }),

    disablePullRequestAutoMerge: on('pullRequestId', (_, pull) => {
      pull.autoMergeRequest = null
    }),

    dequeuePullRequest: on('id', (repo, pull) => repo.dequeue(pull.number, 'manual')),

    addComment: on('subjectId', (repo, item, { body }) => ({
      commentEdge: { node: repo.comment(item.number, fitted(body)) },
    })),
  }
}

export const answerGraphQL = (repoNamed, { query, variables }) =>
  graphql({ schema, source: query, variableValues: variables, rootValue: rootOf(repoNamed) })
