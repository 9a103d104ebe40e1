// Gathers what a session's prompt says.

import { join } from 'node:path'
import { commentsPrompt } from '../../documents/templates/comments.js'
import { type AgentRole, type ChangeToReview, type Judging, promptOf } from '../../documents/templates/session.js'
import { resumeFailed } from '../../events/session.js'
import { inspectionOf } from '../../projections/evidence/lookups.js'
import { tasksUnder } from '../../projections/merge/stack.js'
import { hostOf } from '../../projections/shift/lookups.js'
import type { Lease, Shift, TaskRecord } from '../../projections/shift/state.js'
import { unmergedOf } from '../../projections/shift/task-status.js'
import { claimsNewBehaviour } from '../../rules/evidence/guards.js'
import type { Ports } from '../ports.js'
import type { ShiftContext } from '../shift/context.js'
import type { Job } from './job.js'

function lastAttemptBefore(shift: Shift, current: Lease): { ending: string; output: string } | undefined {
  const last = [...shift.leases.values()].findLast(
    ({ task, role, end, process }) =>
      task === current.task && role === 'work' && end && end.code !== resumeFailed && process,
  )
  return last?.end ? { ending: last.end.reason, output: last.exit?.output ?? '' } : undefined
}

function judgingOf(shift: Shift, lease: Lease, task: TaskRecord, { repos }: Job): Judging {
  const isInspected = shift.policy >= 2 && repos.length > 0
  return {
    checks: repos.flatMap(({ check }) => (check ? [check] : [])),
    isInspected,
    claimsNewBehaviour: claimsNewBehaviour(task.document),
    isReviewed: isInspected && !!hostOf(shift, lease.host).settings?.reviewer,
  }
}

async function changesToReview(ports: Ports, task: TaskRecord, job: Job): Promise<ChangeToReview[]> {
  const changes: ChangeToReview[] = []
  for (const repo of job.repos) {
    const change = unmergedOf(task).find((it) => it.repo === repo.name)
    if (!change) continue
    const { from, oldTests } = inspectionOf(change, change.head) ?? { from: change.from, oldTests: [] }
    const diff = await ports.worktrees.diff(repo, from, change.head, change.base)
    changes.push({ repo: repo.name, folder: join(job.workspace, repo.name), from, head: change.head, oldTests, diff })
  }
  return changes
}

/** Only a worker is told of the attempts before it: no worker's account reaches a witness or a reviewer. */
export async function promptFor(
  { ports, mind }: ShiftContext,
  shift: Shift,
  lease: Lease,
  role: AgentRole,
  job: Job,
): Promise<string> {
  const remark = [lease.remark, commentsPrompt(lease.comments)].filter(Boolean).join('\n\n') || null
  const task = shift.tasks.get(lease.task)
  return promptOf(role, await mind.read(`batches/templates/${role}.md`), {
    task: task?.document,
    brief: shift.brief,
    mind: mind.root,
    folders: job.repos.map(({ name, folder = '' }) => join(job.workspace, name, folder)),
    remark,
    resumedFor: lease.resumes && lease.cause,
    lastAttempt: role === 'work' ? lastAttemptBefore(shift, lease) : undefined,
    stackedOn: task && role === 'work' ? tasksUnder(shift, task) : undefined,
    judging: task && role === 'work' ? judgingOf(shift, lease, task, job) : undefined,
    changes: task && role === 'review' ? await changesToReview(ports, task, job) : undefined,
  })
}
