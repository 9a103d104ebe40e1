import type { Brief } from '../../events/brief.js'
import type { Discussion } from '../../events/comments.js'
import type { PlanEntry } from '../../events/plan.js'
import { type Refusal, refusal } from '../../events/refusals.js'
import type { Returned } from '../../events/review.js'
import { type Lane, promptPlaceholder, type Task, taskIdOf } from '../../events/task.js'
import { clip } from '../../text/printable.js'
import type { Resumable } from '../lease/resume.js'
import type { EarlierStack } from './stack.js'

/** Where an earlier shift left a task. */
export interface Earlier {
  slot: string
  state: 'complete' | 'dropped' | 'finished' | 'parked' | 'unfinished'
  /** A person's answer or remark, or how its last attempt ended. */
  remark: string | null
  /** A person has asked for it to go on. */
  awaited: boolean
  /** What its workers decided, which stays on its branch. */
  decisions: string[]
  /** The review comments that nobody has answered. */
  comments?: Discussion[]
  /** How a person once undid its work. */
  undone?: string | undefined
  /** Why its finished work is red. */
  failure?: string | undefined
  returned?: Returned | undefined
  stack?: EarlierStack
  resumable?: Resumable | undefined
  /** That shift merged its work, whatever became of it then. */
  hasMerged?: boolean
}

/** What a plan is made from, besides the shift's own ledger. */
export interface PlanFacts {
  tasks: Task[]
  unreadable: { id: string; path: string; reason: string }[]
  active: Set<string>
  complete: Set<string>
  earlier: Map<string, Earlier>
  /** Each name that the tasks use and that is a repo, to that repo's own name. */
  repos: Map<string, string>
  onlyRepo: string | undefined
  /** Each name in a task's `Agent` that this host cannot run, and why. */
  unusableAgents?: Map<string, Refusal>
  /** The `Repo#123` blockers that are known to be closed. */
  closedIssues: Set<string>
  /** Those that the forge could not be asked about, and why. */
  unknownIssues: Map<string, string>
  lanes: Lane[]
}

export interface Planned extends PlanEntry {
  /** Undefined when no file reads as this task. */
  task: Task | undefined
  repos: string[]
  /** The unmerged blockers that it would start on. */
  parents?: string[]
}

const settled = /^(done|complete|shipped|superseded)/
const halted = /^(stale|blocked|issued|in[ _-]progress|proposed|rejected)/

/** Whether a task's `Status` says that nothing is left to do, so that it blocks no other. */
export function isSettled(status: string | null): boolean {
  return settled.test(status ?? '')
}

export function refuseStatus(status: string | null): Refusal | undefined {
  if (status === null || !(isSettled(status) || halted.test(status))) return undefined
  return refusal('status', `its Status is "${clip(status, 60)}"`)
}

/** Whether its `## Task` holds the placeholder, and nothing else but its title. */
export function refusePlaceholder({ text, title }: Task): Refusal | undefined {
  if (!text.includes(promptPlaceholder)) return undefined
  const [, prompt] = text.split(/^## Task\s*$(.*)/ms)
  if (prompt?.replace(promptPlaceholder, '').replace(title, '').trim() !== '') return undefined
  // safeguard: a placeholder does not run
  return refusal('placeholder', 'its prompt is still the placeholder: write what is wanted in its place')
}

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

/** Its `Repos`, else its `Target` if that names a repo, else the only configured repo. */
export function reposOf(task: Task, { repos, onlyRepo }: PlanFacts): string[] | Refusal {
  if (task.repos === null) {
    const implied = repos.get(task.target ?? '') ?? onlyRepo
    return implied ? [implied] : refusal('no-repo', 'it names no repo: add a `Repos:` line, or `Repos: none`')
  }
  const unknown = task.repos.find((name) => !repos.has(name))
  if (unknown) return refusal('no-repo', `its repo "${clip(unknown, 60)}" is neither configured nor beside the Mind`)
  return [...new Set(task.repos.map((name) => repos.get(name) ?? name))]
}

/** What earlier shifts did with a task, which the person's checkout may not show yet. */
export function refuseByHistory(brief: Brief, task: Task, facts: PlanFacts): Refusal | undefined {
  const earlier = facts.earlier.get(task.id)
  if (earlier?.awaited) return undefined
  if (earlier?.state === 'complete') return refusal('complete', `it was completed in ${earlier.slot}`)
  if (facts.complete.has(task.id)) return refusal('complete', 'the Mind has it under complete/')
  if (earlier?.state === 'dropped')
    return refusal('dropped', `it was dropped in ${earlier.slot}: \`retry\` brings it back`)
  if (earlier?.state === 'finished') {
    const next = earlier.failure ? `, but ${clip(earlier.failure, 200)}: \`drop\` it` : ': merge it'
    return refusal('finished-earlier', `it was finished in ${earlier.slot}${next}, or send it back with \`retry\``)
  }
  if (earlier?.state === 'parked')
    return refusal('parked-earlier', `it asked a question in ${earlier.slot}: \`answer\` it first`)
  if ((earlier || facts.active.has(task.id)) && !isNamed(brief, task.id)) {
    return refusal('started-earlier', 'an earlier shift started it: name it to resume its branch')
  }
  return undefined
}

/** Why a task's own file, the brief or this host keeps it from starting. */
export function refuseTask(brief: Brief, task: Task, facts: PlanFacts): Refusal | undefined {
  return refuseScope(brief, task) ?? refuseStatus(task.status) ?? refuseHost(facts.lanes, task)
}
