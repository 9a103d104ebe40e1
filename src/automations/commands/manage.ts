import { join } from 'node:path'
import type { Mind } from '../../adapters/ports/mind.js'
import { actorOf, type Ports } from '../../commands/ports.js'
import { quoted } from '../../documents/spelling.js'
import { Failure } from '../../failure.js'
import { automationCommand } from '../../text/shell.js'
import { type Draft, renderManifest } from '../documents/edit.js'
import { parseManifest } from '../documents/manifest.js'
import { liveRunOf, recordOf } from '../projections/state.js'
import type { Manifest } from '../rules/approval.js'
import { settle } from '../rules/fires.js'
import { grantApproval, type Proposal, propose } from './approve.js'
import { setSwitch } from './edit-manifest.js'
import { findAutomation, isSlug, manifestPath, termsUnder } from './manifests.js'
import { setIgnored } from './privacy.js'
import { automationsOf, recordNow } from './runs.js'

function manifestIn(slug: string, text: string, draft: Draft): Manifest {
  const read = parseManifest(slug, text)
  if ('problems' in read) throw new Failure('usage', read.problems.map(({ message }) => message).join('\n'))
  const { pattern, notification } = read.manifest
  if (pattern.playbook !== '' || pattern.lessons.length > 0 || (notification && !draft.notification))
    throw new Failure('usage', 'A heading ## Pattern or ## Notification would end the prompt. Rename it, or fence it.')
  return read.manifest
}

/** Writes a new manifest and approves it. Nothing is written unless it would run, and a private one is ignored first. */
export async function createAutomation(ports: Ports, mind: Mind, slug: string, draft: Draft): Promise<Proposal> {
  if (!isSlug(slug))
    throw new Failure('usage', `${quoted(slug)} will not do as a slug. Use up to 80 letters, digits, "-" and "_".`)
  const [path, text] = [manifestPath(slug), renderManifest(draft)]
  const manifest = manifestIn(slug, text, draft)
  const terms = termsUnder(await mind.config(), manifest)
  const found = { mind: mind.root, slug, path, problems: [], manifest, terms }
  const proposal = await propose(ports, found)
  const exists = new Failure('exists', `${path} exists already. Edit it, or choose another slug.`)
  if ((await mind.read(path)) !== undefined) throw exists
  await setIgnored(ports, found, 'manifest', !manifest.shared)
  await ports.automationFiles(mind.root).edit(path, (other) => {
    if (other !== undefined) throw exists
    return text
  })
  await grantApproval(ports, proposal)
  // What a removed namesake left is published only by `share`, which says so.
  const { runs } = await recordNow(ports, found)
  if (manifest.shared) await setIgnored(ports, found, 'output', runs.length > 0)
  return proposal
}

/** Recorded at once, so that fires count from this moment, and none from the time that it was disabled. */
export async function setEnabled(ports: Ports, mind: Mind, slug: string, enabled: boolean): Promise<void> {
  await setSwitch(ports, mind, slug, 'enabled', enabled)
  const found = await findAutomation(ports, mind, slug)
  await automationsOf(ports).transact(actorOf(ports, 'person'), (automations, now) =>
    settle(recordOf(automations, found), found, now, ports.newId),
  )
}

/** The manifest changes first, so a crash half-way leaves a state that is repaired, or reported, but never published. */
export async function setShared(ports: Ports, mind: Mind, slug: string, shared: boolean): Promise<void> {
  await setSwitch(ports, mind, slug, 'shared', shared)
  for (const part of ['manifest', 'output'] as const) await setIgnored(ports, { mind: mind.root, slug }, part, !shared)
}

/** Deletes the manifest and withdraws the approval. Outputs stay, as private or as shared as they were. */
export async function removeAutomation(
  ports: Ports,
  mind: Mind,
  slug: string,
): Promise<{ path: string; kept: string }> {
  const found = await findAutomation(ports, mind, slug)
  // Git has no copy of a private manifest.
  const kept = `_removed/${slug}-${ports.newId()}.md`
  await automationsOf(ports).transact(actorOf(ports, 'person'), (automations) => {
    if (liveRunOf(automations, found) || recordOf(automations, found).orphan) {
      const mend = `First run \`${automationCommand('kill', slug)}\`.`
      throw new Failure('running', `${slug} has a live or orphaned run. ${mend}`)
    }
    return [{ type: 'automation.removed', data: { mind: mind.root, slug } }]
  })
  await ports.home.write(kept, (await mind.read(found.path)) ?? '')
  await ports.automationFiles(mind.root).edit(found.path, () => undefined)
  await setIgnored(ports, found, 'manifest', false)
  return { path: found.path, kept: join(ports.home.path, kept) }
}
