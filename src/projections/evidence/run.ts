import type { TestCounts } from '../../events/evidence.js'
import { limits } from '../../limits.js'
import { clipStart } from '../../text/printable.js'
import { excerptOf } from './excerpt.js'
import { testCountsOf } from './test-counts.js'

/** What the ledger keeps of a test run's output: its failures, or else its end. */
export function summarizeRun(output: string, hasFailed: boolean): { output: string; tests?: TestCounts } {
  const tests = testCountsOf(output)
  const kept = hasFailed ? excerptOf(output, limits.outputChars) : clipStart(output.trim(), limits.outputChars)
  return { output: kept, ...(tests && { tests }) }
}
