import type { Repo } from '../../adapters/ports/repos.js'
import type { SealedChange } from '../../events/merge.js'
import { refusal } from '../../events/refusals.js'
import { messageOf } from '../../failure.js'
import type { Change, TaskRecord } from '../../projections/shift/state.js'
import { refuseUnknownTask } from '../../rules/review/verdicts.js'
import { shortCommit } from '../../text/wording.js'
import { repoNamed } from '../lease/job.js'
import type { ShiftContext } from '../shift/context.js'
import { failureOf } from './request.js'

export type Diff = Pick<SealedChange, 'repo' | 'branch' | 'base' | 'head'> & {
  diff: string
  /** Of work that came back: the commit that the person had seen, and what has changed since. */
  since?: { head: string; diff: string }
}

/** This clone may lack the commits that another host made. A look at the forge fetches them. */
async function patchOf({ ports, claim }: ShiftContext, repo: Repo, task: TaskRecord, change: Change): Promise<string> {
  const read = (): Promise<string> => ports.worktrees.diff(repo, change.from, change.head, change.base)
  try {
    return await read()
  } catch (error) {
    if (!claim.shared || task.host === ports.host) throw error
    if (!change.remote) throw failureOf(`show ${task.id}`, refusal('other-host', `its work is only on ${task.host}`))
    await ports.forge(repo).poll(repo, change)
    return read()
  }
}

async function sinceOf(
  { ports }: ShiftContext,
  repo: Repo,
  task: TaskRecord,
  change: Change,
): Promise<Pick<Diff, 'since'>> {
  const head = task.returned?.heads.find((it) => it.repo === change.repo)?.head
  if (!head || task.phase !== 'finished') return {}
  try {
    const onParents = change.seen?.stack?.from
    return { since: { head, diff: await ports.worktrees.diffSince(repo, head, change.head, change.base, onParents) } }
  } catch (error) {
    // A rewritten branch may have lost that commit. The whole diff still stands.
    ports.warn(`No diff of ${task.id} since ${shortCommit(head)}: ${messageOf(error)}`)
    return {}
  }
}

/** What a task changed in each repo. Given to `mergeTask`, these pin the heads that were shown. */
export async function diffOf(context: ShiftContext, id: string): Promise<Diff[]> {
  const task = await context.journal.copy(({ tasks }) => tasks.get(id))
  if (!task) throw failureOf(`show ${id}`, refuseUnknownTask(context.journal.lastKnown(), id))
  const config = await context.mind.config()
  return Promise.all(
    (task.result?.changes ?? []).map(async (change) => {
      const { repo, branch, base, head } = change
      const found = await repoNamed(context, config, repo)
      const diff = await patchOf(context, found, task, change)
      return { repo, branch, base, head, diff, ...(await sinceOf(context, found, task, change)) }
    }),
  )
}
