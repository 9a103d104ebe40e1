import type { Brief } from '../../events/brief.js'
import type { HeartReading } from '../../events/merge.js'
import { type Refusal, refusal } from '../../events/refusals.js'
import { clip } from '../../text/printable.js'

const leadingTaskName = /^[\w./-]+:\s+/
const fewestWords = 3

/** Counts and dates in a reason change from night to night, so only its words are compared. */
function wordsOf(text: string): string[] {
  return (
    text
      .toLowerCase()
      .replace(/\p{N}/gu, '')
      .match(/\p{L}+/gu) ?? []
  )
}

function contains(whole: string[], part: string[]): boolean {
  return part.length > 0 && ` ${whole.join(' ')} `.includes(` ${part.join(' ')} `)
}

function covers(entry: string, reason: string): boolean {
  const excerpt = wordsOf(entry.replace(leadingTaskName, ''))
  const isExcerpt = (words: string[]): boolean => words.length >= fewestWords && contains(wordsOf(reason), words)
  return contains(wordsOf(entry), wordsOf(reason)) || isExcerpt(wordsOf(entry)) || isExcerpt(excerpt)
}

/** Each reason of a reading, with the entry of the brief that covers it, if one does. */
export function coverageOf(brief: Brief, { reasons }: HeartReading): { reason: string; entry: string | undefined }[] {
  const entries = [...brief.heartAck, ...brief.expectedEffects]
  return reasons.map((reason) => ({ reason, entry: entries.find((entry) => covers(entry, reason)) }))
}

export function refuseHeart(brief: Brief, heart: HeartReading): Refusal | undefined {
  if (heart.verdict === 'GREEN') return undefined
  if (heart.verdict !== 'YELLOW' || heart.reasons.length === 0) {
    return refusal('heart', clip(`Heart is ${heart.verdict}: ${heart.reasons.join('; ') || 'it gave no reason'}`, 300))
  }
  const uncovered = coverageOf(brief, heart).find(({ entry }) => entry === undefined)
  return (
    uncovered &&
    refusal('heart', clip(`Heart is YELLOW for a reason that the brief does not cover: ${uncovered.reason}`, 300))
  )
}
