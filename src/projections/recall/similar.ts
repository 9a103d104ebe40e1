import type { Entry } from './entries.js'
import { withoutComments } from './passages.js'
import { termsOf } from './terms.js'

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
