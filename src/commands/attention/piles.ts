import { join } from 'node:path'
import { limits } from '../../limits.js'
import { automationPile, type ManifestFacts } from '../../projections/attention/automation-signals.js'
import { deskPiles } from '../../projections/attention/desk-signals.js'
import type { Residue } from '../../projections/attention/residue.js'
import { draftPile, reviewPile, revokedPile, taskPiles } from '../../projections/attention/shift-signals.js'
import { type Pile, quote } from '../../projections/attention/signal.js'
import type { Desk } from '../../projections/attention/state.js'
import { recordOf, recordsOf } from '../../projections/automations/state.js'
import { commandLine } from '../../projections/command-line.js'
import { mindOf, type Registry } from '../../projections/home/registry.js'
import { automationsOf } from '../automations/journal.js'
import { deriveCached } from '../derive.js'
import { registryOf } from '../registry.js'
import { residuesOf, type Scene } from './desk.js'
import { completeIds, type Proposal, proposalsOf } from './proposals.js'
import { manifestFacts, reviewDue } from './readings.js'

/** The minutes may be written into a record by hand. The latest record counts even if it ran elsewhere, as it holds up the next. */
async function unreviewed({ world, mind }: Scene, registry: Registry, residues: Residue[]): Promise<Pile> {
  const { reviewed, refused } = mindOf(registry, mind.root)
  const latest = (await mind.slots()).slice(-1).filter((slot) => !registry.claims.has(slot) && !refused.has(slot))
  const slots = [...residues.filter(({ needsReview }) => needsReview).map(({ slot }) => slot), ...latest]
  const sources = slots
    .filter((slot) => !reviewed.has(slot))
    .map((slot) => ({
      name: `The ${registry.claims.has(slot) ? 'shift' : 'record'} ${slot}`,
      stamp: [`${slot}.md`, `ledgers/${slot}.jsonl`]
        .map((file) => world.files.stamp(join(mind.root, 'batches', file)))
        .join(),
      read: async () => ({ slot, from: await reviewDue(world, mind, slot) }),
    }))
  const due = await deriveCached(world, `reviews ${mind.root}`, sources)
  const waiting = due.filter(({ from }) => from <= world.clock.now()).map(({ slot }) => slot)
  return reviewPile(waiting)
}

async function automations({ world, mind }: Scene, configStamp: string): Promise<Pile> {
  const names = await world.automationFiles(mind.root).names()
  const stamps = names.map((name) => `${name} ${world.files.stamp(join(mind.root, 'automations', name))}`)
  const read = (): Promise<ManifestFacts[]> => manifestFacts(world, mind)
  const sources = names.length > 0 ? [{ name: 'automations/', stamp: [configStamp, ...stamps].join(), read }] : []
  const manifests = (await deriveCached(world, `manifests ${mind.root}`, sources)).flat()
  const state = await automationsOf(world).state()
  // An orphan outlives its manifest.
  const gone = recordsOf(state, mind.root)
    .filter(({ slug }) => !manifests.some((manifest) => manifest.slug === slug))
    .map(({ slug }) => ({ slug, enabled: false, fingerprint: null }))
  return automationPile([...manifests, ...gone].map((it) => [recordOf(state, { mind: mind.root, slug: it.slug }), it]))
}

function overduePile({ items }: Desk, proposals: Proposal[], before: number): Pile {
  const things = proposals.flatMap(({ name, title, item, approved, done }) => {
    const acceptedAt = items.get(item ?? 0)?.touchedAt
    if (!acceptedAt || done || approved === false || Date.parse(acceptedAt) > before) return []
    const command = approved ? commandLine('brief', 'new', '--task', name) : commandLine('drafts', 'approve', name)
    return { key: name, text: `${quote(title)}, since ${acceptedAt.slice(0, 10)}`, command }
  })
  return { name: 'overdue', things, command: null }
}

/** All that waits in a Mind, whatever the thresholds. It parses only files and ledgers that have changed. */
export async function pilesOf(scene: Scene, desk: Desk, configStamp: string): Promise<Pile[]> {
  const { world, mind, settings } = scene
  const [registry, residues, now] = [
    await registryOf(world).copy((whole) => whole),
    await residuesOf(world, mind),
    world.clock.now(),
  ]
  const proposals = await proposalsOf(world, mind, desk, residues)
  const drafts = [...residues.slice(-limits.shiftsRemembered).flatMap(({ drafts }) => drafts), ...proposals]
  let complete: Set<string> | undefined
  const isComplete = (task: string): boolean => {
    complete ??= completeIds(world, mind, [])
    return complete.has(task)
  }
  return [
    await unreviewed(scene, registry, residues),
    ...taskPiles(residues, isComplete),
    draftPile(drafts.filter(({ approved }) => approved === null)),
    await automations(scene, configStamp),
    revokedPile(mindOf(registry, mind.root).revoked),
    ...deskPiles(desk, settings.thresholds.promote, settings.stale_after, now),
    overduePile(desk, proposals, now - settings.overdue_after),
  ]
}
