import { limits, minute, second } from '../limits.js'
import type { Setback } from '../projections/shift/state.js'
import { since } from './time.js'

/**
 * The failures that are known not to pass by themselves. Any other is waited out until `review-at`: no list could hold
 * all the ways in which a network, a forge or a registry says that it is away.
 */
const permanentCodes = new Set([
  'bad-issue',
  'branch-diverged',
  'branch-in-use',
  'conflict',
  'copy-failed',
  'gh-login',
  'gh-missing',
  'git-login',
  'ledger-diverged',
  'merge-refused',
  'no-base',
  'no-check',
  'no-commit',
  'no-identity',
  'no-program',
  'no-remote',
  'no-repo',
  'no-verdict',
  'not-ours',
  'push-refused',
  'setup-failed',
  'unknown-forge',
  'unsealable',
  'worktree-in-use',
])

export function isPermanent({ code }: Setback): boolean {
  return code !== undefined && permanentCodes.has(code)
}

/** Even a failure that is known to be permanent is given a few tries. */
export function isHopeless(setback: Setback): boolean {
  // safeguard: cap: failures of a step
  return setback.count >= limits.failuresPerStep && isPermanent(setback)
}

/** The wait after this many failures in a row. */
export function backoff(failures: number): number {
  return Math.min(5 * second * 3 ** (failures - 1), 10 * minute)
}

export function isRetryDue(setback: Setback | null | undefined, now: number): boolean {
  return !setback || since(setback.at, now) >= backoff(setback.count)
}
