// What a briefing learns by parsing. It is cached.

import { join } from 'node:path'
import type { Mind } from '../../adapters/ports/mind.js'
import { readManifests } from '../../automations/commands/manifests.js'
import { automationsOf } from '../../automations/commands/runs.js'
import { recordOf, recordsOf } from '../../automations/projections/state.js'
import { fingerprintOf } from '../../automations/rules/approval.js'
import { deriveCached } from '../../commands/derive.js'
import { ledgerCopyOf } from '../../commands/mind/ledger-copies.js'
import { readBrief, recordPath } from '../../commands/plan/read-brief.js'
import type { Ports } from '../../commands/ports.js'
import { registryOf } from '../../commands/registry.js'
import { recordedReviewMinutes } from '../../documents/brief/parse.js'
import { limits } from '../../limits.js'
import { mindOf, type Registry } from '../../projections/home.js'
import { commandLine } from '../../text/shell.js'
import {
  automationGroup,
  draftGroup,
  inboxGroups,
  type ManifestFacts,
  reviewGroup,
  revokedGroup,
  taskGroups,
} from '../projections/pending-groups.js'
import type { ShiftSummary } from '../projections/shift-summary.js'
import { type PendingGroup, quote } from '../projections/signal.js'
import type { InboxState } from '../projections/state.js'
import { type MindContext, shiftSummariesOf } from './context.js'
import { completeIds, type Proposal, proposalsOf } from './proposals.js'

const never = Number.POSITIVE_INFINITY

/** From when a record waits for its review: at once if its shift closed here, else from the end of its grant. */
export async function reviewDue(ports: Ports, mind: Mind, slot: string): Promise<number> {
  if (recordedReviewMinutes((await mind.read(recordPath(slot))) ?? '') !== null) return never
  if ((await registryOf(ports).state()).claims.has(slot)) return 0
  if ((await ledgerCopyOf(mind, slot))?.includes('"type":"review.recorded"')) return never
  const { brief } = await readBrief(mind, recordPath(slot), 0)
  return brief ? Date.parse(brief.reviewAt) : never
}

export async function manifestFacts(ports: Ports, mind: Mind): Promise<ManifestFacts[]> {
  return (await readManifests(ports, mind)).map(({ slug, manifest, terms }) => ({
    slug,
    enabled: manifest?.enabled ?? true,
    fingerprint: 'code' in terms ? null : fingerprintOf(terms),
  }))
}

/** The minutes may be written into a record by hand. The latest record counts even if it ran elsewhere, as it holds up the next. */
async function unreviewed(
  { ports, mind }: MindContext,
  registry: Registry,
  summaries: ShiftSummary[],
): Promise<PendingGroup> {
  const { reviewed, refused } = mindOf(registry, mind.root)
  const latest = (await mind.slots()).slice(-1).filter((slot) => !registry.claims.has(slot) && !refused.has(slot))
  const slots = [...summaries.filter(({ needsReview }) => needsReview).map(({ slot }) => slot), ...latest]
  const sources = slots
    .filter((slot) => !reviewed.has(slot))
    .map((slot) => ({
      name: `The ${registry.claims.has(slot) ? 'shift' : 'record'} ${slot}`,
      stamp: [`${slot}.md`, `ledgers/${slot}.jsonl`]
        .map((file) => ports.files.stamp(join(mind.root, 'batches', file)))
        .join(),
      read: async () => ({ slot, from: await reviewDue(ports, mind, slot) }),
    }))
  const due = await deriveCached(ports, `reviews ${mind.root}`, sources)
  const waiting = due.filter(({ from }) => from <= ports.clock.now()).map(({ slot }) => slot)
  return reviewGroup(waiting)
}

async function automations({ ports, mind }: MindContext, configStamp: string): Promise<PendingGroup> {
  const names = await ports.automationFiles(mind.root).names()
  const stamps = names.map((name) => `${name} ${ports.files.stamp(join(mind.root, 'automations', name))}`)
  const read = (): Promise<ManifestFacts[]> => manifestFacts(ports, mind)
  const sources = names.length > 0 ? [{ name: 'automations/', stamp: [configStamp, ...stamps].join(), read }] : []
  const manifests = (await deriveCached(ports, `manifests ${mind.root}`, sources)).flat()
  const state = await automationsOf(ports).state()
  // An orphan outlives its manifest.
  const gone = recordsOf(state, mind.root)
    .filter(({ slug }) => !manifests.some((manifest) => manifest.slug === slug))
    .map(({ slug }) => ({ slug, enabled: false, fingerprint: null }))
  return automationGroup([...manifests, ...gone].map((it) => [recordOf(state, { mind: mind.root, slug: it.slug }), it]))
}

function overdueGroup({ items }: InboxState, proposals: Proposal[], before: number): PendingGroup {
  const things = proposals.flatMap(({ name, title, item, approved, done }) => {
    const acceptedAt = items.get(item ?? 0)?.touchedAt
    if (!acceptedAt || done || approved === false || Date.parse(acceptedAt) > before) return []
    const command = approved ? commandLine('start', name, '--until', '7am') : commandLine('drafts', 'approve', name)
    return { key: name, text: `${quote(title)}, since ${acceptedAt.slice(0, 10)}`, command }
  })
  return { name: 'overdue', things, command: null }
}

/** All that waits in a Mind, whatever the thresholds. It parses only files and ledgers that have changed. */
export async function pendingGroupsOf(
  mindContext: MindContext,
  inboxState: InboxState,
  configStamp: string,
): Promise<PendingGroup[]> {
  const { ports, mind, settings } = mindContext
  const [registry, summaries, now] = [
    await registryOf(ports).copy((whole) => whole),
    await shiftSummariesOf(ports, mind),
    ports.clock.now(),
  ]
  const proposals = await proposalsOf(ports, mind, inboxState, summaries)
  const drafts = [...summaries.slice(-limits.shiftsRemembered).flatMap(({ drafts }) => drafts), ...proposals]
  let complete: Set<string> | undefined
  const isComplete = (task: string): boolean => {
    complete ??= completeIds(ports, mind, [])
    return complete.has(task)
  }
  return [
    await unreviewed(mindContext, registry, summaries),
    ...taskGroups(summaries, isComplete),
    draftGroup(drafts.filter(({ approved }) => approved === null)),
    await automations(mindContext, configStamp),
    revokedGroup(mindOf(registry, mind.root).revoked),
    ...inboxGroups(inboxState, settings.thresholds.promote, settings.stale_after, now),
    overdueGroup(inboxState, proposals, now - settings.overdue_after),
  ]
}
