import type { Mind } from '../../adapters/ports/mind.js'
import { actorOf, type Ports } from '../../commands/ports.js'
import type { NewEvent } from '../../events/vocabulary.js'
import { Failure } from '../../failure.js'
import { limits } from '../../limits.js'
import { type Attention, type InboxState, type Item, inboxOf, staleItems } from '../projections/state.js'
import { findingIn } from '../rules/findings.js'
import { addByHand, refuseIntake } from '../rules/intake.js'
import { attentionOf } from './context.js'

export function itemOn({ items }: InboxState, id: number): Item {
  const item = items.get(id)
  if (item) return item
  const fate = 'It may have been dismissed, pruned or taken into an entry of the watchlist'
  throw new Failure('no-item', `There is no item ${id}. ${fate}; \`shiftledger inbox\` lists the rest.`)
}

/** A draft that the Mind has is judged there. */
function unfiledItem(inboxState: InboxState, id: number): Item {
  const item = itemOn(inboxState, id)
  if (item.path === null) return item
  throw new Failure('accepted', `Item ${id} was accepted, as ${item.path}. \`shiftledger drafts\` judges it now.`)
}

/** Appends what the person asks, and returns the items that it touched. */
export async function amendInbox(
  ports: Ports,
  mind: Mind,
  rule: (inboxState: InboxState, now: number, attention: Attention) => NewEvent[],
): Promise<number[]> {
  const events = await attentionOf(ports).transact(actorOf(ports, 'person'), (attention, now) =>
    rule(inboxOf(attention, mind.root), now, attention),
  )
  return events.flatMap(({ data }) => ('item' in data ? data.item : []))
}

export function addItem(ports: Ports, mind: Mind, text: string): Promise<number[]> {
  const finding = findingIn(text)
  const { length } = finding.text
  if (length === 0) throw new Failure('usage', 'An item needs some text: shiftledger inbox add "cache the build".')
  if (length > limits.itemChars) {
    const mend = 'For more, write a task: `shiftledger task new`.'
    throw new Failure('too-large', `An item may have ${limits.itemChars} characters, not ${length}. ${mend}`)
  }
  return amendInbox(ports, mind, (inboxState, _now, attention) => {
    const refused = refuseIntake(inboxState)
    if (refused) throw new Failure(refused.code, `${refused.reason}.`)
    return addByHand(attention, mind.root, finding)
  })
}

/** All of them, or none if one is not there. */
export function moveItems(
  ports: Ports,
  mind: Mind,
  type: 'item.dismissed' | 'item.incubated',
  ids: number[],
): Promise<number[]> {
  return amendInbox(ports, mind, (inboxState) =>
    [...new Set(ids)].map((id) => ({ type, data: { mind: mind.root, item: unfiledItem(inboxState, id).id } })),
  )
}

export function pruneItems(ports: Ports, mind: Mind, olderThan: number): Promise<number[]> {
  return amendInbox(ports, mind, (inboxState, now) =>
    staleItems(inboxState, olderThan, now).map(({ id }) => ({
      type: 'item.pruned',
      data: { mind: mind.root, item: id },
    })),
  )
}
