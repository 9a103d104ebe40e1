import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { inTemporaryFolder } from '../../adapters/files.js'
import type { Mind } from '../../adapters/ports/mind.js'
import { briefTemplate } from '../../documents/templates/brief.js'
import type { Brief } from '../../events/brief.js'
import { Failure } from '../../failure.js'
import { limits, minute } from '../../limits.js'
import { childrenOf } from '../../rules/plan/stack.js'
import { refuseUncalibrated } from '../../rules/shift/terms.js'
import { carriedTerms, type Terms, unfinishedTasks } from '../../rules/start/carry-over.js'
import { isoTime } from '../../text/wording.js'
import type { Check } from '../doctor/check.js'
import { doctor } from '../doctor/doctor.js'
import { refreshMind } from '../merge/refresh.js'
import { checkBrief } from '../plan/check-brief.js'
import { earlierWork } from '../plan/facts.js'
import { nextSlot } from '../plan/new-brief.js'
import { readBrief, recordPath } from '../plan/read-brief.js'
import type { Ports } from '../ports.js'
import { shiftsOf } from '../review/stats.js'
import type { MindRef, ShiftRef } from '../shift/context.js'
import { otherOpenShift, refuseWhileOpen } from '../shift/open-guards.js'
import { type OwedReview, owedReview } from './review-minutes.js'
import { addAskedFor, type NightTask, removeNew, stillOpen, type TaskWishes } from './tasks.js'

export interface NightRequest extends TaskWishes {
  /** The end of the grant, as an ISO time. */
  until: string
  /** False leaves out the work that earlier shifts did not finish. */
  carryOver?: boolean
  /** Each replaces the last brief's. */
  caps?: Partial<Terms>
  signal: AbortSignal
}

interface Outlook {
  title: string
  /** Whether it can start tonight. A warning says why not. */
  runs: boolean
  unattended: boolean
  /** Why it will wait for a person to merge it. */
  reason: string | null
}

/** A night as it would be. Nothing of it can run until it is granted. */
export interface Proposal extends ShiftRef {
  /** It may be granted: there is no error, and no check failed. */
  ok: boolean
  reviewAt: string
  /** The brief, as it will be written and as it reads. */
  text: string
  caps: Brief
  tasks: (NightTask & Outlook)[]
  review: OwedReview | null
  checks: Check[]
  errors: string[]
  warnings: string[]
}

/** The last brief, and the tasks that earlier shifts left to go on with. */
export async function lookBack(
  ports: Ports,
  mind: Mind,
  ref: Omit<ShiftRef, 'brief'>,
): Promise<{ last?: Brief; left: NightTask[] }> {
  const shifts = await shiftsOf(ports, ref, limits.shiftsRemembered)
  const record = (await mind.slots()).at(-1)
  const last = shifts.at(-1)?.brief ?? (record ? (await readBrief(mind, recordPath(record), 0)).brief : undefined)
  const unfinished = unfinishedTasks(shifts, last)
  const earlier = await earlierWork(ports, ref)
  const awaited = [...earlier].flatMap(([id, work]) => (work.awaited ? id : []))
  const ids = [...unfinished, ...awaited]
  return { last, left: await stillOpen(mind, [...ids, ...childrenOf(earlier, ids)], new Set(awaited)) }
}

/** The brief's problems are listed by themselves, and a worker that `--agent` has replaced stands in nobody's way. */
function isAboutTonight({ name }: Check, brief: Brief | null): boolean {
  return name !== 'brief' && !(name === 'agent worker' && brief?.workerBackend && brief.workerBackend !== 'worker')
}

/** The brief is tried from a temporary folder, since a timer or a service would run one that lay in the Mind. */
function examine(ports: Ports, mind: Mind, ref: ShiftRef, text: string, signal: AbortSignal) {
  return inTemporaryFolder(async (folder) => {
    const trial = { ...ref, brief: join(folder, `${ref.slot}.md`) }
    await writeFile(trial.brief, text)
    const checked = await checkBrief(ports, trial, ports.clock.now())
    const { checks } = checked.brief
      ? await doctor(ports, mind, trial, { trialPush: false, live: false, signal })
      : { checks: [] }
    return { ...checked, checks: checks.filter((check) => isAboutTonight(check, checked.brief)) }
  })
}

async function proposeWith(ports: Ports, ref: ShiftRef, request: NightRequest, tasks: NightTask[]): Promise<Proposal> {
  const mind = ports.mind(ref.mind, ref.config)
  const { last, left } = await lookBack(ports, mind, ref)
  await addAskedFor(ports, ref, request, tasks)
  if (request.carryOver !== false) tasks.push(...left.filter((task) => !tasks.some(({ id }) => id === task.id)))
  if (tasks.length === 0) {
    const mend = 'Name some work, as in: shiftledger start "Fix the parser" --until 7am'
    throw new Failure('no-task', `No task is named, and none is left to carry over. ${mend}`)
  }
  const [now, reviewAt] = [ports.clock.now(), request.until]
  const given = Object.entries(request.caps ?? {}).filter(([, value]) => value !== undefined)
  const text = briefTemplate({
    ...carriedTerms(last, tasks.length),
    ...Object.fromEntries(given),
    slot: ref.slot,
    dispatched: isoTime(now - (now % minute)),
    reviewAt,
    tasks: tasks.map(({ path }) => path),
    candidates: [],
  })
  const review = await owedReview(ports, ref)
  const { brief, checks, ...checked } = await examine(ports, mind, ref, text, request.signal)
  const settledByGrant = review && refuseUncalibrated(review.slot).reason
  const errors = checked.errors.map(({ message }) => message).filter((message) => message !== settledByGrant)
  if (!brief) throw new Failure('usage', errors.join('\n'))
  if (errors.length === 0 && checked.tasks.length === 0) errors.push('None of these tasks can start.')
  const titles = new Map((await mind.catalog(await mind.config())).tasks.map(({ id, title }) => [id, title]))
  const outlookOf = (id: string): Outlook => {
    const found = checked.tasks.find((task) => task.id === id)
    return {
      title: titles.get(id) ?? id,
      runs: found !== undefined,
      unattended: found?.unattended ?? false,
      reason: found?.reason ?? null,
    }
  }
  return {
    ...ref,
    ok: errors.length === 0 && checks.every(({ status }) => status !== 'failed'),
    reviewAt,
    text,
    caps: brief,
    tasks: tasks.map((task) => ({ ...task, ...outlookOf(task.id) })),
    review,
    checks,
    errors,
    warnings: checked.warnings.map(({ message }) => message).filter((message) => !message.startsWith('no task would')),
  }
}

/** Writes the new tasks, drafts a brief for them and for the unfinished ones, and tries all that it depends on. */
export async function proposeNight(
  ports: Ports,
  { mind: root, config }: MindRef,
  request: NightRequest,
): Promise<Proposal> {
  const mind = ports.mind(root, config)
  const unsynced = await mind.sync(false)
  if (unsynced) ports.warn(unsynced)
  const slot = await nextSlot(ports, mind)
  const ref = { slot, mind: root, config, brief: join(root, recordPath(slot)) }
  const rival = await otherOpenShift(ports, ref)
  const refused = rival && (await refuseWhileOpen(rival, ports.clock.now()))
  if (refused) throw new Failure(refused.code, `Nothing was started: ${refused.reason}`)
  await refreshMind(ports, root)
  const tasks: NightTask[] = []
  return proposeWith(ports, ref, request, tasks).catch(async (error) => {
    await removeNew(root, tasks)
    throw error
  })
}
