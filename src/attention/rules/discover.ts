import type { NewEvent } from '../../events/vocabulary.js'
import { capital } from '../../text/wording.js'
import type { Evidence } from '../events.js'
import {
  type Attention,
  byTopic,
  type InboxState,
  type Item,
  inboxOf,
  itemsIn,
  kindOf,
  subjectOf,
  voicesOf,
} from '../projections/state.js'
import { nearestTopic, topicsOf } from './intake.js'

/** What is proposed for the watchlist. */
export interface Discovery {
  text: string
  members: Item[]
  /** What it rests on beyond its members. */
  evidence: Evidence[]
}

/** Such as "Windows paths", but not "the build on Windows". */
function isPluralNoun(words: string): boolean {
  return /^(?:\S+ ){0,2}\S*[^su]s$/.test(words) && !/\b(?:on|in|of|with|for|under)\b/.test(words)
}

function titleOf(evidence: Evidence[]): string {
  const [kind, subject] = [kindOf(evidence), subjectOf(evidence)]
  if (kind === 'failure') return `Sessions fail: ${subject}`
  if (kind !== 'unchecked') return capital(subject)
  return isPluralNoun(subject) ? `${capital(subject)} go unchecked` : `Left unchecked: ${subject}`
}

function entryOn(inboxState: InboxState, topic: number | undefined): Item | undefined {
  return itemsIn(inboxState, 'watchlist', 'staged', 'incubating').find((entry) => entry.topic === topic)
}

/** The built-in `discover`: each topic of the inbox that has come up so many times, or that has an entry already. */
export function recurringIn(inboxState: InboxState, times: number): Discovery[] {
  const listed = new Set(itemsIn(inboxState, 'watchlist', 'staged', 'incubating').map(({ topic }) => topic))
  return byTopic(itemsIn(inboxState, 'inbox')).flatMap((members) => {
    const evidence = members.flatMap((member) => member.evidence)
    const recurs = voicesOf(evidence) >= times || members.some(({ topic }) => listed.has(topic))
    return recurs ? { text: titleOf(evidence), members, evidence: [] } : []
  })
}

/** Those that were never listed, and are not like something dismissed. */
export function unlisted(inboxState: InboxState, discoveries: Discovery[]): Discovery[] {
  const dismissed = topicsOf(inboxState).filter(({ id }) => id === null)
  const isNew = ({ voice, kind, text }: Evidence): boolean =>
    !inboxState.discovered.has(voice) && (kind === 'skill' || !nearestTopic(dismissed, text))
  return discoveries.filter(({ evidence }) => evidence.every(isNew))
}

/** A discovery joins the entry on its topic if there is one. Members that have left the inbox meanwhile are let be. */
export function watch(attention: Attention, mind: string, discoveries: Discovery[]): NewEvent[] {
  const inboxState = inboxOf(attention, mind)
  let item = attention.lastItem
  return discoveries.flatMap(({ text, evidence, members: proposed }): NewEvent | [] => {
    const members = proposed.map(({ id }) => id).filter((id) => inboxState.items.get(id)?.stage === 'inbox')
    if (members.length + evidence.length === 0) return []
    const entry = evidence.length === 0 ? entryOn(inboxState, proposed[0]?.topic) : undefined
    if (entry) return { type: 'item.joined', data: { mind, item: entry.id, members } }
    item++
    return { type: 'item.watched', data: { mind, item, topic: proposed[0]?.topic ?? item, text, members, evidence } }
  })
}
