import * as z from 'zod'
import type { ChangeStatus } from '../../events/merge.js'
import { limits } from '../../limits.js'
import { clip } from '../../text/printable.js'

/** A check run has a name and a conclusion; a commit status has a context and a state. */
export const checkSchema = z.object({
  name: z.string().optional(),
  workflowName: z.string().nullish(),
  startedAt: z.string().nullish(),
  conclusion: z.string().nullish(),
  detailsUrl: z.string().nullish(),
  context: z.string().optional(),
  state: z.string().optional(),
  targetUrl: z.string().nullish(),
})
export type Check = z.infer<typeof checkSchema>

export const nameOf = (check: Check): string => check.name ?? check.context ?? ''

const resultOf = (check: Check): string => (check.conclusion || check.state || 'pending').toLowerCase()

/** A result that is not known to be harmless is red. */
function colourOf(check: Check): ChangeStatus['checks'] {
  const result = resultOf(check)
  if (result === 'success') return 'green'
  if (result === 'skipped' || result === 'neutral') return 'none'
  return ['pending', 'expected', 'action_required'].includes(result) ? 'pending' : 'red'
}

function describe(check: Check): string {
  const url = check.detailsUrl || check.targetUrl
  return `${nameOf(check)}: ${resultOf(check)}${url ? ` (${url})` : ''}`
}

/**
 * GitHub goes on listing a run that a newer one cancelled. A failed run always stands, since gh does not say whether
 * its namesake ran for the same event.
 */
function isSuperseded(check: Check, all: Check[]): boolean {
  const replaces = (other: Check): boolean =>
    other.name === check.name &&
    other.workflowName === check.workflowName &&
    (colourOf(other) === 'pending' ||
      (colourOf(other) === 'green' && (other.startedAt ?? '') > (check.startedAt ?? '')))
  return resultOf(check) === 'cancelled' && all.some(replaces)
}

export function failingIn(checks: Check[]): string[] {
  return checks.filter((check) => colourOf(check) === 'red' && !isSuperseded(check, checks)).map(nameOf)
}

const listed = (checks: Check[]): string => clip(checks.map(describe).sort().join(', '), limits.outputChars)

/** An `expected` check that has not reported is pending, so that a quick one cannot stand for them all. */
export function judgeChecks(
  reported: Check[],
  expected: string[] = [],
): Pick<ChangeStatus, 'checks' | 'detail' | 'needsPerson'> {
  const missing = [...new Set(expected)].filter((name) => !reported.some((check) => nameOf(check) === name))
  const rollup: Check[] = [
    ...reported.filter((check) => !isSuperseded(check, reported)),
    ...missing.map((context) => ({ context, state: 'EXPECTED' })),
  ]
  const colours = rollup.map(colourOf)
  const checks = (['red', 'pending', 'green'] as const).find((colour) => colours.includes(colour)) ?? 'none'
  const detail = checks === 'green' ? '' : listed(rollup.filter((check) => colourOf(check) === checks))
  const stuck = listed(rollup.filter((check) => resultOf(check) === 'action_required'))
  return { checks, detail, ...(stuck && { needsPerson: `a check needs a person: ${stuck}` }) }
}

/** Whether the checks that fail on a pull request all fail on its base's tip too, or may yet. */
export async function compareWithBase(
  checks: Check[],
  readBase: () => Promise<Check[]>,
): Promise<Partial<ChangeStatus>> {
  const failing = failingIn(checks)
  if (failing.length === 0) return {}
  const onBase = await readBase()
  const colours = failing.map((name) => judgeChecks(onBase.filter((check) => nameOf(check) === name)).checks)
  if (colours.includes('green') || colours.includes('none')) return {}
  return { onBase: colours.includes('pending') ? 'pending' : 'red' }
}
