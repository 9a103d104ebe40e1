import MiniSearch, { type AsPlainObject, type Options } from 'minisearch'
import { clip } from '../../text/printable.js'
import type { Entry } from './recall-entries.js'
import { passagesOf, termOf, termsOf, withoutComments, wordsOf } from './recall-terms.js'

export type Index = MiniSearch<Entry>
export type StoredIndex = AsPlainObject

export interface Match extends Omit<Entry, 'text'> {
  score: number
  /** The passage that has most of the query's words. */
  excerpt: string
}

const excerptChars = 200
const levelWeights = { 1: 0.4, 2: 1 }

const options: Options<Entry> = {
  fields: ['title', 'text', 'task', 'automation', 'slot'],
  tokenize: wordsOf,
  processTerm: termOf,
}

export function openIndex(stored?: StoredIndex): Index {
  return stored ? MiniSearch.loadJS(stored, options) : new MiniSearch(options)
}

function excerptOf({ text, title }: Entry, terms: string[]): string {
  const passages = passagesOf(text).filter((line) => line !== title)
  const counts = passages.map(termsOf).map((held) => terms.filter((term) => held.has(term)).length)
  const best = passages[counts.indexOf(counts.reduce((most, count) => Math.max(most, count), 0))] ?? ''
  const word = wordsOf(best).find((each) => terms.includes(termOf(each) ?? ''))
  const at = best.indexOf(word ?? '')
  return clip(at > excerptChars / 2 ? `…${best.slice(best.indexOf(' ', at - 60) + 1)}` : best, excerptChars)
}

export function matchOf(entry: Entry, score: number, terms: string[]): Match {
  const { text: _text, ...fields } = entry
  return { ...fields, score: Number(score.toFixed(3)), excerpt: excerptOf(entry, terms) }
}

/** The best of these entries, which the index holds. Prefixes and misspellings count only for a word that it lacks. */
export function search(index: Index, entries: Map<string, Entry>, query: string, most: number): Match[] {
  const isUnknown = (term: string): boolean => index.search(term, { processTerm: (same) => same }).length === 0
  const results = index.search(query, {
    boost: { title: 3, task: 2, automation: 2 },
    prefix: (term) => term.length >= 3 && isUnknown(term),
    fuzzy: (term) => term.length >= 5 && isUnknown(term) && 1,
    filter: ({ id }) => entries.has(id),
    boostDocument: (id) => levelWeights[entries.get(id)?.level ?? 1],
  })
  return results.slice(0, most).flatMap(({ id, score, terms }) => {
    const entry = entries.get(id)
    return entry ? matchOf(entry, score, terms) : []
  })
}

const latestShift = /\b(?:last night|last shift|latest shift|overnight|yesterday)(?:['’]s)?\b/gi
const outcome = /\b(?:find(?:ings?)?|found|happen(?:ed)?|learn(?:ed|t)?|results?|show(?:ed)?)\b/gi

/** For a question about last night, the words that are left to look for in it. Otherwise undefined. */
export function aboutLastNight(query: string): string | undefined {
  const rest = query.replace(latestShift, '')
  return rest === query ? undefined : rest.replace(outcome, '')
}

export interface Neighbour {
  entry: Entry
  /** From 0 to 1. */
  likeness: number
}

/** From here on, two things are near duplicates. */
export const duplicateLikeness = 0.5

/** A shorter body says too little to be compared by itself. */
const fewestBodyTerms = 8

type Weigh = (term: string) => number

/** The cosine of two sets of terms. */
export function likenessOf(a: Set<string>, b: Set<string>, weigh: Weigh = () => 1): number {
  const mass = (terms: Iterable<string>): number => [...terms].reduce((sum, term) => sum + weigh(term), 0)
  const shared = mass([...a].filter((term) => b.has(term)))
  return shared === 0 ? 0 : shared / Math.sqrt(mass(a) * mass(b))
}

/** A term that most entries have, as a template's words, counts for little. */
function rarityIn(sets: Set<string>[]): Weigh {
  const counts = new Map<string, number>()
  for (const terms of sets) for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1)
  return (term) => Math.log(1 + sets.length / (counts.get(term) ?? 1))
}

/** A task's header is alike whatever the work is. */
function bodyOf(text: string): Set<string> {
  return termsOf(withoutComments(text).replace(/^(?:[A-Z][\w-]*:|#+ ).*/gm, ''))
}

/** Ranks these entries by how like a new thing they are, in title or in body. */
export function neighboursAmong(entries: Entry[]): (subject: { title: string; text: string }) => Neighbour[] {
  const known = entries.map((entry) => ({ entry, title: termsOf(entry.title), body: bodyOf(entry.text) }))
  const weigh = rarityIn(known.map(({ title, body }) => new Set([...title, ...body])))
  return (subject) => {
    const [title, body] = [termsOf(subject.title), bodyOf(subject.text)]
    return known
      .map((other) => {
        const inBody = body.size < fewestBodyTerms ? 0 : likenessOf(body, other.body, weigh)
        return { entry: other.entry, likeness: Math.max(likenessOf(title, other.title, weigh), inBody) }
      })
      .filter(({ likeness }) => likeness > 0)
      .sort((a, b) => b.likeness - a.likeness)
  }
}
