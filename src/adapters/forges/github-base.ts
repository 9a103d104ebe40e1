import * as z from 'zod'
import type { ChangeStatus } from '../../events/merge.js'
import { nodesOf, queryRepo, type Target } from './gh.js'
import { type Check, checkSchema, failingIn, judgeChecks, nameOf } from './github-checks.js'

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

/** Whether the checks that fail on a pull request all fail on its base's tip too, or may yet. */
export async function compareWithBase(target: Target, base: string, checks: Check[]): Promise<Partial<ChangeStatus>> {
  const failing = failingIn(checks)
  if (failing.length === 0) return {}
  const { ref } = await queryRepo(target, query, { ref: `refs/heads/${base}` }, answerSchema)
  const onBase = ref.target.statusCheckRollup?.contexts ?? []
  const colours = failing.map((name) => judgeChecks(onBase.filter((check) => nameOf(check) === name)).checks)
  if (colours.includes('green') || colours.includes('none')) return {}
  return { onBase: colours.includes('pending') ? 'pending' : 'red' }
}
