import { join } from 'node:path'
import type { Config } from '../../documents/config.js'
import { promptOf } from '../../documents/templates/session.js'
import { witnessCommandOf } from '../../events/task.js'
import { causeOf, Failure, messageOf } from '../../failure.js'
import type { Lease, Shift } from '../../projections/shift/state.js'
import { reapUnspawned } from '../../rules/leases/reap.js'
import type { Handle } from '../handle.js'
import { actorOf } from '../world.js'
import { agentFor } from './agents.js'
import { agentJob, commandJob, type Job, repoNamed, workspaceOf } from './job.js'
import { leaseFolder } from './lease-record.js'

async function jobOf(handle: Handle, config: Config, shift: Shift, lease: Lease): Promise<Job> {
  const { world } = handle
  const task = shift.tasks.get(lease.task)
  const folder = leaseFolder(handle, lease.lease).path
  const names = lease.role === 'work' ? (task?.repos ?? []) : lease.heads.map(({ repo }) => repo)
  const repos = await Promise.all(names.map((name) => repoNamed(handle, config, name)))
  const workspace = lease.role === 'work' ? workspaceOf(handle, lease.task) : join(folder, 'checkout')
  if (!lease.agent) {
    const command =
      lease.role === 'check' ? repos[0]?.check : task && ['sh', '-c', witnessCommandOf(task.document) ?? 'false']
    if (command) return commandJob(config, command, { repos, workspace })
    throw new Failure('no-check', `The repo ${names[0]} no longer has a \`check\` command.`)
  }
  const agent = agentFor(config, shift.brief, lease.role)
  if ('code' in agent) throw new Failure(agent.code, agent.reason)
  const job = agentJob(world, config, agent, { repos, workspace }, folder)
  await world.processes.require(job.command[0] ?? '', config.folder)
  return job
}

async function promptFor({ mind }: Handle, shift: Shift, lease: Lease, job: Job): Promise<string> {
  if (!lease.agent || lease.role === 'check') return ''
  const task = shift.tasks.get(lease.task)
  return promptOf(lease.role, await mind.read(`batches/templates/${lease.role}.md`), {
    task: task?.document,
    brief: shift.brief,
    mind: mind.root,
    folders: job.repos.map(({ name }) => join(job.workspace, name)),
    remark: lease.remark,
    lastAttempt: lease.role === 'work' ? lastAttemptBefore(shift, lease) : undefined,
  })
}

function lastAttemptBefore(shift: Shift, current: Lease): { ending: string; output: string } | undefined {
  const last = [...shift.leases.values()].findLast(
    ({ task, role, end, process }) => task === current.task && role === 'work' && end && process,
  )
  return last?.end ? { ending: last.end.reason, output: last.exit?.output ?? '' } : undefined
}

/** Hands a granted lease to a supervisor. If that cannot be done the lease is given back, and this returns false. */
export async function launch(handle: Handle, config: Config, id: string): Promise<boolean> {
  const { world, journal, claim } = handle
  const shift = await journal.copy((whole) => whole)
  const lease = shift.leases.get(id)
  const folder = leaseFolder(handle, id)
  if (!lease) return false
  try {
    const job = await jobOf(handle, config, shift, lease)
    await folder.create(job, await promptFor(handle, shift, lease, job))
    if (await world.home.stopFile(claim.slot)) throw new Failure('stopped', 'a STOP came first')
    await world.processes.supervise(claim.slot, id, folder.files.supervisorLog)
    return true
  } catch (error) {
    await journal.transact(actorOf(world, 'watcher'), ({ leases }) =>
      reapUnspawned(leases.get(id), messageOf(error), causeOf(error).code),
    )
    return false
  }
}
