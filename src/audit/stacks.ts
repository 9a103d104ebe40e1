import type { Check } from './facts.js'

/** A stacked change never lands before the changes under it. Whoever merges around us leaves no intent to judge. */
export function checkStacks(): Check {
  /** By task, each parent's task and repo. */
  const parents = new Map<string, { task: string; repo: string }[]>()
  /** By task, the repos in which its merge stands. */
  const landed = new Map<string, Set<string>>()

  return ({ type, data }, _facts, report) => {
    if (type === 'task.recorded' || type === 'lease.granted' || type === 'branch.updated')
      parents.set(data.task, [...(parents.get(data.task) ?? []), ...(data.parents ?? [])])
    if (type === 'merge.landed') landed.set(data.task, new Set(landed.get(data.task)).add(data.repo))
    if (type === 'merge.reverted') landed.get(data.task)?.delete(data.repo)
    if (type === 'task.seen')
      landed.set(data.task, new Set(data.changes.flatMap(({ repo, landing }) => (landing ? repo : []))))
    if (type !== 'merge.reserved' && type !== 'merge.requested') return
    const open = parents.get(data.task)?.find(({ task, repo }) => !landed.get(task)?.has(repo))
    if (open) report('stack', `a merge of ${data.task} began before ${open.task}, which it is stacked on, had merged`)
  }
}
