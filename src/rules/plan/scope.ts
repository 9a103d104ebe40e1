import type { Brief } from '../../events/brief.js'
import type { Refusal } from '../../events/refusals.js'
import { refusal } from '../../events/refusals.js'
import { type Lane, type Task, taskIdOf } from '../../events/task.js'

function firstIn(list: string[], values: (string | null)[]): string | undefined {
  return list.find((item) => values.some((value) => value?.toLowerCase() === item.toLowerCase()))
}

export function isNamed(brief: Brief, id: string): boolean {
  return brief.tasks.some((path) => taskIdOf(path) === id)
}

/** How the brief's backlog reaches a task that it does not name; undefined when it does not. */
export function backlogMatch({ backlog, scoped }: Brief, task: Task): string | undefined {
  if (backlog !== 'scoped') return backlog === 'fill-idle' ? 'fills idle time' : undefined
  const epic = firstIn(scoped.epics, [task.epic])
  const tag = firstIn(scoped.tags, task.themes)
  if (epic) return `in the epic ${epic}`
  if (tag) return `tagged ${tag}`
  return scoped.tiers.includes(task.tier) ? `its tier is ${task.tier}` : undefined
}

function refuseExcluded({ exclude }: Brief, task: Task): Refusal | undefined {
  const covers = (path: string): boolean =>
    taskIdOf(path) === task.id || task.path.startsWith(`${path.replace(/^\.\/|\/+$/g, '')}/`)
  const match = exclude.paths.find(covers) ?? firstIn(exclude.epics, [task.epic]) ?? firstIn(exclude.tags, task.themes)
  return match ? refusal('excluded', `the brief excludes ${match}`) : undefined
}

/** Why the brief does not cover this task. */
export function refuseScope(brief: Brief, task: Task): Refusal | undefined {
  const named = isNamed(brief, task.id)
  if (!named && !backlogMatch(brief, task)) {
    const why = brief.backlog === 'none' ? 'the brief takes no backlog' : "it is outside the brief's scope"
    return refusal('out-of-scope', `not named, and ${why}`)
  }
  const excluded = refuseExcluded(brief, task)
  if (excluded) return excluded
  if (task.autonomy === 'human-required') return refusal('human-required', 'its Autonomy is human-required')
  if (task.unattended === null && !named) return refusal('not-ready', 'a backlog pick must say `Unattended: ready`')
  if ((task.unattended ?? 'ready') !== 'ready')
    return refusal('not-ready', `its Unattended is "${task.unattended}", not ready`)
  if (!brief.lanes.some((lane) => lane === task.lane)) {
    return refusal('lane', `its lane, ${task.lane}, is not among the brief's lanes`)
  }
  return undefined
}

export function refuseHost(offered: Lane[], task: Task): Refusal | undefined {
  const needed = task.lane === 'any' ? ['any'] : [task.lane, 'local-dev']
  const missing = needed.find((lane) => !offered.some((it) => it === lane))
  return missing ? refusal('lane-not-offered', `this host does not offer the ${missing} lane`) : undefined
}
