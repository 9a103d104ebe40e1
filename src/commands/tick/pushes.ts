import type { Config } from '../../documents/config.js'
import type { Alarm } from '../../events/shift/orchestrator.js'
import type { NewEvent } from '../../events/vocabulary.js'
import { clip } from '../../projections/text.js'
import { decidePush } from '../../rules/push.js'
import { isGone, type Turn } from '../shift/turn.js'
import { actorOf } from '../world.js'

function failed(cause: string, reason: string): NewEvent {
  return { type: 'push.failed', data: { cause, reason } }
}

async function deliver(
  { world, claim }: Turn,
  config: Config,
  { cause, class: kind, text, task }: Alarm,
): Promise<NewEvent> {
  // safeguard: second look at STOP: a push
  if (await world.home.stopFile(claim.slot)) return failed(cause, 'a STOP came first')
  const title = `shiftledger ${claim.slot}: ${kind}${task ? ` (${task})` : ''}`
  const deliveries = await world.notify(config, { title, text: clip(text, 1500), urgent: true })
  if (deliveries.some(({ error }) => error === null)) return { type: 'push.sent', data: { cause, deliveries } }
  const reasons = deliveries.map(({ channel, error }) => `${channel}: ${error}`)
  return failed(cause, reasons.join('; ') || 'no channel is set under `notify`')
}

async function settle({ world, journal }: Turn, cause: string, outcome: NewEvent): Promise<void> {
  await journal.transact(actorOf(world, 'orchestrator'), ({ pushes }) => (pushes.get(cause)?.intent ? [outcome] : []))
}

/** No channel can be asked what it delivered, and to wake someone twice is worse than to say so in the digest. */
export async function settleLostPushes(turn: Turn): Promise<void> {
  const { pushes } = await turn.journal.state()
  const open = [...pushes.values()].flatMap(({ cause, intent }) => (intent ? { cause, holder: intent.holder } : []))
  for (const { cause, holder } of open) {
    if (await isGone(turn.world, holder)) await settle(turn, cause, failed(cause, 'unknown: its sender died'))
  }
}

/** Sends or withholds the next alarm. */
export async function sendPush(turn: Turn, config: Config): Promise<void> {
  const [decided] = await turn.decide('orchestrator', (shift, now) => decidePush(shift, turn.self, now))
  if (decided?.type === 'push.reserved')
    await settle(turn, decided.data.cause, await deliver(turn, config, decided.data))
}
