import { isDeepStrictEqual } from 'node:util'
import type { Mind } from '../../adapters/ports/mind.js'
import type { Ports } from '../../commands/ports.js'
import { describeProblems } from '../../documents/problem.js'
import { Failure } from '../../failure.js'
import { withPattern, withSwitch } from '../documents/edit.js'
import { parseManifest } from '../documents/manifest.js'
import { capped } from '../documents/sections.js'
import type { Manifest, Pattern } from '../rules/approval.js'
import { findAutomation } from './manifests.js'

function manifestIn(slug: string, path: string, text: string): Manifest {
  const read = parseManifest(slug, text)
  if ('manifest' in read) return read.manifest
  throw new Failure('broken', describeProblems(path, read.problems), { errors: read.problems })
}

/** Rewrites a sound manifest under its lock. The new text is read back, and kept only if it `isAsMeant`. */
async function editManifest(
  ports: Ports,
  mind: Mind,
  slug: string,
  change: (text: string, manifest: Manifest) => string,
  isAsMeant: (after: Manifest, before: Manifest) => boolean,
): Promise<void> {
  const { path } = await findAutomation(ports, mind, slug)
  await ports.automationFiles(mind.root).edit(path, (text = '') => {
    const before = manifestIn(slug, path, text)
    const changed = change(text, before)
    const read = parseManifest(slug, changed)
    if ('manifest' in read && isAsMeant(read.manifest, before)) return changed
    const cause = 'problems' in read ? describeProblems(path, read.problems) : 'Put each setting on a line of its own.'
    throw new Failure('not-edited', `${path} is unchanged, since it would not have read as meant. ${cause}`)
  })
}

export function setSwitch(
  ports: Ports,
  mind: Mind,
  slug: string,
  key: 'enabled' | 'shared',
  on: boolean,
): Promise<void> {
  const change = (text: string): string => withSwitch(text, key, on)
  return editManifest(ports, mind, slug, change, (after) => after[key] === on)
}

function differsOnlyInPattern(after: Manifest, before: Manifest): boolean {
  return isDeepStrictEqual({ ...after, pattern: null }, { ...before, pattern: null })
}

/**
 * The one writer of a pattern: it adds a lesson, replaces the playbook, or both. It needs no ledger, so that it works
 * from an agent's sandbox. Returns the pattern as it was written.
 */
export async function learn(
  ports: Ports,
  mind: Mind,
  slug: string,
  news: { lesson?: string; playbook?: string },
): Promise<Pattern> {
  let learned: Pattern = { playbook: '', lessons: [] }
  const change = (text: string, { learning, pattern }: Manifest): string => {
    const mend = 'A person can set `learning: true`, and approve that.'
    if (!learning) throw new Failure('not-learning', `${slug} does not learn. ${mend}`)
    const [lesson] = capped({ playbook: '', lessons: [ports.mask(news.lesson ?? '')] }).lessons
    const lessons = [...pattern.lessons.filter((known) => known !== lesson), lesson ?? '']
    learned = capped({ playbook: ports.mask(news.playbook ?? pattern.playbook), lessons })
    return withPattern(text, learned)
  }
  await editManifest(ports, mind, slug, change, differsOnlyInPattern)
  return learned
}
