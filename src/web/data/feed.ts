import { createParser } from 'eventsource-parser'
import { useEffect, useState } from 'preact/hooks'
import { Failure, hasCode } from '../../failure.js'
import { limits, second } from '../../limits.js'
import { routes } from '../../server/routes.js'
import { call } from './api.js'
import { extend, type History, newHistory } from './history.js'

const retryMs = 2 * second
/** A burst of events is drawn once. */
const drawEveryMs = 100

export interface Feed {
  history: History
  /** Whether the ledger has been read to its end once. */
  loaded: boolean
  /** Why nothing new is arriving. */
  fault: Error | null
}

export function isDamage(fault: Error | null): fault is Failure {
  return hasCode(fault, 'ledger-damaged')
}

async function catchUp(slot: string, history: History, signal: AbortSignal, onPage: () => void): Promise<void> {
  for (let more = true; more; ) {
    const query = { after: history.events.length, limit: limits.pageEvents }
    const page = await call(routes.events, { slot }, { query, signal })
    for (const event of page.events) extend(history, event)
    more = page.more
    onPage()
  }
}

/** Through `fetch`, since an `EventSource` could carry the token only in its address. It ends by throwing. */
async function listen(slot: string, history: History, signal: AbortSignal, onNews: () => void): Promise<never> {
  const headers = { 'last-event-id': String(history.events.length) }
  const { body } = await call(routes.stream, { slot }, { headers, signal })
  const parser = createParser({
    onEvent({ event, data }) {
      const value = JSON.parse(data)
      if (event === 'failure') throw new Failure(value.code, value.error)
      extend(history, value)
    },
  })
  const write = (text: string) => {
    parser.feed(text)
    onNews()
  }
  onNews()
  const sink = new WritableStream({ write })
  const cause = await body
    ?.pipeThrough(new TextDecoderStream())
    .pipeTo(sink)
    .catch((error: unknown) => error)
  throw cause instanceof Failure ? cause : new Failure('unreachable', 'The connection to the service was lost.')
}

async function follow(slot: string, feed: Feed, signal: AbortSignal, onChange: () => void): Promise<void> {
  while (!signal.aborted && !isDamage(feed.fault)) {
    try {
      if (!feed.loaded) await catchUp(slot, feed.history, signal, onChange)
      feed.loaded = true
      await listen(slot, feed.history, signal, () => {
        feed.fault = null
        onChange()
      })
    } catch (error) {
      feed.fault = error as Error
      onChange()
      await new Promise((resolve) => setTimeout(resolve, retryMs))
    }
  }
}

/** Reads a shift's ledger and then follows it, through any loss of the connection. One component, one slot. */
export function useFeed(slot: string): Feed {
  const [feed] = useState<Feed>(() => ({ history: newHistory(), loaded: false, fault: null }))
  const [, redraw] = useState({})
  useEffect(() => {
    const following = new AbortController()
    let isDue = false
    void follow(slot, feed, following.signal, () => {
      if (isDue) return
      isDue = true
      setTimeout(() => {
        isDue = false
        redraw({})
      }, drawEveryMs)
    })
    return () => following.abort()
  }, [slot, feed])
  return feed
}
