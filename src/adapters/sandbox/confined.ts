// The one way into the sandbox: a prefix to a command line.
import { join } from 'node:path'
import { reclaimWorktree } from '../git/private/reclaim.js'
import { selfCommand } from '../installation.js'
import type { Repo } from '../ports/repos.js'
import type { Confinement } from '../ports/sandbox.js'
import { type Ran, type RunOptions, run } from '../run.js'

/** The command line that runs a command under a confinement, or as it is without one. */
export function confined(command: string[], confinement: Confinement | undefined): string[] {
  // safeguard: the confined start
  return confinement ? [...selfCommand, 'confine', JSON.stringify(confinement), ...command] : command
}

export const checkoutOf = (repo: Repo, path: string): Confinement['checkouts'][number] => ({
  path,
  project: join(repo.path, repo.folder ?? ''),
})

/** The confinement of a command that works in one checkout of a repo. */
export function inCheckout(repo: Repo, path: string, folders: string[] = []): Confinement | undefined {
  return repo.sandbox && { ...repo.sandbox, checkouts: [checkoutOf(repo, path)], folders }
}

/** A confined start that was killed has not done this itself. */
export async function reclaimCheckouts(confinement: Confinement | undefined): Promise<void> {
  for (const { path } of confinement?.checkouts ?? []) await reclaimWorktree(path)
}

/** As `run`, for a branch's code. */
export async function runConfined(
  command: string[],
  confinement: Confinement | undefined,
  options: RunOptions,
): Promise<Ran> {
  const ran = await run(confined(command, confinement), { ...options, group: true })
  await reclaimCheckouts(confinement)
  return ran
}
