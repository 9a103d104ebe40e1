import type { Config } from '../../documents/config.js'
import type { Heads } from '../../events/lease.js'
import { refusal } from '../../events/refusals.js'
import { limits, second } from '../../limits.js'
import { whyStale } from '../../projections/evidence/lookups.js'
import { changeOf } from '../../projections/shift/lookups.js'
import type { Shift, TaskRecord } from '../../projections/shift/state.js'
import { unmergedOf } from '../../projections/shift/task-status.js'
import type { OnChange } from '../../rules/merge/land.js'
import {
  refuseAlone,
  refusePersonsMerge,
  refuseStale,
  refuseUnfinished,
  requestMerge,
} from '../../rules/review/merge.js'
import { decideReading, refuseUnknownTask } from '../../rules/review/verdicts.js'
import { shortCommit } from '../../text/wording.js'
import { repoNamed } from '../lease/job.js'
import { publish, recordStep, seal, tidy } from '../merge/close-out.js'
import { carryOut, isAbandoned, poll } from '../merge/land.js'
import { propagate } from '../merge/refresh.js'
import type { ShiftContext } from '../shift/context.js'
import { followLanded } from './follow-landed.js'
import { failureOf, type Outcome, passOn, pollTask, reapEnded, request } from './request.js'

/** A task that the shift is known to have. */
export function taskNow(shift: Shift, id: string): TaskRecord {
  const task = shift.tasks.get(id)
  if (!task) throw failureOf(`merge ${id}`, refuseUnknownTask(shift, id))
  return task
}

/** Does what is left of a close-out that a STOP, a crash or the network cut short. */
export async function finishPublishing(context: ShiftContext, config: Config, id: string, what: string): Promise<void> {
  const { result, host } = taskNow(context.journal.lastKnown(), id)
  if (result?.changes.every((change) => change.publishedAt)) return
  if (host !== context.ports.host) {
    const elsewhere = refusal('other-host', `its work is unpublished, on ${host}. Run this there`)
    throw failureOf(what, elsewhere)
  }
  if (!result) await recordStep(context, id, (task) => seal(context, config, task))
  const changes = await context.journal.copy(({ tasks }) => tasks.get(id)?.result?.changes ?? [])
  for (const change of changes.filter(({ merge, publishedAt }) => !merge && !publishedAt)) {
    await recordStep(context, id, (task) => publish(context, config, task, change))
  }
  await recordStep(context, id, (task) => tidy(context, config, task))
}

/** Merges into one repo go one at a time. One whose maker is gone, or that is queued, only the forge can settle. */
async function awaitTurn(context: ShiftContext, config: Config, repo: string): Promise<void> {
  const { ports, journal } = context
  for (let waited = 0; waited < limits.mergeWaitMs; waited += second) {
    const rival = await journal.copy(({ merging }) => merging.get(repo))
    if (!rival) return
    if (rival.queued || (await isAbandoned(context, rival))) return poll(context, config, { task: rival.task, repo })
    await ports.clock.sleep(second)
  }
}

/** Says what became of one repo's change. */
async function mergeChange(context: ShiftContext, config: Config, on: OnChange, reviewed: Heads): Promise<string> {
  const what = `merge ${on.task}`
  const [repo, holder] = [await repoNamed(context, config, on.repo), await context.ports.processes.self()]
  await awaitTurn(context, config, on.repo)
  const [intent] = await request(context, what, (shift) => requestMerge(shift, on, reviewed, holder))
  const result = intent?.type === 'merge.requested' ? await carryOut(context, repo, intent) : undefined
  if (result && 'refused' in result)
    throw failureOf(`${what} into ${on.repo}`, refusal('merge-refused', result.refused))
  const change = changeOf(await context.journal.state(), on)
  if (!change?.merge)
    return `${on.task} is in the merge queue of ${on.repo}. \`shiftledger status --refresh\` follows it.`
  const where = `into ${change.base} of ${on.repo} as ${shortCommit(change.merge.commit)}`
  return result ? `Merged ${on.task} ${where}.` : `${on.task} was already merged ${where}.`
}

async function mergeChanges(
  context: ShiftContext,
  config: Config,
  id: string,
  reviewed: Heads,
  anyway: boolean,
): Promise<Outcome> {
  await pollTask(context, config, id)
  await request(
    context,
    `merge ${id}`,
    (shift) =>
      refuseAlone(shift, id) ??
      refusePersonsMerge(shift, id, reviewed) ??
      (anyway ? undefined : refuseStale(shift, taskNow(shift, id))) ??
      [],
  )
  const task = taskNow(context.journal.lastKnown(), id)
  const changed = unmergedOf(task).length > 0
  const stale = whyStale(task)
  const lines: string[] = []
  const repos = task.result?.changes.map(({ repo }) => repo) ?? []
  const heads = await followLanded(context, config, id, reviewed)
  for (const repo of repos) lines.push(await mergeChange(context, config, { task: id, repo }, heads))
  if (stale) lines.push(`Note that ${stale}: nothing has checked the two together.`)
  if (changed) await request(context, `merge ${id}`, (shift) => decideReading(shift, id, 'merged'))
  return { changed, message: lines.join('\n') }
}

/**
 * A person's merge of every repo of a task, which no cap counts and no STOP prevents. It merges only the `reviewed`
 * heads: left out, those that the ledger held before this call looked at the forge. Stale evidence refuses it,
 * unless the person says to merge `anyway`.
 */
export async function mergeTask(context: ShiftContext, id: string, reviewed?: Heads, anyway = false): Promise<Outcome> {
  await reapEnded(context, id)
  const shift = await context.journal.state()
  const [{ milestone }, refused] = [shift, refuseUnfinished(shift, id)]
  if (refused) throw failureOf(`merge ${id}`, refused)
  const config = await context.mind.config()
  try {
    await finishPublishing(context, config, id, `merge ${id}`)
    const heads = reviewed ?? (await context.journal.copy(({ tasks }) => tasks.get(id)?.result?.heads ?? []))
    return await passOn(context, await mergeChanges(context, config, id, heads, anyway))
  } catch (error) {
    // An earlier repo may have merged, or the look may have found a revert.
    if (context.journal.lastKnown().milestone > milestone) await propagate(context)
    throw error
  }
}
