import type { Mind } from '../../adapters/ports/mind.js'
import type { Problem } from '../../documents/problem.js'
import type { Schedule } from '../../events/home/automations.js'
import type { Refusal } from '../../events/refusals.js'
import { messageOf } from '../../failure.js'
import type { AutomationRecord, Run } from '../../projections/automations/state.js'
import { automationCommand } from '../../projections/command-line.js'
import { isoTime } from '../../projections/text.js'
import { isRunnable, refuseRun, refuseUnapproved } from '../../rules/automations/approval.js'
import type { Manifest } from '../../rules/automations/manifest.js'
import { describeSchedule, isMoreFrequent, nextFire } from '../../rules/automations/schedule.js'
import type { SharingState } from '../../rules/automations/sharing.js'
import type { World } from '../world.js'
import { recordNow } from './journal.js'
import { keepPrivate } from './privacy.js'
import { isUnsupervised } from './recover.js'
import { type Found, findAutomation, survey } from './survey.js'

/** Its texts are a person's or an agent's words: escape them where they are shown. */
export interface Automation {
  mind: string
  slug: string
  /** The manifest, from the Mind's root. */
  path: string
  title: string
  state: 'running' | 'orphaned' | 'broken' | 'disabled' | 'blocked' | 'ready'
  enabled: boolean
  approved: boolean
  /** Why it may not run, with the mend. */
  blocked: Refusal | null
  problems: Problem[]
  schedule: Schedule | null
  /** The schedule in words. */
  when: string
  next: string | null
  /** Null when its manifest is broken, or git cannot be asked. */
  sharing: SharingState | null
  /** Of the manifest and every output: `shared` only when it is marked so and git agrees. */
  origin: 'private' | 'shared'
  /** Set when it fires more often than it did when it was approved. */
  moreFrequent: boolean
  /** Whole sentences about its sharing, its schedule and its manifest that a person should see. */
  notices: string[]
  lastRun: Run | null
}

export interface AutomationDetail extends Automation {
  manifest: Manifest | null
  approvedAt: string | null
  /** Newest first. */
  runs: Run[]
}

function stateOf(
  { runs, orphan }: AutomationRecord,
  { manifest }: Found,
  blocked: Refusal | null,
): Automation['state'] {
  if (runs.some(({ status }) => status === 'running')) return 'running'
  if (orphan) return 'orphaned'
  if (!manifest) return 'broken'
  if (!manifest.enabled) return 'disabled'
  return blocked ? 'blocked' : 'ready'
}

export function frequencyNotice({ approval, slug }: AutomationRecord, schedule: Schedule | null): string | undefined {
  if (!approval || !isMoreFrequent(schedule, approval.schedule)) return undefined
  const change = `${describeSchedule(schedule)}, from ${describeSchedule(approval.schedule)}`
  return `It now runs more often than when it was approved: ${change}. \`${automationCommand('approve', slug)}\` accepts that.`
}

async function detailOf(world: World, found: Found, look: typeof keepPrivate): Promise<AutomationDetail> {
  const { mind, slug, path, problems, manifest } = found
  const sharing = await look(world, found).catch((error) => ({ state: null, advice: messageOf(error) }))
  const record = await recordNow(world, found)
  const blocked = refuseRun(record, found) ?? null
  const schedule = manifest?.schedule ?? null
  const next =
    schedule && manifest?.enabled ? nextFire(schedule, Math.max(world.clock.now(), record.settledTo)) : undefined
  const frequency = frequencyNotice(record, schedule)
  const runs = record.runs.toReversed()
  const live = runs.find(({ status }) => status === 'running')
  return {
    mind,
    slug,
    path,
    title: manifest?.title ?? slug,
    state: live && (await isUnsupervised(world, live)) ? 'orphaned' : stateOf(record, found, blocked),
    enabled: manifest?.enabled ?? false,
    approved: isRunnable(found) && !refuseUnapproved(record, found.terms),
    blocked,
    problems,
    schedule,
    when: manifest ? describeSchedule(schedule) : 'unknown',
    next: next === undefined ? null : isoTime(next),
    sharing: sharing?.state ?? null,
    origin: sharing?.state === 'shared' ? 'shared' : 'private',
    moreFrequent: frequency !== undefined,
    notices: [sharing?.advice ?? [], frequency ?? [], manifest?.remarks ?? []].flat(),
    lastRun: runs[0] ?? null,
    manifest: manifest ?? null,
    approvedAt: record.approval?.at ?? null,
    runs,
  }
}

/** Every automation of a Mind. A broken one is among them. */
export async function listAutomations(world: World, mind: Mind, look = keepPrivate): Promise<Automation[]> {
  const automations: Automation[] = []
  for (const found of await survey(world, mind)) {
    const { manifest: _manifest, approvedAt: _approvedAt, runs: _runs, ...listed } = await detailOf(world, found, look)
    automations.push(listed)
  }
  return automations
}

export async function showAutomation(
  world: World,
  mind: Mind,
  slug: string,
  look = keepPrivate,
): Promise<AutomationDetail> {
  return detailOf(world, await findAutomation(world, mind, slug), look)
}
