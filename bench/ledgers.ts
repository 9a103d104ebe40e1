import { join } from 'node:path'
import { openLedger } from '../dist/index.js'
import { event, holder, host, landed, mergeable, opened, reserved } from '../test/support/story.js'
import { scratch } from './measure.js'

const tick = (name: string) => [
  event('tick.started', { tick: name, holder: holder() }),
  event('tick.ended', { tick: name, host, action: 'ticked', reason: 'nothing to start', spawned: [] }),
]

/** A shift that takes some tasks from lease to merge, with ticks between them, and then only ticks. */
export function* shiftEvents(count: number, tasks: number) {
  for (let step = 0, made = 0; made < count; step++) {
    const task = `task_${step}`
    const work = step <= tasks ? [...mergeable(task), ...reserved(task), ...landed(task)] : []
    const events = (step === 0 ? opened() : [...work, ...tick(`tick_${step}`)]).slice(0, count - made)
    made += events.length
    for (const { type, data } of events) yield { type, data, actor: `watcher@${host}` }
  }
}

export function* inBatches<Item>(items: Iterable<Item>, size = 1000): Generator<Item[]> {
  let batch: Item[] = []
  for (const item of items) {
    if (batch.push(item) < size) continue
    yield batch
    batch = []
  }
  if (batch.length > 0) yield batch
}

/** The path of such a shift's ledger. */
export async function shiftLedger(count: number, tasks: number): Promise<string> {
  const path = join(scratch(), 'ledger.jsonl')
  const ledger = await openLedger(path)
  for (const batch of inBatches(shiftEvents(count, tasks))) await ledger.append(batch)
  await ledger.close()
  return path
}
