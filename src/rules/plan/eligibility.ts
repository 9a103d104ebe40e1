import type { Brief } from '../../events/brief.js'
import type { Refusal } from '../../events/refusals.js'
import { refusal } from '../../events/refusals.js'
import type { Task } from '../../events/task.js'
import { clip } from '../../projections/text.js'
import type { PlanFacts } from './facts.js'
import { isNamed, refuseHost, refuseScope } from './scope.js'
import { refuseStatus } from './status.js'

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
  if (earlier?.state === 'finished') {
    return refusal('finished-earlier', `it was finished in ${earlier.slot}: merge it, or send it back with \`retry\``)
  }
  if (earlier?.state === 'parked')
    return refusal('parked-earlier', `it was parked in ${earlier.slot}: \`answer\` it first`)
  if ((earlier || facts.active.has(task.id)) && !isNamed(brief, task.id)) {
    return refusal('started-earlier', 'an earlier shift started it: name it to resume its branch')
  }
  return undefined
}

/** Why a task's own file, the brief or this host keeps it from starting. */
export function refuseTask(brief: Brief, task: Task, facts: PlanFacts): Refusal | undefined {
  return refuseScope(brief, task) ?? refuseStatus(task.status) ?? refuseHost(facts.lanes, task)
}
