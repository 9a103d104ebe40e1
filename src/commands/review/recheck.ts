import type { Config } from '../../documents/config.js'
import { type Refusal, refusal } from '../../events/refusals.js'
import { proofMarkdownOf } from '../../projections/digest/proof-markdown.js'
import { groundOf } from '../../projections/merge/stack.js'
import { taskCommand } from '../../projections/review/commands.js'
import { runnerOf } from '../../projections/shift/lookups.js'
import type { Shift, TaskRecord } from '../../projections/shift/state.js'
import { unmergedOf } from '../../projections/shift/task-status.js'
import type { Request } from '../../rules/lease/guards.js'
import { staleDescriptions } from '../../rules/merge/describe.js'
import { refuseUnfinished } from '../../rules/review/merge.js'
import {
  decideRecheck,
  grantRecheck,
  leftToAgents,
  recheckRequest,
  refuseEvidence,
  whyRecheckWaits,
} from '../../rules/review/recheck.js'
import { commandLine } from '../../text/shell.js'
import { capital } from '../../text/wording.js'
import { launch } from '../lease/dispatch.js'
import { awaitEnd, endRecheck, reapLeases } from '../lease/reap.js'
import { inspectHead, recordStep, update } from '../merge/close-out.js'
import { describeChange } from '../merge/describe.js'
import { propagate } from '../merge/refresh.js'
import { actorOf } from '../ports.js'
import type { ShiftContext } from '../shift/context.js'
import { checkForStop } from '../shift/stop-files.js'
import { finishPublishing, taskNow } from './merge-task.js'
import { failureOf, type Outcome, passOn, pollTask, reapEnded, request } from './request.js'
import { requireLatestShift } from './send-back.js'

export interface Rechecked extends Outcome {
  /** What the evidence has against it. Null when it is good. */
  refusal: Refusal | null
  /** The evidence that it lacks, since an agent would have to give it. */
  notRun: ReturnType<typeof leftToAgents>
  /** Its proof, in Markdown. */
  packet: string
}

const pollEvery = 200

const agentsWork = { witness: 'Its witness is prose', review: 'Its reviewer is an agent' }

async function requireNoStop(context: ShiftContext, id: string): Promise<void> {
  if (!(await checkForStop(context))) return
  const mend = `\`${commandLine('resume', context.claim.slot)}\` lifts it`
  throw failureOf(`recheck ${id}`, refusal('stopped', `a STOP is in force; ${mend}`))
}

async function updateAndInspect(context: ShiftContext, config: Config, id: string): Promise<void> {
  const { ports, journal } = context
  const unmerged = () => journal.copy((shift) => unmergedOf(taskNow(shift, id)))
  for (const change of (await unmerged()).filter(({ seen }) => seen?.behind)) {
    ports.warn(`Updating ${change.branch} from ${groundOf(change)}.`)
    await recordStep(context, id, (task) => update(context, config, task, change))
  }
  await pollTask(context, config, id)
  if ((await journal.state()).policy < 2) return
  for (const change of await unmerged())
    await recordStep(context, id, (task) => inspectHead(context, config, task, change))
}

async function gather(
  context: ShiftContext,
  config: Config,
  id: string,
  signal: AbortSignal,
  withHunks: boolean,
): Promise<void> {
  const { ports, journal } = context
  let told: string | undefined
  const isWanted = (next?: Request): boolean => !!next && (withHunks || next.gathers !== 'hunks')
  while (!signal.aborted && isWanted(recheckRequest(await journal.state(), id))) {
    await requireNoStop(context, id)
    const lease = ports.newId()
    const [granted] = await journal.transact(actorOf(ports, 'person'), (it) => grantRecheck(it, id, ports.host, lease))
    if (granted?.type === 'lease.granted') {
      ports.warn(`Its ${runnerOf(granted.data)} is running. Ctrl-C ends it.`)
      await launch(context, config, lease)
      ports.warn(`${capital((await awaitEnd(context, lease, config, signal)).reason)}.`)
      continue
    }
    const why = whyRecheckWaits(journal.lastKnown(), id)
    if (why && why !== told) ports.warn(`Waiting: ${why}.`)
    told = why
    await ports.clock.sleep(pollEvery, signal)
    await reapLeases(context)
  }
}

function conclusion(shift: Shift, task: TaskRecord, refused: Refusal | undefined): string {
  const { id, hold } = task
  if (refused) return `The evidence for ${id} is not good: ${refused.reason}.`
  if (unmergedOf(task).length === 0) return `The evidence for ${id} is good, and it has nothing to merge.`
  const watcher = shift.closed
    ? ''
    : ` A watcher ${hold && !hold.waiting ? `holds it: ${hold.reason}` : 'may merge it'}.`
  return `The evidence for ${id} is good.${watcher}\nNext: \`${taskCommand(shift, 'merge', id)}\``
}

/** Updates a finished task's branches and runs its plain commands again. It starts no agent, and merges nothing. */
export async function recheckTask(
  context: ShiftContext,
  id: string,
  signal: AbortSignal,
  { withHunks = true } = {},
): Promise<Rechecked> {
  const { ports, journal, mind } = context
  const [what, config, holder] = [`recheck ${id}`, await mind.config(), await ports.processes.self()]
  await requireLatestShift(context, id, what)
  await reapEnded(context, id)
  await request(context, what, (shift) => refuseUnfinished(shift, id) ?? [])
  await requireNoStop(context, id)
  await finishPublishing(context, config, id, what)
  await pollTask(context, config, id)
  await request(context, what, (shift) => decideRecheck(shift, id, holder))
  try {
    await updateAndInspect(context, config, id)
    await gather(context, config, id, signal, withHunks)
    await pollTask(context, config, id)
  } catch (error) {
    await endRecheck(context, id, holder)
    await propagate(context)
    throw error
  }
  await endRecheck(context, id, holder)
  for (const on of staleDescriptions(await journal.state(), ports.host)) {
    if (on.task === id) await describeChange(context, config, on)
  }
  const shift = await journal.copy((whole) => whole)
  const task = taskNow(shift, id)
  const [refused, notRun] = [refuseEvidence(shift, task), leftToAgents(shift, task)]
  const lines = [
    ...notRun.map((kind) => `${agentsWork[kind]}, so it was not run again, and has no verdict on this commit.`),
    conclusion(shift, task, refused),
  ]
  const outcome = await passOn(context, { changed: true, message: lines.join('\n') })
  return { ...outcome, refusal: refused ?? null, notRun, packet: proofMarkdownOf(shift, task) }
}
