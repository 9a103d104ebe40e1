import type { Mind } from '../../adapters/ports/mind.js'
import type { Ports } from '../../commands/ports.js'
import type { Problem } from '../../documents/problem.js'
import type { Refusal } from '../../events/refusals.js'
import { messageOf } from '../../failure.js'
import { automationCommand } from '../../text/shell.js'
import { isoTime } from '../../text/wording.js'
import type { Schedule } from '../events.js'
import type { AutomationRecord, Run } from '../projections/state.js'
import { isRunnable, type Manifest, refuseRun, refuseUnapproved } from '../rules/approval.js'
import { describeSchedule, isMoreFrequent, nextFire } from '../rules/schedule.js'
import type { SharingState } from '../rules/sharing.js'
import { type Found, findAutomation, readManifests } from './manifests.js'
import { keepPrivate } from './privacy.js'
import { isUnsupervised } from './recover.js'
import { recordNow } from './runs.js'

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

async function detailOf(ports: Ports, found: Found, look: typeof keepPrivate): Promise<AutomationDetail> {
  const { mind, slug, path, problems, manifest } = found
  const sharing = await look(ports, found).catch((error) => ({ state: null, advice: messageOf(error) }))
  const record = await recordNow(ports, found)
  const blocked = refuseRun(record, found) ?? null
  const schedule = manifest?.schedule ?? null
  const next =
    schedule && manifest?.enabled ? nextFire(schedule, Math.max(ports.clock.now(), record.settledTo)) : undefined
  const frequency = frequencyNotice(record, schedule)
  const runs = record.runs.toReversed()
  const live = runs.find(({ status }) => status === 'running')
  return {
    mind,
    slug,
    path,
    title: manifest?.title ?? slug,
    state: live && (await isUnsupervised(ports, live)) ? 'orphaned' : stateOf(record, found, blocked),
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
export async function listAutomations(ports: Ports, mind: Mind, look = keepPrivate): Promise<Automation[]> {
  const automations: Automation[] = []
  for (const found of await readManifests(ports, mind)) {
    const { manifest: _manifest, approvedAt: _approvedAt, runs: _runs, ...listed } = await detailOf(ports, found, look)
    automations.push(listed)
  }
  return automations
}

export async function showAutomation(
  ports: Ports,
  mind: Mind,
  slug: string,
  look = keepPrivate,
): Promise<AutomationDetail> {
  return detailOf(ports, await findAutomation(ports, mind, slug), look)
}
