import { type Refusal, refusal } from '../../events/refusals.js'
import type { NewEvent } from '../../events/vocabulary.js'
import { limits } from '../../limits.js'
import type { Evidence } from '../events.js'
import { likenessOf } from '../projections/recall-search.js'
import { termsOf } from '../projections/recall-terms.js'
import { type Attention, byTopic, type InboxState, inboxOf, openItems } from '../projections/state.js'
import type { Finding } from './findings.js'

/** Words that any two findings might share, whatever they are about. */
const commonplace = termsOf(
  `across add behavior behaviour between check code crashed error exited fail fix handling idea last make maybe need pass run saying
  support take task test try untested use verify without work worth`,
)
/** A topic is known by its first few texts, so that it cannot drift. */
const sampled = 5

interface Topic {
  /** Null for one that the person dismissed. */
  id: number | null
  subjects: Set<string>[]
}

/** Numbers count only where little else is said: a port or a line differs between two runs of one fault. */
function keywordsOf(text: string): Set<string> {
  const terms = [...termsOf(text)].filter((term) => !commonplace.has(term))
  const words = terms.filter((term) => !/^\d/.test(term))
  if (words.length > 1) return new Set(words)
  return new Set(terms.length > 0 ? terms : [text.toLowerCase()])
}

/** 0 unless they are alike. One word in common is chance, unless it is all that both say; three seldom are. */
function likeness(a: Set<string>, b: Set<string>): number {
  const shared = [...a].filter((term) => b.has(term)).length
  if (shared < Math.min(2, Math.max(a.size, b.size))) return 0
  const cosine = likenessOf(a, b)
  return cosine >= (shared > 2 ? 0.4 : 0.5) ? cosine : 0
}

export function topicOf(id: number | null, texts: string[]): Topic {
  return { id, subjects: texts.slice(0, sampled).map(keywordsOf) }
}

export function topicsOf(inboxState: InboxState): Topic[] {
  const open = byTopic(openItems(inboxState)).map((items) =>
    topicOf(
      items[0]?.topic ?? null,
      items.flatMap(({ evidence }) => evidence.map(({ text }) => text)),
    ),
  )
  return [...open, ...inboxState.dismissed.map((texts) => topicOf(null, texts))]
}

/** The topic that a text is most like, if it is like at least half of what that topic holds. */
export function nearestTopic(topics: Topic[], text: string): Topic | undefined {
  const subject = keywordsOf(text)
  const fits = topics.flatMap((topic) => {
    const alike = topic.subjects.map((other) => likeness(subject, other)).filter((value) => value > 0)
    return alike.length > 0 && 2 * alike.length >= topic.subjects.length ? { topic, fit: Math.max(...alike) } : []
  })
  // Of two that fit as well, the later wins, which is a dismissed one.
  return fits.sort((a, b) => a.fit - b.fit).at(-1)?.topic
}

export function joinTopic(topic: Topic, text: string): void {
  if (topic.subjects.length < sampled) topic.subjects.push(keywordsOf(text))
}

export function refuseIntake(inboxState: InboxState): Refusal | undefined {
  if (openItems(inboxState).length < limits.openItems) return undefined
  const mend = 'Clear some with `shiftledger inbox prune` or `shiftledger inbox dismiss`'
  return refusal('inbox-full', `${limits.openItems} items are open, which is the limit. ${mend}`)
}

/** A person may bring back what they once dismissed. */
export function addByHand(attention: Attention, mind: string, finding: Finding): NewEvent[] {
  const item = attention.lastItem + 1
  const open = topicsOf(inboxOf(attention, mind)).filter(({ id }) => id !== null)
  const evidence = { ...finding, origin: 'you', voice: `item ${item}`, repos: [], outputs: [] }
  return [{ type: 'item.added', data: { mind, item, topic: nearestTopic(open, finding.text)?.id ?? item, evidence } }]
}

/** A session's evidence, less what was dismissed. Its mark comes last, and what a crash left before that is not repeated. */
export function reflectOn(attention: Attention, mind: string, session: string, found: Evidence[]): NewEvent[] {
  const inboxState = inboxOf(attention, mind)
  if (inboxState.reflected.has(session)) return []
  const topics = found.length > 0 ? topicsOf(inboxState) : []
  const held = openItems(inboxState).flatMap(({ evidence }) => evidence)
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
