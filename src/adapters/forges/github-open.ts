import * as z from 'zod'
import { judgeChecks } from './checks.js'
import { allPages, nodesOf, pageInfo, pageOf, queryRepo, type Target } from './gh.js'
import type { ListedPull } from './pull-host.js'

/** `gh pr list` would fetch every check of every one. */
const query = `query OpenPulls($owner: String!, $name: String!, $after: String) {
  repository(owner: $owner, name: $name) {
    pullRequests(states: OPEN, first: 100, after: $after) {
      ${pageInfo}
      nodes { number baseRefName headRefOid updatedAt commits(last: 1) { nodes { commit { statusCheckRollup { state } } } } }
    }
  }
}`

const listedSchema = z.object({
  number: z.int(),
  baseRefName: z.string(),
  headRefOid: z.string(),
  updatedAt: z.string(),
  commits: nodesOf(z.object({ commit: z.object({ statusCheckRollup: z.object({ state: z.string() }).nullable() }) })),
})
const answerSchema = z.object({ pullRequests: pageOf(listedSchema) })

export async function listOpen(target: Target): Promise<ListedPull[]> {
  const pageAfter = async (after: string | null) =>
    (await queryRepo(target, query, { after }, answerSchema)).pullRequests
  return (await allPages('open pull requests', await pageAfter(null), pageAfter)).map(({ commits, ...pull }) => ({
    ...pull,
    checks: async () => judgeChecks(commits.flatMap(({ commit }) => commit.statusCheckRollup ?? [])).checks,
  }))
}
