import type { Config } from '../../documents/config.js'
import { causeOf, Failure, messageOf } from '../../failure.js'
import type { Lease, Shift, TaskRecord } from '../../projections/shift/state.js'
import { admit } from '../../rules/lease/admit.js'
import { reapUnspawned } from '../../rules/lease/reap.js'
import type { Planned } from '../../rules/plan/eligibility.js'
import { countUnlisted, listedIn, planTasks, recordPlan } from '../../rules/plan/plan.js'
import { stackOf } from '../../rules/plan/stack.js'
import { followEarlier } from '../comments/earlier.js'
import { placeOfEvidence } from '../evidence/checkouts.js'
import { evidenceJob } from '../evidence/job.js'
import { gatherPlanFacts } from '../plan/facts.js'
import { confirmIssues } from '../plan/watch-issues.js'
import { actorOf } from '../ports.js'
import type { ShiftContext } from '../shift/context.js'
import { watchSettings } from '../shift/git-settings.js'
import { suspendOnOtherBranch } from '../shift/terms.js'
import type { LockedTick } from '../shift/tick-lock.js'
import { agentFor, castForLeases } from './agents.js'
import { agentJob, type Job, repoNamed, workspaceOf } from './job.js'
import { promptFor } from './prompt.js'
import { leaseFolder } from './record.js'
import { type Place, sandboxOf } from './sandbox.js'

interface Granted {
  lease: Lease
  task: TaskRecord | undefined
  where: Omit<Place, 'repos'>
  /** Only an agent's prompt needs it, and a copy costs more with each task. */
  shift: Shift | null
}

function grantedOf(context: ShiftContext, shift: Shift, id: string): Granted | undefined {
  const lease = shift.leases.get(id)
  if (!lease) return undefined
  const task = shift.tasks.get(lease.task)
  // A task with no repo has only its folder to be judged by.
  const isInPlace = lease.role === 'work' || task?.repos.length === 0
  const where = {
    ...(isInPlace ? { workspace: workspaceOf(context, lease.task) } : placeOfEvidence(context, shift, lease)),
    ...(task?.parents && { stack: stackOf(shift, task) }),
    isCandidate: task?.result?.changes.some(({ candidate }) => candidate) ?? false,
    isTasksOwn: lease.role === 'work',
  }
  return { lease, task, where, shift: lease.agent && shift }
}

/** A lease's job, and what it gets on its standard input. */
async function jobOf(
  context: ShiftContext,
  config: Config,
  { lease, task, where, shift }: Granted,
): Promise<{ job: Job; input: string }> {
  const { ports } = context
  const folder = leaseFolder(context, lease.lease).path
  const names = lease.role === 'work' ? (task?.repos ?? []) : lease.heads.map(({ repo }) => repo)
  const repos = await Promise.all(names.map((name) => repoNamed(context, config, name)))
  const place = { repos, ...where, sandbox: sandboxOf(ports, config, context.claim.mind) }
  if (!lease.agent || !shift) return evidenceJob(config, task, lease, place)
  const role = lease.gathers === 'review' ? 'review' : lease.role
  const agent = agentFor(config, shift.brief, role, lease.agent.name)
  if ('code' in agent) throw new Failure(agent.code, agent.reason)
  const job = agentJob(ports, config, agent, place, folder, lease.resumes?.session)
  await ports.processes.require(agent.command?.[0] ?? job.command[0] ?? '', config.folder)
  return { job, input: role === 'check' ? '' : await promptFor(context, shift, lease, role, job) }
}

/** Hands a granted lease to a supervisor. If that cannot be done the lease is given back, and this returns false. */
export async function launch(context: ShiftContext, config: Config, id: string): Promise<boolean> {
  const { ports, journal, claim } = context
  const granted = await journal.copy((shift) => grantedOf(context, shift, id))
  const folder = leaseFolder(context, id)
  if (!granted) return false
  try {
    const { job, input } = await jobOf(context, config, granted)
    await folder.create(job, input)
    if (await ports.home.stopFile(claim.slot)) throw new Failure('stopped', 'a STOP came first')
    await ports.processes.supervise(claim.slot, id, folder.files.supervisorLog)
    return true
  } catch (error) {
    await journal.transact(actorOf(ports, 'watcher'), ({ leases }) =>
      reapUnspawned(leases.get(id), messageOf(error), causeOf(error).code),
    )
    return false
  }
}

/**
 * Reads the Mind's tasks, once. The result plans, then leases and spawns all that the caps allow, as often as it is
 * called in this turn.
 */
export async function prepareDispatch(locked: LockedTick, config: Config): Promise<() => Promise<void>> {
  const { ports, journal, claim, tick } = locked
  const { host } = ports
  const { facts, answers } = await gatherPlanFacts(ports, claim, config, await journal.copy((whole) => whole))
  if (await suspendOnOtherBranch(locked)) return async () => undefined
  await locked.decide('watcher', () => answers.map((data) => ({ type: 'blocker.seen', data })))
  facts.earlier = await followEarlier(locked, config, facts.earlier)
  const tried = new Set<string>()
  const asked = new Set(answers.map(({ blocker }) => blocker))

  async function grant(plan: Planned[]): Promise<boolean> {
    const lease = ports.newId()
    const events = await locked.decide('watcher', (shift, now) => {
      const agents = castForLeases(config, shift.brief)
      const checked = config.repos.filter(({ check }) => check).map(({ name }) => name)
      return admit(shift, { host, tick, lease, plan, earlier: facts.earlier, agents, tried, checked }, now)
    })
    const granted = events.find((event) => event.type === 'lease.granted')?.data
    if (!granted) return events.some((event) => event.type === 'task.carried')
    // A repo beside the Mind is not known until its first lease.
    await watchSettings(locked, config)
    if (!(await launch(locked, config, lease))) tried.add(granted.task)
    else if (granted.role === 'work') locked.spawned.push(granted.task)
    return true
  }

  return async () => {
    await confirmIssues(locked, config, facts, asked)
    let plan: Planned[] = []
    await locked.decide('watcher', (shift) => {
      const whole = planTasks(shift, facts)
      plan = listedIn(shift, whole)
      return recordPlan(shift, host, plan, countUnlisted(whole, plan))
    })
    while (await grant(plan));
  }
}
