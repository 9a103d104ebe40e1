import type { ProcessId } from '../../events/values.js'
import { evolveBy, type Handlers, type Projection } from '../../projections/projection.js'
import { clip } from '../../text/printable.js'
import type { Chain, Evidence, StepReport } from '../events.js'

export type Stage = 'inbox' | 'watchlist' | 'staged' | 'incubating' | 'accepted'

export interface Item {
  id: number
  stage: Stage
  topic: number
  text: string
  evidence: Evidence[]
  /** When it last moved, or gained evidence. */
  touchedAt: string
  draft: { title: string; text: string } | null
  /** Where the Mind has it, once it is accepted and filed. */
  path: string | null
}

export interface ChainRun {
  startedAt: string
  holder: ProcessId
  /** Null while it runs, and for ever if it was killed. */
  ended: { seq: number; steps: StepReport[] } | null
}

/** What waits for the person in one Mind. */
export interface InboxState {
  /** Oldest first. An item that was dismissed, pruned or taken into another is not here. */
  items: Map<number, Item>
  /** The texts behind each dismissed item. */
  dismissed: string[][]
  /** The voice of every skill or suggestion that was ever listed, so that none is listed twice. */
  discovered: Set<string>
  reflected: Set<string>
  /** Whether a proposed draft was approved, by its id. */
  verdicts: Map<string, boolean>
  /** The latest of each. */
  chains: Map<Chain, ChainRun>
  /** The mark of a signal that has since cleared is null. */
  shown: { seq: number; at: string; marks: Map<string, string | null> } | null
}

export interface Attention {
  /** By the Mind's root. */
  inboxStates: Map<string, InboxState>
  lastItem: number
}

export function inboxOf({ inboxStates }: Attention, mind: string): InboxState {
  return (
    inboxStates.get(mind) ?? {
      items: new Map(),
      dismissed: [],
      discovered: new Set(),
      reflected: new Set(),
      verdicts: new Map(),
      chains: new Map(),
      shown: null,
    }
  )
}

export function itemsIn({ items }: InboxState, ...stages: Stage[]): Item[] {
  return [...items.values()].filter(({ stage }) => stages.includes(stage))
}

export function openItems(inboxState: InboxState): Item[] {
  return itemsIn(inboxState, 'inbox', 'watchlist', 'staged', 'incubating')
}

/** Each topic's items, oldest first. */
export function byTopic(items: Item[]): Item[][] {
  const topics = new Map<number, Item[]>()
  for (const item of items) {
    if (!topics.get(item.topic)?.push(item)) topics.set(item.topic, [item])
  }
  return [...topics.values()]
}

const labels: Partial<Record<Evidence['kind'], string>> = { unchecked: 'not checked: ', failure: 'failed: ' }

export function labelled({ kind, text }: Evidence): string {
  return `${labels[kind] ?? ''}${text}`
}

/** How many times something has come up. */
export function voicesOf(evidence: Evidence[]): number {
  return new Set(evidence.map(({ voice }) => voice)).size
}

/** The kind that most of some evidence has. */
export function kindOf(evidence: Evidence[]): Evidence['kind'] {
  const count = (kind: Evidence['kind']): number => evidence.filter((it) => it.kind === kind).length
  return [...new Set(evidence.map(({ kind }) => kind))].sort((a, b) => count(b) - count(a))[0] ?? 'idea'
}

/** The shortest wording names the subject with the least of any one task's particulars. */
export function subjectOf(evidence: Evidence[]): string {
  const suggested = evidence.find(({ kind }) => kind === 'suggestion')
  const kind = suggested?.kind ?? kindOf(evidence)
  const texts = evidence.filter((it) => it.kind === kind).map(({ text }) => text)
  return clip(texts.sort((a, b) => a.length - b.length)[0] ?? '', 100)
}

export function staleItems(inboxState: InboxState, after: number, now: number): Item[] {
  return openItems(inboxState).filter(({ touchedAt }) => now - Date.parse(touchedAt) >= after)
}

