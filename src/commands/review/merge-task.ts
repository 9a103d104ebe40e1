import type { Config } from '../../documents/config.js'
import { refusal } from '../../events/refusals.js'
import type { Heads } from '../../events/shift/leases.js'
import { limits, second } from '../../limits.js'
import { changeOf } from '../../projections/shift/lookups.js'
import type { TaskRecord } from '../../projections/shift/state.js'
import { unmergedOf } from '../../projections/standing.js'
import { shortCommit } from '../../projections/text.js'
import type { OnChange } from '../../rules/close-out/merge.js'
import { refusePersonsMerge, refuseUnfinished, requestMerge } from '../../rules/review/merge.js'
import { refuseUnknown } from '../../rules/review/ruling.js'
import { decideReading } from '../../rules/review/verdicts.js'
import { look } from '../close-out/look.js'
import { carryOut } from '../close-out/merge.js'
import { publish, recordStep, seal, tidy } from '../close-out/publish.js'
import { propagate } from '../close-out/refresh.js'
import type { Handle } from '../handle.js'
import { repoNamed } from '../sessions/job.js'
import { isGone } from '../shift/turn.js'
import { lookAtTask, reapEnded } from './look-at-task.js'
import { failureOf, type Outcome, passOn, request } from './request.js'

/** A task that the shift is known to have. */
function taskNow({ journal }: Handle, id: string): TaskRecord {
  const shift = journal.lastKnown()
  const task = shift.tasks.get(id)
  if (!task) throw failureOf(`merge ${id}`, refuseUnknown(shift, id))
  return task
}

/** Does what is left of a close-out that a STOP, a crash or the network cut short. */
async function finishPublishing(handle: Handle, config: Config, id: string): Promise<void> {
  const { result, host } = taskNow(handle, id)
  if (result?.changes.every((change) => change.publishedAt)) return
  if (host !== handle.world.host) {
    const elsewhere = refusal('other-host', `its work is unpublished, on ${host}. Merge it there`)
    throw failureOf(`merge ${id}`, elsewhere)
  }
  if (!result) await recordStep(handle, id, (task) => seal(handle, config, task))
  const changes = await handle.journal.copy(({ tasks }) => tasks.get(id)?.result?.changes ?? [])
  for (const change of changes.filter(({ merge, publishedAt }) => !merge && !publishedAt)) {
    await recordStep(handle, id, (task) => publish(handle, config, task, change))
  }
  await recordStep(handle, id, (task) => tidy(handle, config, task))
}

/** Merges into one repo go one at a time. One whose maker is gone, or that is queued, only the forge can settle. */
async function awaitTurn(handle: Handle, config: Config, repo: string): Promise<void> {
  const { world, journal } = handle
  for (let waited = 0; waited < limits.mergeWaitMs; waited += second) {
    const rival = await journal.copy(({ merging }) => merging.get(repo))
    if (!rival) return
    if (rival.queued || (await isGone(world, rival.holder))) return look(handle, config, { task: rival.task, repo })
    await world.clock.sleep(second)
  }
}

/** Says what became of one repo's change. */
async function mergeChange(handle: Handle, config: Config, on: OnChange, reviewed: Heads): Promise<string> {
  const what = `merge ${on.task}`
  const [repo, holder] = [await repoNamed(handle, config, on.repo), await handle.world.processes.self()]
  await awaitTurn(handle, config, on.repo)
  const [intent] = await request(handle, what, (shift) => requestMerge(shift, on, reviewed, holder))
  const result = intent?.type === 'merge.requested' ? await carryOut(handle, repo, intent) : undefined
  if (result && 'refused' in result)
    throw failureOf(`${what} into ${on.repo}`, refusal('merge-refused', result.refused))
  const change = changeOf(await handle.journal.state(), on)
  if (!change?.merge)
    return `${on.task} is in the merge queue of ${on.repo}. \`shiftledger status --refresh\` follows it.`
  const where = `into ${change.base} of ${on.repo} as ${shortCommit(change.merge.commit)}`
  return result ? `Merged ${on.task} ${where}.` : `${on.task} was already merged ${where}.`
}

async function mergeChanges(handle: Handle, config: Config, id: string, reviewed: Heads): Promise<Outcome> {
  await lookAtTask(handle, config, id)
  await request(handle, `merge ${id}`, (shift) => refusePersonsMerge(shift, id, reviewed) ?? [])
  const task = taskNow(handle, id)
  const changed = unmergedOf(task).length > 0
  const lines: string[] = []
  for (const { repo } of task.result?.changes ?? [])
    lines.push(await mergeChange(handle, config, { task: id, repo }, reviewed))
  if (changed) await request(handle, `merge ${id}`, (shift) => decideReading(shift, id, 'merged'))
  return { changed, message: lines.join('\n') }
}

/**
 * A person's merge of every repo of a task, which no cap counts and no STOP prevents. It merges only the `reviewed`
 * heads: left out, those that the ledger held before this call looked at the forge.
 */
export async function mergeTask(handle: Handle, id: string, reviewed?: Heads): Promise<Outcome> {
  await reapEnded(handle, id)
  const shift = await handle.journal.state()
  const [{ milestone }, refused] = [shift, refuseUnfinished(shift, id)]
  if (refused) throw failureOf(`merge ${id}`, refused)
  const config = await handle.mind.config()
  try {
    await finishPublishing(handle, config, id)
    const heads = reviewed ?? (await handle.journal.copy(({ tasks }) => tasks.get(id)?.result?.heads ?? []))
    return await passOn(handle, await mergeChanges(handle, config, id, heads))
  } catch (error) {
    // An earlier repo may have merged, or the look may have found a revert.
    if (handle.journal.lastKnown().milestone > milestone) await propagate(handle)
    throw error
  }
}
