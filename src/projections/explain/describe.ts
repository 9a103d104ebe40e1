import { isKnown, type StoredEvent } from '../../events/vocabulary.js'
import { clip, oneLine } from '../../text/printable.js'
import { sentences } from './sentences.js'

const lineChars = 400
const valueChars = 80

/** Ids and bodies say nothing at a glance, so only a type's words and its plain values are given. */
function genericSentence({ type, data }: StoredEvent): string {
  const values = Object.entries(data)
    .filter(([key, value]) => key !== 'task' && value !== '' && typeof value !== 'object')
    .map(([key, value]) => `${key} ${clip(String(value), valueChars)}`)
  const words = type.replace(/[._]/g, ' ')
  return values.length > 0 ? `${words}: ${values.join(', ')}` : words
}

/** Text as one bounded line that is safe on a terminal. */
export function plainLine(text: string): string {
  return clip(oneLine(text), lineChars)
}

/** What happened, without saying to which task. */
export function sentenceOf(event: StoredEvent): string {
  const sentence = isKnown(event) && (sentences[event.type] as ((data: object) => string) | undefined)
  return sentence ? sentence(event.data) : genericSentence(event)
}

/** One plain line for any event, of a known type or not. */
export function describeEvent(event: StoredEvent): string {
  const { task } = event.data
  return plainLine(typeof task === 'string' ? `${task}: ${sentenceOf(event)}` : sentenceOf(event))
}
