import { isIssueAddress, type Task, taskIdOf } from '../../events/task.js'
import { isSettled } from './eligibility.js'

/** `app#12`, or `acme/app#12`, whose slug is `acme/app`. */
export function issueOf(blocker: string): { repo: string; slug?: string; number: number } | undefined {
  const [, owner, repo, number] = blocker.match(/^(?:([\w.-]+)\/)?([\w.-]+)#(\d+)$/) ?? []
  return repo ? { repo, slug: owner && `${owner}/${repo}`, number: Number(number) } : undefined
}

export function isIssue(blocker: string): boolean {
  return !!issueOf(blocker) || isIssueAddress(blocker)
}

/** For each task of an epic, an open task of the nearest earlier phase. The order of phases follows from those. */
function phaseBlockers(open: Task[]): Map<string, string> {
  const phased = open.filter((task) => task.epic !== null && task.phase !== null)
  const latest = new Map<string, { task: Task; before: string | undefined }>()
  const blockers = new Map<string, string>()
  for (const task of phased.sort((a, b) => Number(a.phase) - Number(b.phase))) {
    const epic = String(task.epic).toLowerCase()
    const last = latest.get(epic)
    const before = last?.task.phase === task.phase ? last?.before : last?.task.id
    if (before) blockers.set(task.id, before)
    latest.set(epic, { task, before })
  }
  return blockers
}

/** What each open task still waits for: task ids and `Repo#123`s. A blocker that nobody knows counts as open. */
export function openBlockers(tasks: Task[], isClosed: (blocker: string) => boolean): Map<string, string[]> {
  const settled = new Set(tasks.filter((task) => isSettled(task.status)).map((task) => task.id))
  const isOpen = (blocker: string): boolean => !settled.has(blocker) && !isClosed(blocker)
  const open = tasks.filter((task) => isOpen(task.id))
  const phases = phaseBlockers(open)
  return new Map(
    open.map((task) => {
      const stated = task.blockedBy.map((blocker) => (isIssue(blocker) ? blocker : taskIdOf(blocker)))
      const phase = phases.get(task.id)
      return [task.id, [...new Set([...stated, ...(phase ? [phase] : [])])].filter(isOpen)]
    }),
  )
}

/** Lists, for a task, every open one in an earlier phase of its epic. `openBlockers` names only one of them. */
export function phasesOf(open: Task[]): (task: Task) => Generator<string> {
  const epics = new Map<string, Task[]>()
  const phased = open.filter((task) => task.epic !== null && task.phase !== null)
  for (const task of phased.sort((a, b) => Number(a.phase) - Number(b.phase))) {
    const epic = String(task.epic).toLowerCase()
    if (!epics.get(epic)?.push(task)) epics.set(epic, [task])
  }
  return function* earlierPhases({ epic, phase }) {
    for (const other of epics.get(String(epic).toLowerCase()) ?? []) {
      if (phase === null || Number(other.phase) >= phase) return
      yield other.id
    }
  }
}

/** For each task found on a cycle of blockers, that cycle. It walks each edge once, with no recursion. */
export function cyclesIn(blockers: Map<string, string[]>): Map<string, string[]> {
  const cycles = new Map<string, string[]>()
  const visited = new Set<string>()
  for (const root of blockers.keys()) {
    const path: { id: string; untried: string[] }[] = []
    const depthOf = new Map<string, number>()
    const enter = (id: string): void => {
      const depth = depthOf.get(id)
      if (depth !== undefined && !cycles.has(id)) {
        const cycle = path.slice(depth).map((step) => step.id)
        for (const member of cycle) cycles.set(member, cycle)
      }
      if (visited.has(id)) return
      visited.add(id)
      depthOf.set(id, path.push({ id, untried: [...(blockers.get(id) ?? [])] }) - 1)
    }
    enter(root)
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const next = top.untried.pop()
      if (next !== undefined) enter(next)
      else depthOf.delete(path.pop()?.id ?? '')
    }
  }
  return cycles
}
