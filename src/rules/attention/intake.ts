import type { Evidence } from '../../events/home/attention.js'
import type { Refusal } from '../../events/refusals.js'
import { refusal } from '../../events/refusals.js'
import type { NewEvent } from '../../events/vocabulary.js'
import { limits } from '../../limits.js'
import { type Attention, type Desk, deskOf, openItems } from '../../projections/attention/state.js'
import type { Finding } from './findings.js'
import { joinTopic, nearestTopic, topicOf, topicsOf } from './topics.js'

export function refuseIntake(desk: Desk): Refusal | undefined {
  if (openItems(desk).length < limits.openItems) return undefined
  const mend = 'Clear some with `shiftledger inbox prune` or `shiftledger inbox dismiss`'
  return refusal('inbox-full', `${limits.openItems} items are open, which is the limit. ${mend}`)
}

/** A person may bring back what they once dismissed. */
export function addByHand(attention: Attention, mind: string, finding: Finding): NewEvent[] {
  const item = attention.lastItem + 1
  const open = topicsOf(deskOf(attention, mind)).filter(({ id }) => id !== null)
  const evidence = { ...finding, origin: 'you', voice: `item ${item}`, repos: [], outputs: [] }
  return [{ type: 'item.added', data: { mind, item, topic: nearestTopic(open, finding.text)?.id ?? item, evidence } }]
}

/** A session's evidence, less what was dismissed. Its mark comes last, and what a crash left before that is not repeated. */
export function reflectOn(attention: Attention, mind: string, session: string, found: Evidence[]): NewEvent[] {
  const desk = deskOf(attention, mind)
  if (desk.reflected.has(session)) return []
  const topics = found.length > 0 ? topicsOf(desk) : []
  const held = openItems(desk).flatMap(({ evidence }) => evidence)
  const events: NewEvent[] = []
  for (const evidence of found) {
    const { text, origin, voice } = evidence
    const topic = nearestTopic(topics, text)
    if (topic?.id === null || held.some((it) => it.origin === origin && it.voice === voice && it.text === text))
      continue
    const item = attention.lastItem + events.length + 1
    if (topic) joinTopic(topic, text)
    else topics.push(topicOf(item, [text]))
    events.push({ type: 'item.added', data: { mind, item, topic: topic?.id ?? item, evidence } })
  }
  return [...events, { type: 'session.reflected', data: { mind, session } }]
}
