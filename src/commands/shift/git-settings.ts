import { join } from 'node:path'
import type { Config } from '../../documents/config.js'
import { messageOf } from '../../failure.js'
import type { ShiftContext } from './context.js'
import type { LockedTick } from './tick-lock.js'

const holderOf = ({ ports, claim }: ShiftContext): string => join(ports.home.path, claim.slot)

/** The configured repos, those beside the Mind that a task was leased in, and the Mind, which may be a worktree of one. */
async function checkoutsOf({ ports, claim, journal }: ShiftContext, config: Config | undefined): Promise<Set<string>> {
  if (!config) return new Set([claim.mind])
  const used = [...(await journal.state()).tasks.values()].flatMap(({ repos }) => repos)
  const names = new Set([...config.repos.map(({ name }) => name), ...used])
  // A repo that cannot be found fails the step that needs it.
  const find = (name: string) => ports.worktrees.find(config, claim.mind, name).catch(() => undefined)
  const repos = await Promise.all([...names].map(find))
  return new Set([...repos.flatMap((repo) => repo?.path ?? []), claim.mind])
}

/** Holds a checkout to the git settings that the shift first found there, and records what has changed since. */
export async function watchSettings(locked: LockedTick, config: Config): Promise<void> {
  const { ports, journal } = locked
  if ((await journal.state()).closed) return
  for (const path of await checkoutsOf(locked, config)) {
    const changes = await ports.worktrees.pinSettings(path, holderOf(locked)).catch((error) => {
      ports.warn(messageOf(error))
      return []
    })
    if (changes.length === 0) continue
    await locked.decide('watcher', ({ reconfigured = [] }) =>
      changes
        .filter(({ undo }) => !reconfigured.some((known) => known.host === ports.host && known.undo === undo))
        .map((change) => ({ type: 'repo.reconfigured', data: { host: ports.host, path, ...change } })),
    )
  }
}

export async function releaseSettings(context: ShiftContext, config: Config | undefined): Promise<void> {
  for (const path of await checkoutsOf(context, config))
    await context.ports.worktrees.unpinSettings(path, holderOf(context))
}
