import { join } from 'node:path'
import type { Mind } from '../../adapters/ports/mind.js'
import { readManifests } from '../../automations/commands/manifests.js'
import { readSharing } from '../../automations/commands/privacy.js'
import { deriveCached, shiftSources } from '../../commands/derive.js'
import type { Ports } from '../../commands/ports.js'
import { homeLedger } from '../../commands/registry.js'
import type { Config } from '../../documents/config.js'
import type { Journal } from '../../store/log.js'
import type { Evidence, PrivateOutput } from '../events.js'
import { type ShiftSummary, shiftSummaryOf } from '../projections/shift-summary.js'
import { type Attention, attentionProjection, type InboxState, inboxOf } from '../projections/state.js'

/** A Mind whose pending work is being seen to. */
export interface MindContext {
  ports: Ports
  mind: Mind
  settings: Config['attention']
}

export async function mindContextAt(
  ports: Ports,
  root: string,
  config: string | null,
): Promise<MindContext & { configStamp: string }> {
  const mind = ports.mind(root, config)
  const configStamp = `${config} ${ports.files.stamp(config ?? join(root, 'shiftledger.yaml'))}`
  return { ports, mind, configStamp, settings: (await mind.config()).attention }
}

export function attentionOf(ports: Ports): Journal<Attention> {
  return ports.journal(homeLedger(ports), attentionProjection)
}

export async function inboxNow(ports: Ports, mind: Mind): Promise<InboxState> {
  return attentionOf(ports).copy((attention) => inboxOf(attention, mind.root))
}

/** What is left of each of a Mind's shifts, oldest first. Only a ledger that has grown is opened. */
export async function shiftSummariesOf(ports: Ports, mind: Mind): Promise<ShiftSummary[]> {
  return deriveCached(ports, `residues ${mind.root}`, await shiftSources(ports, mind.root, shiftSummaryOf))
}

/** Where a staged candidate's draft can be read, and edited before it is accepted. */
export function candidateFile(ports: Ports, item: number): string {
  return join(ports.home.path, '_candidates', `${item}.md`)
}

/** Only when its manifest says so and git agrees, as in `automation list`. */
export async function isShared(ports: Ports, mind: Mind, slug: string): Promise<boolean> {
  const found = (await readManifests(ports, mind)).find((it) => it.slug === slug)
  return found?.manifest?.shared === true && (await readSharing(ports, found))?.state === 'shared'
}

/** Each output behind some evidence, once. */
export function outputsBehind(evidence: Evidence[]): Evidence['outputs'] {
  const outputs = evidence.flatMap((it) => it.outputs)
  return [...new Map(outputs.map((output) => [`${output.file} ${output.private}`, output])).values()]
}

/** The outputs that were private when they were read, or are now. */
export async function privateOutputsBehind(ports: Ports, mind: Mind, evidence: Evidence[]): Promise<PrivateOutput[]> {
  const found = new Map<string, PrivateOutput>()
  for (const { automation, file, private: wasPrivate } of outputsBehind(evidence)) {
    if (wasPrivate || !(await isShared(ports, mind, automation))) found.set(file, { automation, file })
  }
  return [...found.values()]
}
