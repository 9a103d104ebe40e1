import type { FailureCause } from './values.js'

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
  'gitea-login',
  'hook-missing',
  'hook-refused',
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
  'signing-failed',
  'stale-fork',
  'unknown-forge',
  'unsealable',
  'worktree-in-use',
])

export function isPermanent({ code }: FailureCause): boolean {
  return code !== undefined && permanentCodes.has(code)
}
