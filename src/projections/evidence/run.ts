import type { TestCounts } from '../../events/evidence.js'
import { limits } from '../../limits.js'
import { clip, clipStart } from '../../text/printable.js'
import { excerptOf } from './excerpt.js'
import { failuresIn } from './failures.js'
import { linesOf } from './lines.js'
import { testCountsOf } from './test-counts.js'

/** The names of a run's failing tests, less its own folder. Undefined if one has no name, or they are too many to keep. */
export function failingTestsIn(output: string, folder: string): string[] | undefined {
  const names = new Set(failuresIn(linesOf(output)).map(({ name }) => clip(name.replaceAll(folder, ''), 200)))
  return names.size === 0 || names.size > limits.namedFailures || names.has('') ? undefined : [...names]
}

/** What the ledger keeps of a test run's output: its failures, or else its end. */
export function summarizeRun(output: string, hasFailed: boolean): { output: string; tests?: TestCounts } {
  const tests = testCountsOf(output)
  const kept = hasFailed ? excerptOf(output, limits.outputChars) : clipStart(output.trim(), limits.outputChars)
  return { output: kept, ...(tests && { tests }) }
}