interface AboutItem {
  at: string
  data: { mind: string; item: number }
}

function getOrAdd(attention: Attention, mind: string): InboxState {
  const inboxState = inboxOf(attention, mind)
  attention.inboxStates.set(mind, inboxState)
  return inboxState
}

function add(
  attention: Attention,
  { at, data }: AboutItem,
  fields: Pick<Item, 'stage' | 'topic' | 'text' | 'evidence'>,
): void {
  getOrAdd(attention, data.mind).items.set(data.item, {
    id: data.item,
    ...fields,
    touchedAt: at,
    draft: null,
    path: null,
  })
  attention.lastItem = Math.max(attention.lastItem, data.item)
}

function change(attention: Attention, { at, data }: AboutItem, fields: Partial<Item>): void {
  const item = inboxOf(attention, data.mind).items.get(data.item)
  if (item) Object.assign(item, fields, { touchedAt: at })
}

/** Removes some items, and returns their evidence. */
function take({ items }: InboxState, ids: number[]): Evidence[] {
  const evidence = ids.flatMap((id) => items.get(id)?.evidence ?? [])
  for (const id of ids) items.delete(id)
  return evidence
}

const items: Handlers<Attention> = {
  'item.added'(attention, event) {
    const { topic, evidence } = event.data
    add(attention, event, { stage: 'inbox', topic, text: labelled(evidence), evidence: [evidence] })
  },
  'item.watched'(attention, event) {
    const { mind, topic, text, members, evidence } = event.data
    const inboxState = getOrAdd(attention, mind)
    for (const { voice } of evidence) inboxState.discovered.add(voice)
    add(attention, event, { stage: 'watchlist', topic, text, evidence: [...evidence, ...take(inboxState, members)] })
  },
  'item.joined'(attention, event) {
    const inboxState = inboxOf(attention, event.data.mind)
    const entry = inboxState.items.get(event.data.item)
    if (entry) change(attention, event, { evidence: [...entry.evidence, ...take(inboxState, event.data.members)] })
  },
  'item.staged': (attention, event) => change(attention, event, { stage: 'staged', draft: event.data.draft }),
  'item.incubated': (attention, event) => change(attention, event, { stage: 'incubating' }),
  'item.accepted': (attention, event) => change(attention, event, { stage: 'accepted' }),
  'item.filed': (attention, event) => change(attention, event, { path: event.data.path }),
  'item.dismissed'(attention, { data }) {
    const inboxState = getOrAdd(attention, data.mind)
    inboxState.dismissed.push(take(inboxState, [data.item]).map(({ text }) => text))
  },
  'item.pruned'(attention, { data }) {
    inboxOf(attention, data.mind).items.delete(data.item)
  },
  'proposal.decided'(attention, { data }) {
    getOrAdd(attention, data.mind).verdicts.set(data.draft, data.approved)
  },
}

const moments: Handlers<Attention> = {
  'session.reflected'(attention, { data }) {
    getOrAdd(attention, data.mind).reflected.add(data.session)
  },
  'chain.started'(attention, { data, at }) {
    getOrAdd(attention, data.mind).chains.set(data.chain, { startedAt: at, holder: data.holder, ended: null })
  },
  'chain.ended'(attention, { data, seq }) {
    const run = inboxOf(attention, data.mind).chains.get(data.chain)
    if (run) run.ended = { seq, steps: data.steps }
  },
  'briefing.shown'(attention, { data, seq, at }) {
    getOrAdd(attention, data.mind).shown = {
      seq,
      at,
      marks: new Map(data.signals.map(({ name, mark }) => [name, mark])),
    }
  },
  'briefing.cleared'(attention, { data }) {
    for (const name of data.signals) inboxOf(attention, data.mind).shown?.marks.set(name, null)
  },
}

export const attentionProjection: Projection<Attention> = {
  name: 'attention',
  initial: () => ({ inboxStates: new Map(), lastItem: 0 }),
  evolve: evolveBy(items, moments),
}
