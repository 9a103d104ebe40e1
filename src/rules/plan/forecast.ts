import type { Task } from '../../events/task.js'
import { openBlockers } from './blockers.js'

export interface Forecast {
  id: string
  task: Task | undefined
  /** Why it would not merge unattended, if it would not. */
  reason: string | undefined
}

/** For each task that would run, a blocker among them whose merge is a person's, and which so holds it too. */
export function attendedBlockers(forecasts: Forecast[]): Map<string, string> {
  const ids = new Set(forecasts.map(({ id }) => id))
  const tasks = forecasts.flatMap(({ task }) => task ?? [])
  const blockers = [...openBlockers(tasks, (blocker) => !ids.has(blocker))]
  const attended = new Set(forecasts.flatMap(({ id, reason }) => (reason ? id : [])))
  const held = new Map<string, string>()
  // A Set's loop also visits what is added to it, so this follows a chain to its end.
  for (const blocker of attended) {
    for (const [id, open] of blockers) {
      if (!open.includes(blocker) || held.has(id)) continue
      held.set(id, blocker)
      attended.add(id)
    }
  }
  return held
}
