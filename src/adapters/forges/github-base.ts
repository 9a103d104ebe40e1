import * as z from 'zod'
import { type Check, checkSchema } from './checks.js'
import { nodesOf, queryRepo, type Target } from './gh.js'

const query = `query BaseChecks($owner: String!, $name: String!, $ref: String!) {
  repository(owner: $owner, name: $name) {
    ref(qualifiedName: $ref) {
      target {
        ... on Commit {
          statusCheckRollup {
            contexts(first: 100) {
              nodes { ... on CheckRun { name startedAt conclusion } ... on StatusContext { context state } }
            }
          }
        }
      }
    }
  }
}`

const rollupSchema = z.object({ contexts: nodesOf(checkSchema) }).nullable()
const answerSchema = z.object({ ref: z.object({ target: z.object({ statusCheckRollup: rollupSchema }) }) })

export async function checksOnBase(target: Target, base: string): Promise<Check[]> {
  const { ref } = await queryRepo(target, query, { ref: `refs/heads/${base}` }, answerSchema)
  return ref.target.statusCheckRollup?.contexts ?? []
}
