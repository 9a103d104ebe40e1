import * as z from 'zod'
import { checkSchema, nameOf } from './checks.js'
import { nodesOf, queryRepo, type Target } from './gh.js'

const query = `query ExpectedChecks($owner: String!, $name: String!, $base: String!, $ref: String!) {
  repository(owner: $owner, name: $name) {
    ref(qualifiedName: $ref) {
      refUpdateRule { requiredStatusCheckContexts }
      rules(first: 100) {
        nodes { parameters { ... on RequiredStatusChecksParameters { requiredStatusChecks { context } } } }
      }
    }
    pullRequests(baseRefName: $base, states: MERGED, first: 5, orderBy: { field: CREATED_AT, direction: DESC }) {
      nodes {
        mergedAt
        statusCheckRollup {
          contexts(first: 100) {
            nodes { ... on CheckRun { name startedAt } ... on StatusContext { context createdAt } }
          }
        }
      }
    }
  }
}`

const ruleSchema = z.object({
  parameters: z.object({ requiredStatusChecks: z.array(z.object({ context: z.string() })).optional() }).nullable(),
})
const mergedSchema = z.object({
  mergedAt: z.string(),
  statusCheckRollup: z
    .object({ contexts: nodesOf(checkSchema.extend({ createdAt: z.string().optional() })) })
    .nullable(),
})
const answerSchema = z.object({
  ref: z.object({
    refUpdateRule: z.object({ requiredStatusCheckContexts: z.array(z.string()).nullable() }).nullable(),
    rules: nodesOf(ruleSchema).nullable(),
  }),
  pullRequests: nodesOf(mergedSchema),
})

/** A check that the merge itself set off, such as a backport, never comes to an open pull request. */
function checksBeforeMerge({ mergedAt, statusCheckRollup }: z.infer<typeof mergedSchema>): string[] {
  const checks = statusCheckRollup?.contexts ?? []
  return checks.filter((check) => (check.startedAt ?? check.createdAt ?? mergedAt) < mergedAt).map(nameOf)
}

/** The checks that a base requires, and those that all of its recently merged pull requests had. */
export async function expectedChecks(target: Target, base: string): Promise<string[]> {
  const { ref, pullRequests } = await queryRepo(target, query, { base, ref: `refs/heads/${base}` }, answerSchema)
  const ruled = (ref.rules ?? []).flatMap(({ parameters }) => parameters?.requiredStatusChecks ?? [])
  const [latest = [], ...earlier] = pullRequests.map(checksBeforeMerge)
  return [
    ...(ref.refUpdateRule?.requiredStatusCheckContexts ?? []),
    ...ruled.map(({ context }) => context),
    ...latest.filter((name) => earlier.every((names) => names.includes(name))),
  ]
}
