import type { Refusal } from '../../events/refusals.js'
import { refusal } from '../../events/refusals.js'
import { clip } from '../../projections/text.js'

const settled = /^(done|complete|shipped|superseded)/
const halted = /^(stale|blocked|issued|in[ _-]progress|proposed|rejected)/

/** Whether a task's `Status` says that nothing is left to do, so that it blocks no other. */
export function isSettled(status: string | null): boolean {
  return settled.test(status ?? '')
}

export function refuseStatus(status: string | null): Refusal | undefined {
  if (status === null || !(isSettled(status) || halted.test(status))) return undefined
  return refusal('status', `its Status is "${clip(status, 60)}"`)
}
