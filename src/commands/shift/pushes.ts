import type { Config } from '../../documents/config.js'
import type { Alert } from '../../events/orchestrator.js'
import type { NewEvent } from '../../events/vocabulary.js'
import { decidePush } from '../../rules/shift/push.js'
import { clip } from '../../text/printable.js'
import { actorOf } from '../ports.js'
import { isGone, type LockedTick } from './tick-lock.js'

function failed(cause: string, reason: string): NewEvent {
  return { type: 'push.failed', data: { cause, reason } }
}

async function deliver(
  { ports, claim }: LockedTick,
  config: Config,
  { cause, class: kind, text, task }: Alert,
): Promise<NewEvent> {
  // safeguard: second look at STOP: a push
  if (await ports.home.stopFile(claim.slot)) return failed(cause, 'a STOP came first')
  const title = `shiftledger ${claim.slot}: ${kind}${task ? ` (${task})` : ''}`
  const deliveries = await ports.notify(config, { title, text: clip(text, 1500), urgent: true })
  if (deliveries.some(({ error }) => error === null)) return { type: 'push.sent', data: { cause, deliveries } }
  const reasons = deliveries.map(({ channel, error }) => `${channel}: ${error}`)
  return failed(cause, reasons.join('; ') || 'no channel is set under `notify`')
}

async function settle({ ports, journal }: LockedTick, cause: string, outcome: NewEvent): Promise<void> {
  await journal.transact(actorOf(ports, 'orchestrator'), ({ pushes }) => (pushes.get(cause)?.intent ? [outcome] : []))
}

/** No channel can be asked what it delivered, and to wake someone twice is worse than to say so in the digest. */
export async function settleLostPushes(locked: LockedTick): Promise<void> {
  const { pushes } = await locked.journal.state()
  const open = [...pushes.values()].flatMap(({ cause, intent }) => (intent ? { cause, holder: intent.holder } : []))
  for (const { cause, holder } of open) {
    if (await isGone(locked.ports, holder)) await settle(locked, cause, failed(cause, 'unknown: its sender died'))
  }
}

/** Sends or withholds the next alert. */
export async function sendPush(locked: LockedTick, config: Config): Promise<void> {
  const [decided] = await locked.decide('orchestrator', (shift, now) => decidePush(shift, locked.self, now))
  if (decided?.type === 'push.reserved')
    await settle(locked, decided.data.cause, await deliver(locked, config, decided.data))
}
