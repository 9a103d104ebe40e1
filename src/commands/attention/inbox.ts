import type { Mind } from '../../adapters/ports/mind.js'
import type { NewEvent } from '../../events/vocabulary.js'
import { Failure } from '../../failure.js'
import { limits } from '../../limits.js'
import { type Attention, type Desk, deskOf, type Item, staleItems } from '../../projections/attention/state.js'
import { findingIn } from '../../rules/attention/findings.js'
import { addByHand, refuseIntake } from '../../rules/attention/intake.js'
import { actorOf, type World } from '../world.js'
import { attentionOf } from './desk.js'

export function itemOn({ items }: Desk, id: number): Item {
  const item = items.get(id)
  if (item) return item
  const fate = 'It may have been dismissed, pruned or taken into an entry of the watchlist'
  throw new Failure('no-item', `There is no item ${id}. ${fate}; \`shiftledger inbox\` lists the rest.`)
}

/** A draft that the Mind has is judged there. */
function unfiledItem(desk: Desk, id: number): Item {
  const item = itemOn(desk, id)
  if (item.path === null) return item
  throw new Failure('accepted', `Item ${id} was accepted, as ${item.path}. \`shiftledger drafts\` judges it now.`)
}

/** Appends what the person asks, and returns the items that it touched. */
export async function amendDesk(
  world: World,
  mind: Mind,
  rule: (desk: Desk, now: number, attention: Attention) => NewEvent[],
): Promise<number[]> {
  const events = await attentionOf(world).transact(actorOf(world, 'person'), (attention, now) =>
    rule(deskOf(attention, mind.root), now, attention),
  )
  return events.flatMap(({ data }) => ('item' in data ? data.item : []))
}

export function addItem(world: World, mind: Mind, text: string): Promise<number[]> {
  const finding = findingIn(text)
  const { length } = finding.text
  if (length === 0) throw new Failure('usage', 'An item needs some text: shiftledger inbox add "cache the build".')
  if (length > limits.itemChars) {
    const mend = 'For more, write a task: `shiftledger task new`.'
    throw new Failure('too-large', `An item may have ${limits.itemChars} characters, not ${length}. ${mend}`)
  }
  return amendDesk(world, mind, (desk, _now, attention) => {
    const refused = refuseIntake(desk)
    if (refused) throw new Failure(refused.code, `${refused.reason}.`)
    return addByHand(attention, mind.root, finding)
  })
}

/** All of them, or none if one is not there. */
export function moveItems(
  world: World,
  mind: Mind,
  type: 'item.dismissed' | 'item.incubated',
  ids: number[],
): Promise<number[]> {
  return amendDesk(world, mind, (desk) =>
    [...new Set(ids)].map((id) => ({ type, data: { mind: mind.root, item: unfiledItem(desk, id).id } })),
  )
}

export function pruneItems(world: World, mind: Mind, olderThan: number): Promise<number[]> {
  return amendDesk(world, mind, (desk, now) =>
    staleItems(desk, olderThan, now).map(({ id }) => ({ type: 'item.pruned', data: { mind: mind.root, item: id } })),
  )
}
