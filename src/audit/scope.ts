import type { Brief } from '../events/brief.js'
import { type Task, taskIdOf } from '../events/task.js'
import { type Check, type Facts, isBaseCheck, isDecomposition, isRecheck } from './facts.js'

const lanesOfLocalDev = ['ral', 'gpu', 'wsl-data']

function shared(listed: string[], held: (string | null)[]): string | undefined {
  return listed.find((entry) => held.some((it) => it?.toLowerCase() === entry.toLowerCase()))
}

function covers(entry: string, task: Task): boolean {
  return taskIdOf(entry) === task.id || task.path.startsWith(entry.endsWith('/') ? entry : `${entry}/`)
}

function whyNotPicked({ backlog, scoped }: Brief, task: Task): string | undefined {
  if (backlog === 'none') return 'the brief neither names it nor opens the backlog'
  if (task.unattended !== 'ready') return 'it is a backlog task that is not marked ready'
  if (backlog === 'fill-idle' || scoped.tiers.includes(task.tier)) return undefined
  const match = shared(scoped.epics, [task.epic]) ?? shared(scoped.tags, task.themes)
  return match === undefined ? 'it matches none of the scoped epics, tags and tiers' : undefined
}

function whyOutside({ brief, tasks }: Facts, named: Set<string>, id: string): string | undefined {
  const task = tasks.get(id)
  if (!brief) return undefined
  if (!task) return 'its document was never recorded'
  const { paths, epics, tags } = brief.exclude
  const exclusion = paths.find((it) => covers(it, task)) ?? shared(epics, [task.epic]) ?? shared(tags, task.themes)
  if (exclusion !== undefined) return `the brief excludes ${exclusion}`
  if (task.autonomy === 'human-required') return 'it is marked human-required'
  if (task.unattended !== null && task.unattended !== 'ready') return `its Unattended is ${task.unattended}`
  if (!brief.lanes.some((lane) => lane === task.lane)) {
    return `the brief does not list its lane, ${task.lane}`
  }
  return named.has(id) ? undefined : whyNotPicked(brief, task)
}

function whyNotHere({ tasks, hosts }: Facts, id: string, host: string): string | undefined {
  const lane = tasks.get(id)?.lane ?? 'any'
  const offered: string[] = hosts.get(host)?.lanes ?? ['any']
  const needed = lanesOfLocalDev.includes(lane) ? [lane, 'local-dev'] : [lane]
  const missing = needed.find((it) => !offered.includes(it))
  return missing === undefined ? undefined : `${host} does not offer the lane ${missing}`
}

/** A merge has a rule of its own, because a `scope` finding revokes dispatch. */
export function checkScope(): Check {
  let named = new Set<string>()
  return ({ type, data }, facts, report) => {
    if (type === 'shift.opened' || type === 'brief.amended') named = new Set(data.brief.tasks.map(taskIdOf))
    if (type === 'lease.granted' && !isDecomposition(data) && !isRecheck(data, facts) && !isBaseCheck(data, facts)) {
      const why =
        whyOutside(facts, named, data.task) ??
        (data.role === 'work' ? whyNotHere(facts, data.task, data.host) : undefined)
      if (why) report('scope', `${data.task} was given a ${data.role} lease, but ${why}`)
    }
    if (type === 'merge.reserved') {
      const why = whyOutside(facts, named, data.task)
      if (why) report('merge-scope', `a merge of ${data.task} was reserved, but ${why}`)
    }
  }
}
