import type { Config } from '../../documents/config.js'
import { messageOf } from '../../failure.js'
import { limits } from '../../limits.js'
import { issuesToClose } from '../../rules/plan/issues.js'
import { clip } from '../../text/printable.js'
import type { ShiftContext } from '../shift/context.js'
import { recordStep } from './close-out.js'

/**
 * Closes the issues of merged tasks. A pull request's `Closes` does so only on its own forge and its default branch, and
 * plain git has none. Closing twice does no harm, so no intent goes first.
 */
export async function closeIssues(context: ShiftContext, config: Config, again = false): Promise<void> {
  const { ports, journal } = context
  for (const on of await journal.copy((shift) => issuesToClose(shift, again))) {
    await recordStep(context, on.task, async () => {
      const failure = await ports.issues.close(config.repos, on.issue).then(
        () => null,
        (error) => clip(ports.mask(messageOf(error)), limits.outputChars),
      )
      if (failure)
        ports.warn(`${on.issue} could not be closed: ${failure}\n\`shiftledger merge ${on.task}\` tries again.`)
      return [{ type: 'issue.closed', data: { ...on, failure } }]
    })
  }
}
