import type { Chain, Evidence, StepReport } from '../../events/home/attention.js'
import type { ProcessId } from '../../events/values.js'
import { clip } from '../text.js'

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
export interface Desk {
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
  desks: Map<string, Desk>
  lastItem: number
}

export function deskOf({ desks }: Attention, mind: string): Desk {
  return (
    desks.get(mind) ?? {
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

export function itemsIn({ items }: Desk, ...stages: Stage[]): Item[] {
  return [...items.values()].filter(({ stage }) => stages.includes(stage))
}

export function openItems(desk: Desk): Item[] {
  return itemsIn(desk, 'inbox', 'watchlist', 'staged', 'incubating')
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

export function staleItems(desk: Desk, after: number, now: number): Item[] {
  return openItems(desk).filter(({ touchedAt }) => now - Date.parse(touchedAt) >= after)
}
