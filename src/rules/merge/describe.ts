import type { Change, Shift, TaskRecord } from '../../projections/shift/state.js'

/** The seq of the last event that a pull request's body should tell of. */
function newsOf(shift: Shift, task: TaskRecord, change: Change): number {
  const ends = task.result?.evidence.map(({ lease }) => shift.leases.get(lease)?.end?.seq ?? 0) ?? []
  return Math.max(1, change.merge?.seq ?? 0, ...ends)
}

/** An edit can set a forge's checks off again, so a change that may yet merge by itself is left alone. */
function isSettled(shift: Shift, task: TaskRecord, change: Change): boolean {
  const isHeld = task.hold?.waiting === false || task.hold?.code === 'forge-rules'
  return !!change.merge || (isHeld && !task.lease && shift.merging.get(change.repo)?.task !== task.id)
}

/** The pull requests whose bodies are older than their evidence. Each piece of news gets one attempt. */
export function staleDescriptions(shift: Shift, host: string): { task: string; repo: string }[] {
  if (shift.policy < 2) return []
  return [...shift.tasks.values()].flatMap((task) => {
    const changes = task.phase === 'finished' && task.host === host ? (task.result?.changes ?? []) : []
    return changes
      .filter((change) => change.pullRequest && isSettled(shift, task, change))
      .filter((change) => newsOf(shift, task, change) > (change.described?.asOf ?? 0))
      .map(({ repo }) => ({ task: task.id, repo }))
  })
}
