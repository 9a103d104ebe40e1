import type { Refusal } from '../events/refusals.js'
import { refusal } from '../events/refusals.js'
import { shellWord } from '../projections/text.js'

/** Planned review minutes are only worth something if each shift's real ones are written down before the next. */
export function refuseUncalibrated(previous: string): Refusal {
  const mend = `Run \`shiftledger review ${shellWord(previous)} --minutes N\`, or add that key to batches/${previous}.md.`
  return refusal('calibration', `the record before this one, ${previous}, has no review-minutes-actual. ${mend}`)
}
