import type { Alert } from '../../events/orchestrator.js'
import type { Handlers } from '../projection.js'
import { stampOf } from './lookups.js'
import type { Push, Shift, Stamp } from './state.js'

/** Two alerts have one cause when they differ only in numbers, punctuation and letter case. */
function causeOf(kind: string, text: string): string {
  const words = text.toLowerCase().match(/\p{L}+/gu) ?? []
  return `${kind}:${words.join('-').slice(0, 80)}`
}

function raise(shift: Shift, { cause, class: kind, text, task }: Alert, stamp: Stamp): Push {
  const push: Push = shift.pushes.get(cause) ?? {
    cause,
    class: kind,
    text,
    task,
    ...stampOf(stamp),
    state: 'raised',
    intent: null,
    repeats: 0,
    deliveries: [],
    reason: null,
    judged: null,
  }
  shift.pushes.set(cause, push)
  return push
}

function amend(shift: Shift, cause: string, fields: Partial<Push>): void {
  const push = shift.pushes.get(cause)
  if (push) Object.assign(push, fields)
}

export const pushes: Handlers<Shift> = {
  'worker.reported'(shift, event) {
    const { line, task } = event.data
    if (line.kind !== 'push') return
    const cause = causeOf(line.class, line.text)
    const known = shift.pushes.get(cause)
    if (known) known.repeats += 1
    else raise(shift, { cause, class: line.class, text: line.text, task }, event)
  },
  'push.reserved'(shift, event) {
    const push = raise(shift, event.data, event)
    push.state = 'reserved'
    push.intent = { holder: event.data.holder, ...stampOf(event) }
  },
  'push.withheld'(shift, event) {
    const push = raise(shift, event.data, event)
    push.state = 'withheld'
    push.reason = event.data.reason
  },
  'push.sent'(shift, { data }) {
    amend(shift, data.cause, { state: 'sent', intent: null, deliveries: data.deliveries })
  },
  'push.failed'(shift, { data }) {
    amend(shift, data.cause, { state: 'failed', intent: null, reason: data.reason })
  },
  'push.judged'(shift, event) {
    amend(shift, event.data.cause, { judged: { needed: event.data.needed, ...stampOf(event) } })
  },
}
