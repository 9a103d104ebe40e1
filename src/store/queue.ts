import type { LedgerEvent } from '../events/vocabulary.js'
import { limits } from '../limits.js'
import { closed } from './failures.js'
import type { Answer, Append } from './place.js'

/** An append, or the way to commit one that must go in by itself. */
type Request = Append | (() => Promise<Answer[]>)

interface Queue {
  submit(request: Request): Promise<LedgerEvent[]>
  /** Takes no more, and waits for those that it has. */
  close(): Promise<void>
}

interface Caller {
  request: Request
  resolve(events: LedgerEvent[]): void
  reject(error: unknown): void
}

/**
 * A process's appends go in the order of their calls, and those that wait together share one `commit`. `gather` is
 * awaited before each, to let more of them come.
 */
export function openQueue(
  name: string,
  commit: (appends: Append[]) => Promise<Answer[]>,
  gather?: () => Promise<void> | undefined,
): Queue {
  const waiting: Caller[] = []
  let draining: Promise<void> | undefined
  let isClosed = false

  async function drain(): Promise<void> {
    for (let first = waiting[0]; first; first = waiting[0]) {
      await gather?.()
      const appends = leadingAppends(waiting)
      const callers = waiting.splice(0, Math.max(appends.length, 1))
      try {
        const answers = await (typeof first.request === 'function' ? first.request() : commit(appends))
        answers.forEach((answer, index) => {
          if ('events' in answer) callers[index]?.resolve(answer.events)
          else callers[index]?.reject(answer.refusal)
        })
      } catch (error) {
        for (const { reject } of callers) reject(error)
      }
    }
    draining = undefined
  }

  return {
    submit: (request) =>
      new Promise((resolve, reject) => {
        if (isClosed) throw closed(name)
        waiting.push({ request, resolve, reject })
        draining ??= drain()
      }),
    async close() {
      isClosed = true
      await draining
    },
  }
}

function leadingAppends(waiting: Caller[]): Append[] {
  const appends: Append[] = []
  let size = 0
  for (const { request } of waiting) {
    if (typeof request === 'function' || size > limits.ledgerLineBytes) break
    appends.push(request)
    for (const { data } of request.entries) size += data.length
  }
  return appends
}
