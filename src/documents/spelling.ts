import { distance } from 'fastest-levenshtein'
import { clip, oneLine } from '../text/printable.js'

/** What `merge-cap`, `Merge_Cap`, `mergeCap` and `**merge cap**` have in common. */
export function folded(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '')
}

/** The known name that this one spells, whatever its case and separators. */
export function spelled<Name extends string>(name: string, known: readonly Name[]): Name | undefined {
  const wanted = folded(name)
  return known.find((candidate) => folded(candidate) === wanted)
}

/** The known name that this one is a slip of the finger away from. */
export function nearest<Name extends string>(name: string, known: readonly Name[]): Name | undefined {
  const wanted = folded(name).slice(0, 64)
  return known
    .map((candidate) => ({ candidate, slips: distance(wanted, folded(candidate)) }))
    .filter(({ candidate, slips }) => slips <= (candidate.length > 4 ? 2 : 1))
    .sort((a, b) => a.slips - b.slips)[0]?.candidate
}

export function alternatives(names: readonly string[]): string {
  return names.length < 2 ? names.join('') : `${names.slice(0, -1).join(', ')} or ${names.at(-1)}`
}

/** The sentence that mends an unknown name. */
export function suggestion(name: string, known: readonly string[]): string {
  const meant = nearest(name, known)
  return meant ? `Did you mean ${meant}?` : `Use ${alternatives(known)}.`
}

/** What someone wrote, made fit for a one-line message. */
export function quoted(text: string): string {
  return `"${clip(oneLine(text.slice(0, 200)), 80)}"`
}
