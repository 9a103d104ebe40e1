import type { Config } from '../../documents/config.js'
import type { DataOf } from '../../events/vocabulary.js'
import { minute } from '../../limits.js'
import type { Shift } from '../../projections/shift/state.js'
import { issueOf } from '../../rules/plan/blockers.js'
import type { PlanFacts } from '../../rules/plan/facts.js'
import { planTasks } from '../../rules/plan/plan.js'
import { since } from '../../rules/time.js'
import type { ShiftRef } from '../handle.js'
import type { World } from '../world.js'
import { earlierWork } from './history.js'

interface Survey {
  facts: PlanFacts
  /** What the forge has just said of blockers. */
  answers: DataOf<'blocker.seen'>[]
}

const askAgainAfter = 10 * minute

async function resolveRepos(
  world: World,
  config: Config,
  mindRoot: string,
  names: Set<string>,
): Promise<Map<string, string>> {
  const repos = new Map<string, string>()
  for (const name of names) {
    const repo = await world.worktrees.find(config, mindRoot, name)
    if (repo) repos.set(name, repo.name)
  }
  return repos
}

/** The forge is asked only about blockers that alone hold a task back, and about each only now and then. */
async function askForge(
  world: World,
  ref: ShiftRef,
  config: Config,
  shift: Shift,
  facts: PlanFacts,
): Promise<Survey['answers']> {
  if (!facts.tasks.some((task) => task.blockedBy.some(issueOf))) return []
  const held = planTasks(shift, facts).filter(({ code }) => code === 'blocked')
  const answers: Survey['answers'] = []
  for (const blocker of new Set(held.flatMap(({ task }) => task?.blockedBy ?? []))) {
    const issue = issueOf(blocker)
    const known = shift.blockers.get(blocker)
    if (!issue || known?.closed || (known && since(known.at, world.clock.now()) < askAgainAfter)) continue
    const find = (name: string) => world.worktrees.find(config, ref.mind, name)
    // Somebody else's repo is looked for on the host of ours.
    const neighbour = issue.slug && config.repos.find(({ forge }) => forge === 'github')
    const repo = (await find(issue.repo)) ?? (neighbour && (await find(neighbour.name)))
    if (repo) answers.push({ blocker, closed: await world.tracker.isClosed(repo, issue.number, issue.slug) })
  }
  return answers
}

/** Looks at all that a plan is made from. It changes nothing. */
export async function survey(world: World, ref: ShiftRef, config: Config, shift: Shift): Promise<Survey> {
  const [shelf, earlier] = await Promise.all([world.mind(ref.mind, ref.config).shelf(config), earlierWork(world, ref)])
  const tasks = [...shelf.tasks, ...[...shift.tasks.values()].map(({ document }) => document)]
  const names = new Set(tasks.flatMap((task) => task.repos ?? task.target ?? []))
  const facts: PlanFacts = {
    ...shelf,
    earlier,
    repos: await resolveRepos(world, config, ref.mind, names),
    onlyRepo: config.repos.length === 1 ? config.repos[0]?.name : undefined,
    closedIssues: new Set([...shift.blockers].filter(([, { closed }]) => closed).map(([blocker]) => blocker)),
    lanes: config.lanes,
  }
  const answers = await askForge(world, ref, config, shift, facts)
  for (const { blocker } of answers.filter(({ closed }) => closed)) facts.closedIssues.add(blocker)
  return { facts, answers }
}
