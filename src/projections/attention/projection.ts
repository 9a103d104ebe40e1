import type { Evidence } from '../../events/home/attention.js'
import { evolveBy, type Handlers, type Projection } from '../projection.js'
import { type Attention, type Desk, deskOf, type Item, labelled } from './state.js'

interface AboutItem {
  at: string
  data: { mind: string; item: number }
}

function enlist(attention: Attention, mind: string): Desk {
  const desk = deskOf(attention, mind)
  attention.desks.set(mind, desk)
  return desk
}

function add(
  attention: Attention,
  { at, data }: AboutItem,
  fields: Pick<Item, 'stage' | 'topic' | 'text' | 'evidence'>,
): void {
  enlist(attention, data.mind).items.set(data.item, {
    id: data.item,
    ...fields,
    touchedAt: at,
    draft: null,
    path: null,
  })
  attention.lastItem = Math.max(attention.lastItem, data.item)
}

function change(attention: Attention, { at, data }: AboutItem, fields: Partial<Item>): void {
  const item = deskOf(attention, data.mind).items.get(data.item)
  if (item) Object.assign(item, fields, { touchedAt: at })
}

/** Removes some items, and returns their evidence. */
function take({ items }: Desk, ids: number[]): Evidence[] {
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
    const desk = enlist(attention, mind)
    for (const { voice } of evidence) desk.discovered.add(voice)
    add(attention, event, { stage: 'watchlist', topic, text, evidence: [...evidence, ...take(desk, members)] })
  },
  'item.joined'(attention, event) {
    const desk = deskOf(attention, event.data.mind)
    const entry = desk.items.get(event.data.item)
    if (entry) change(attention, event, { evidence: [...entry.evidence, ...take(desk, event.data.members)] })
  },
  'item.staged': (attention, event) => change(attention, event, { stage: 'staged', draft: event.data.draft }),
  'item.incubated': (attention, event) => change(attention, event, { stage: 'incubating' }),
  'item.accepted': (attention, event) => change(attention, event, { stage: 'accepted' }),
  'item.filed': (attention, event) => change(attention, event, { path: event.data.path }),
  'item.dismissed'(attention, { data }) {
    const desk = enlist(attention, data.mind)
    desk.dismissed.push(take(desk, [data.item]).map(({ text }) => text))
  },
  'item.pruned'(attention, { data }) {
    deskOf(attention, data.mind).items.delete(data.item)
  },
  'proposal.decided'(attention, { data }) {
    enlist(attention, data.mind).verdicts.set(data.draft, data.approved)
  },
}

const moments: Handlers<Attention> = {
  'session.reflected'(attention, { data }) {
    enlist(attention, data.mind).reflected.add(data.session)
  },
  'chain.started'(attention, { data, at }) {
    enlist(attention, data.mind).chains.set(data.chain, { startedAt: at, holder: data.holder, ended: null })
  },
  'chain.ended'(attention, { data, seq }) {
    const run = deskOf(attention, data.mind).chains.get(data.chain)
    if (run) run.ended = { seq, steps: data.steps }
  },
  'briefing.shown'(attention, { data, seq, at }) {
    enlist(attention, data.mind).shown = { seq, at, marks: new Map(data.signals.map(({ name, mark }) => [name, mark])) }
  },
  'briefing.cleared'(attention, { data }) {
    for (const name of data.signals) deskOf(attention, data.mind).shown?.marks.set(name, null)
  },
}

export const attentionProjection: Projection<Attention> = {
  name: 'attention',
  initial: () => ({ desks: new Map(), lastItem: 0 }),
  evolve: evolveBy(items, moments),
}
