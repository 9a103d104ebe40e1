import type { Config } from '../../documents/config.js'
import { messageOf } from '../../failure.js'
import { limits } from '../../limits.js'
import { proofMarkdownOf } from '../../projections/digest/proof-markdown.js'
import { clip } from '../../text/printable.js'
import { repoNamed } from '../lease/job.js'
import type { ShiftContext } from '../shift/context.js'
import { recordStep } from './close-out.js'

/** Brings a pull request's body up to date with the evidence, and records how that went. */
export function describeChange(
  context: ShiftContext,
  config: Config,
  on: { task: string; repo: string },
): Promise<void> {
  return recordStep(context, on.task, async (task) => {
    const shift = await context.journal.state()
    const [asOf, proof] = [shift.head.seq, proofMarkdownOf(shift, task, { isPublic: true })]
    const pullRequest = task.result?.changes.find(({ repo }) => repo === on.repo)?.pullRequest
    if (!pullRequest) return []
    const failure = await repoNamed(context, config, on.repo)
      .then((repo) => context.ports.forge(repo).describe?.(repo, pullRequest, proof))
      .then(
        () => null,
        (error) => clip(messageOf(error), limits.outputChars),
      )
    return [{ type: 'pull.described', data: { task: on.task, repo: on.repo, asOf, failure } }]
  })
}
