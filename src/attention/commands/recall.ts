import type { Mind } from '../../adapters/ports/mind.js'
import { type Derived, derive } from '../../commands/derive.js'
import type { Ports } from '../../commands/ports.js'
import { registryOf } from '../../commands/registry.js'
import { Failure, messageOf } from '../../failure.js'
import { limits } from '../../limits.js'
import type { Entry } from '../projections/recall-entries.js'
import {
  aboutLastNight,
  type Index,
  type Match,
  matchOf,
  openIndex,
  type StoredIndex,
  search,
} from '../projections/recall-search.js'
import { termsOf } from '../projections/recall-terms.js'
import { manifestSources, outputSources, recordSources, taskSources } from './recall-sources.js'

interface Stored {
  derived: Derived<Entry[]>
  /** As JSON, which loads several times faster than the same objects do from a snapshot. */
  index: string
}

function onlyIn(these: Derived<Entry[]> | undefined, others: Derived<Entry[]> | undefined): Entry[] {
  return [...(these ?? [])].flatMap(([name, held]) => (others?.get(name) === held ? [] : held.value))
}

/** A Mind's index, brought up to date. Only the files and ledgers that have changed are read. */
export async function refreshIndex(ports: Ports, mind: Mind): Promise<{ index: Index; entries: Entry[] }> {
  const name = `recall ${mind.root}`
  const stored = ports.cache.get<Stored>(name)
  const sources = [
    ...taskSources(ports, mind),
    ...(await recordSources(ports, mind)),
    ...(await manifestSources(ports, mind)),
    ...(await outputSources(ports, mind)),
  ]
  const { derived, changed } = await derive(sources, stored?.derived, ports.warn)
  const index = openIndex(stored && (JSON.parse(stored.index) as StoredIndex))
  index.removeAll(onlyIn(stored?.derived, derived))
  index.addAll(onlyIn(derived, stored?.derived))
  if (changed) await ports.cache.set(name, { derived, index: JSON.stringify(index) } satisfies Stored)
  return { index, entries: [...derived.values()].flatMap(({ value }) => value) }
}

interface RecallOptions {
  /** The lowest level to show: 2 leaves out digests, outputs and disabled automations. */
  level?: number | undefined
  /** Also search the other registered Minds, but never their automations. */
  all?: boolean | undefined
  /** How many hits at most; 10 by default. */
  limit?: number | undefined
}

/** Its `title` and `excerpt` may be a worker's words: escape them where they are shown. */
export interface Hit extends Match {
  /** The root of its Mind. */
  mind: string
}

/** The latest shift's proofs and digest, and each automation's newest output. */
function lastNight(entries: Entry[]): Entry[] {
  const latest = entries.findLast(({ kind }) => kind === 'digest')?.slot
  const outputs = new Map(entries.filter(({ kind }) => kind === 'output').map((entry) => [entry.automation, entry]))
  return [...entries.filter(({ slot }) => slot === latest), ...outputs.values()].sort((a, b) => b.level - a.level)
}

async function searchMind(
  ports: Ports,
  mind: Mind,
  query: string,
  admits: (entry: Entry) => boolean,
  most: number,
): Promise<Hit[]> {
  const { index, entries } = await refreshIndex(ports, mind)
  const rest = aboutLastNight(query)
  const pool = (rest === undefined ? entries : lastNight(entries)).filter(admits)
  const matches =
    rest !== undefined && termsOf(rest).size === 0
      ? pool.slice(0, most).map((entry) => matchOf(entry, entry.level, []))
      : search(index, new Map(pool.map((entry) => [entry.id, entry])), rest ?? query, most)
  return matches.map((match) => ({ ...match, mind: mind.root }))
}

async function otherMinds(ports: Ports, root: string): Promise<Mind[]> {
  const { minds } = await registryOf(ports).state()
  return [...minds].flatMap(([other, it]) => (it.registered && other !== root ? ports.mind(other, it.config) : []))
}

/** What the Mind and its shifts and automations have on a subject, best first. */
export async function recall(ports: Ports, mind: Mind, query: string, options: RecallOptions = {}): Promise<Hit[]> {
  const { level = 1, all = false, limit = 10 } = options
  if (query.trim() === '') throw new Failure('usage', 'Say what to look for: shiftledger recall "Windows paths".')
  if (query.length > limits.queryChars)
    throw new Failure('usage', `A query may have ${limits.queryChars} characters, and this has ${query.length}.`)
  if (level !== 1 && level !== 2) throw new Failure('usage', `The level must be 1 or 2, not ${level}.`)
  const isHighEnough = (entry: Entry): boolean => entry.level >= level
  const hits = await searchMind(ports, mind, query, isHighEnough, limit)
  for (const other of all ? await otherMinds(ports, mind.root) : []) {
    try {
      hits.push(...(await searchMind(ports, other, query, (it) => isHighEnough(it) && it.automation === null, limit)))
    } catch (error) {
      ports.warn(`${other.root} was not searched: ${messageOf(error)}`)
    }
  }
  return hits.sort((a, b) => b.score - a.score).slice(0, limit)
}
