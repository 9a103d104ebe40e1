import type { Repo } from '../../adapters/ports/repos.js'
import { refusal } from '../../events/refusals.js'
import type { SealedChange } from '../../events/shift/changes.js'
import type { Change, TaskRecord } from '../../projections/shift/state.js'
import { refuseUnknown } from '../../rules/review/ruling.js'
import type { Handle } from '../handle.js'
import { repoNamed } from '../sessions/job.js'
import { failureOf } from './request.js'

export type Diff = Pick<SealedChange, 'repo' | 'branch' | 'base' | 'head'> & { diff: string }

/** This clone may lack the commits that another host made. A look at the forge fetches them. */
async function patchOf({ world, claim }: Handle, repo: Repo, task: TaskRecord, change: Change): Promise<string> {
  const read = (): Promise<string> => world.worktrees.diff(repo, change.from, change.head, change.base)
  try {
    return await read()
  } catch (error) {
    if (!claim.shared || task.host === world.host) throw error
    if (!change.remote) throw failureOf(`show ${task.id}`, refusal('other-host', `its work is only on ${task.host}`))
    await world.forge(repo).look(repo, change)
    return read()
  }
}

/** What a task changed in each repo. Given to `mergeTask`, these pin the heads that were shown. */
export async function diffOf(handle: Handle, id: string): Promise<Diff[]> {
  const task = await handle.journal.copy(({ tasks }) => tasks.get(id))
  if (!task) throw failureOf(`show ${id}`, refuseUnknown(handle.journal.lastKnown(), id))
  const config = await handle.mind.config()
  return Promise.all(
    (task.result?.changes ?? []).map(async (change) => {
      const { repo, branch, base, head } = change
      const diff = await patchOf(handle, await repoNamed(handle, config, repo), task, change)
      return { repo, branch, base, head, diff }
    }),
  )
}
