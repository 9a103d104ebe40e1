import { plural } from '../../text/wording.js'
import type { Evidence } from '../shift/state.js'

type Run = Pick<Evidence, 'passed' | 'tests'>

/**
 * The code under test can choose the runner's exit status. The same test files ran on the old code, so the runner's
 * two summaries show a run that was ended early, or whose failure was hidden.
 */
export function doubtOfSummary(oldCode: Run | undefined, witness: Run | undefined): string | undefined {
  if (!oldCode?.tests || !witness?.passed) return undefined
  const [before, after] = [oldCode.tests, witness.tests ?? { passed: 0, failed: 0 }]
  const [ranBefore, ran] = [before.passed + before.failed, after.passed + after.failed]
  if (ran < ranBefore) return `its witness reported ${plural(ran, 'test')} run, and ${ranBefore} on the old code`
  if (oldCode.passed === false && before.failed > 0 && after.failed >= before.failed)
    return `its witness exited 0, but reported ${plural(after.failed, 'failed test')}`
  return undefined
}
