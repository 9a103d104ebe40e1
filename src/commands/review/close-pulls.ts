import type { TaskRecord } from '../../projections/shift/state.js'
import { repoNamed } from '../lease/job.js'
import type { ShiftContext } from '../shift/context.js'

/** A task that was carried from an earlier shift has had no checkout in this one. */
export function branchesOf(task: TaskRecord | undefined): { repo: string; branch: string | null }[] {
  return (task?.checkouts.length ? task.checkouts : task?.result?.changes) ?? []
}

/** The forge is asked by branch, since an earlier round of the task, or an earlier shift, may have opened one. */
export async function closePulls(context: ShiftContext, id: string): Promise<string[]> {
  const checkouts = await context.journal.copy(({ tasks }) => branchesOf(tasks.get(id)))
  const config = await context.mind.config()
  const closed: string[] = []
  for (const { repo: name, branch } of checkouts) {
    const repo = await repoNamed(context, config, name)
    const pulls = branch ? await context.ports.forge(repo).close?.(repo, branch) : []
    closed.push(...(pulls ?? []).map(({ url }) => `Closed ${url}`))
  }
  return closed
}
