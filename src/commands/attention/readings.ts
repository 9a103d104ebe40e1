// What a briefing learns by parsing. It is cached.

import type { Mind } from '../../adapters/ports/mind.js'
import { recordedReviewMinutes } from '../../documents/brief/parse.js'
import type { ManifestFacts } from '../../projections/attention/automation-signals.js'
import { fingerprintOf } from '../../rules/automations/approval.js'
import { survey } from '../automations/survey.js'
import { registryOf } from '../registry.js'
import { ledgerCopyOf } from '../shift/clearance.js'
import { readBrief, recordPath } from '../shift/read-brief.js'
import type { World } from '../world.js'

const never = Number.POSITIVE_INFINITY

/** From when a record waits for its review: at once if its shift closed here, else from the end of its grant. */
export async function reviewDue(world: World, mind: Mind, slot: string): Promise<number> {
  if (recordedReviewMinutes((await mind.read(recordPath(slot))) ?? '') !== null) return never
  if ((await registryOf(world).state()).claims.has(slot)) return 0
  if ((await ledgerCopyOf(mind, slot))?.includes('"type":"review.recorded"')) return never
  const { brief } = await readBrief(mind, recordPath(slot), 0)
  return brief ? Date.parse(brief.reviewAt) : never
}

export async function manifestFacts(world: World, mind: Mind): Promise<ManifestFacts[]> {
  return (await survey(world, mind)).map(({ slug, manifest, terms }) => ({
    slug,
    enabled: manifest?.enabled ?? true,
    fingerprint: 'code' in terms ? null : fingerprintOf(terms),
  }))
}
