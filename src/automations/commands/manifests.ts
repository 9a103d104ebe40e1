import type { Mind } from '../../adapters/ports/mind.js'
import { agentNamed } from '../../commands/lease/agents.js'
import type { Ports } from '../../commands/ports.js'
import type { Config } from '../../documents/config.js'
import { describeProblems, type Problem } from '../../documents/problem.js'
import { nearest, quoted } from '../../documents/spelling.js'
import { type RefusalCode, refusal } from '../../events/refusals.js'
import { Failure } from '../../failure.js'
import { parseManifest } from '../documents/manifest.js'
import { type Candidate, type Manifest, termsOf } from '../rules/approval.js'

/** A file in automations/. `problems` says why it has no manifest. */
export interface Found extends Candidate {
  path: string
  problems: Problem[]
}

export function manifestPath(slug: string): string {
  return `automations/${slug}.md`
}

/** A slug goes into ignore rules, paths and commands as it is. */
export function isSlug(name: string): boolean {
  return /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,79}$/u.test(name)
}

function asValue(error: unknown): Failure {
  if (error instanceof Failure) return error
  throw error
}

export function termsUnder(config: Config | Failure, manifest: Manifest): Candidate['terms'] {
  if (config instanceof Failure) return refusal(config.code as RefusalCode, config.message)
  const agent = agentNamed(config, manifest.agent)
  const mend = 'Add it under `agents` in shiftledger.yaml.'
  return agent
    ? termsOf(manifest, agent)
    : refusal('no-agent', `no agent ${quoted(manifest.agent)} is configured. ${mend}`)
}

async function readFile(mind: Mind, config: Config | Failure, name: string): Promise<Found> {
  const [slug, path] = [name.slice(0, -'.md'.length), `automations/${name}`]
  const found = { mind: mind.root, slug, path }
  const broken = (problems: Problem[]): Found => {
    return { ...found, problems, manifest: undefined, terms: refusal('broken', describeProblems(path, problems)) }
  }
  if (!isSlug(slug) || path !== manifestPath(slug)) {
    return broken([{ line: 1, message: 'rename this file: use up to 80 letters, digits, "-" and "_", then ".md".' }])
  }
  const text = await mind.read(path).catch(asValue)
  if (text instanceof Failure) return broken([{ line: 1, message: text.message.replace(`${path}:1: `, '') }])
  const read = parseManifest(slug, text ?? '')
  if ('problems' in read) return broken(read.problems)
  return { ...found, problems: [], manifest: read.manifest, terms: termsUnder(config, read.manifest) }
}

/** Every manifest of a Mind, sound or not, by slug. */
export async function readManifests(ports: Ports, mind: Mind): Promise<Found[]> {
  const names = await ports.automationFiles(mind.root).names()
  if (names.length === 0) return []
  const config = await mind.config().catch(asValue)
  return Promise.all(names.map((name) => readFile(mind, config, name)))
}

export async function findAutomation(ports: Ports, mind: Mind, slug: string): Promise<Found> {
  const all = await readManifests(ports, mind)
  const found = all.find((it) => it.slug === slug)
  if (found) return found
  const meant = nearest(
    slug,
    all.map((it) => it.slug),
  )
  const mend = meant ? `Did you mean ${meant}?` : '`shiftledger automation list` shows what there is.'
  throw new Failure('no-automation', `${mind.root} has no automation ${quoted(slug)}. ${mend}`)
}
