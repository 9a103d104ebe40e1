import type { Mind } from '../../adapters/ports/mind.js'
import { deriveCached } from '../../commands/derive.js'
import type { Ports } from '../../commands/ports.js'
import { clip, oneLine } from '../../text/printable.js'
import type { Entry } from '../projections/recall-entries.js'
import { duplicateLikeness, neighboursAmong } from '../projections/recall-search.js'
import { manifestSources, taskSources } from './recall-sources.js'

/** A task, a draft or an automation that is new. Its `path`, if the Mind has it already, is not held against it. */
interface Newcomer {
  title: string
  text: string
  path?: string | null
}

export interface Duplicate {
  title: string
  path: string
  likeness: number
}

/** The Mind's tasks, done or not, and its automations. */
export async function existingWork(ports: Ports, mind: Mind): Promise<Entry[]> {
  // Recall says what it cannot read; a warning of a duplicate is no place to.
  const quiet = { cache: ports.cache, warn: () => undefined }
  const sources = [...taskSources(ports, mind), ...(await manifestSources(ports, mind))]
  return (await deriveCached(quiet, `work ${mind.root}`, sources)).flat().filter(({ kind }) => kind !== 'pattern')
}

/** Finds, for anything new, the three nearest things that it would nearly repeat. */
export async function duplicatesIn(ports: Ports, mind: Mind): Promise<(newcomer: Newcomer) => Duplicate[]> {
  const neighboursOf = neighboursAmong(await existingWork(ports, mind))
  return (newcomer) =>
    neighboursOf(newcomer)
      .filter(({ entry, likeness }) => likeness >= duplicateLikeness && entry.path !== newcomer.path)
      .slice(0, 3)
      .map(({ entry: { title, path }, likeness }) => ({
        title,
        path: path ?? '',
        likeness: Number(likeness.toFixed(2)),
      }))
}

export function duplicateWarning({ title, path }: Duplicate): string {
  return oneLine(`Near duplicate of ${path}: ${clip(title, 100)}`)
}

export async function warnOfDuplicates(ports: Ports, mind: Mind, newcomer: Newcomer): Promise<Duplicate[]> {
  const duplicates = (await duplicatesIn(ports, mind))(newcomer)
  for (const duplicate of duplicates) ports.warn(duplicateWarning(duplicate))
  return duplicates
}
