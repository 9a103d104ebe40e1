import { basename } from 'node:path'
import type { Mind } from '../../adapters/ports/mind.js'
import type { Ports } from '../../commands/ports.js'
import { backupRules, ruleFor, withoutRule, withRules } from '../documents/edit.js'
import type { AutomationRef } from '../projections/state.js'
import type { Manifest } from '../rules/approval.js'
import { type Exposure, type Sharing, sharingOf } from '../rules/sharing.js'
import { type Found, manifestPath, readManifests } from './manifests.js'
import { recordNow } from './runs.js'

/** The folders that were approved for its output on this machine. A manifest alone gets nothing written anywhere. */
async function outputFolders(ports: Ports, ref: AutomationRef): Promise<string[]> {
  const { approval, runs } = await recordNow(ports, ref)
  const dirs = [approval?.terms.outputDir, ...runs.map(({ setting }) => setting?.outputDir)]
  return [...new Set(dirs)].flatMap((dir) => (dir === undefined ? [] : `${dir}/${ref.slug}/`))
}

/** Each rule stands in the folder that it is about, where no rule further up can undo it. */
export async function setIgnored(
  ports: Ports,
  ref: AutomationRef & { path?: string },
  part: 'manifest' | 'output',
  ignored: boolean,
): Promise<void> {
  const folders = part === 'manifest' ? ['automations/'] : await outputFolders(ports, ref)
  const rule = part === 'manifest' ? ruleFor(basename(ref.path ?? manifestPath(ref.slug))) : '*'
  // A backup holds what was written while the manifest was private, so sharing it does not lift those rules.
  const rules = part === 'manifest' ? [...backupRules, rule] : [rule]
  const change = (text: string | undefined) => (ignored ? withRules(text, rules) : withoutRule(text, rule))
  for (const folder of folders) await ports.automationFiles(ref.mind).edit(`${folder}.gitignore`, change)
}

/** How git treats the manifest, and then each of its output folders. */
async function exposuresOf(ports: Ports, found: Found, manifest: Manifest): Promise<Exposure[]> {
  const { mind, slug } = found
  const own = await outputFolders(ports, found)
  const paths = [...new Set([manifestPath(slug), ...own, `${manifest.outputDir}/${slug}/`])]
  const exposures = await ports.automationFiles(mind).exposures(paths)
  return exposures.filter((it, index) => index <= own.length || it.tracked || manifest.shared)
}

/** A manifest that does not read says nothing of sharing. One that git tracks is past hiding, and keeps its rules. */
async function hideBroken(ports: Ports, found: Found): Promise<null> {
  const [file] = await ports.automationFiles(found.mind).exposures([found.path])
  if (file && !file.tracked && file.ignoredBy === null) await setIgnored(ports, found, 'manifest', true)
  return null
}

/** How git treats an automation, as it was found. Whatever would be published against its manifest is ignored at once. */
export async function keepPrivate(ports: Ports, found: Found): Promise<Sharing | null> {
  const { slug, manifest } = found
  if (!manifest) return hideBroken(ports, found)
  const [file, ...folders] = await exposuresOf(ports, found, manifest)
  if (!file) return null
  if (!manifest.shared && file.ignoredBy === null) await setIgnored(ports, found, 'manifest', true)
  // Output is never published without its manifest, nor one folder without another, whose runs its history quotes.
  const isHidden = !manifest.shared || [file, ...folders].some(({ ignoredBy }) => ignoredBy !== null)
  if (isHidden && folders.some(({ ignoredBy }) => ignoredBy === null)) await setIgnored(ports, found, 'output', true)
  return sharingOf(slug, manifest.shared, [file, ...folders])
}

/** The same for a caller that must write nothing. */
export async function readSharing(ports: Ports, found: Found): Promise<Sharing | null> {
  const { slug, manifest } = found
  if (!manifest) return null
  const sharing = sharingOf(slug, manifest.shared, await exposuresOf(ports, found, manifest))
  const advice = 'It is marked private, but git does not ignore it. `shiftledger automation list` mends that.'
  return sharing.state === 'private-but-publishing' ? { ...sharing, advice } : sharing
}

/** Before anything is written to an output folder. With a manifest that is gone or broken, nothing says to share. */
export async function guardOutput(ports: Ports, mind: Mind, slug: string): Promise<void> {
  const found = (await readManifests(ports, mind)).find((it) => it.slug === slug)
  if (found?.manifest) await keepPrivate(ports, found)
  else await setIgnored(ports, { mind: mind.root, slug }, 'output', true)
  // An edit that changes nothing still refuses a folder that a link leads out of the Mind.
  for (const folder of await outputFolders(ports, { mind: mind.root, slug }))
    await ports.automationFiles(mind.root).edit(`${folder}.gitignore`, (text) => text)
}
