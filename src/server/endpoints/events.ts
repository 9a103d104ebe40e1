import { once } from 'node:events'
import type { ServerResponse } from 'node:http'
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response'
import { Failure, problemOf } from '../../failure.js'
import { limits } from '../../limits.js'
import type { Log } from '../../store/log.js'
import { checked, type Endpoint, endpoint } from '../endpoint.js'
import { framesOf } from '../feed.js'
import { linesOf } from '../lines.js'
import { headersFor, respond } from '../responses.js'
import { routes } from '../routes.js'
import type { Service } from '../service.js'

/** The ledger's own bytes, so that a reader can check the chain. Damage ends a page, and fails the next. */
async function pageOf(log: Log, after: number, limit: number): Promise<string> {
  const page: string[] = []
  let [size, more] = [0, true]
  while (more) {
    const lines = await linesOf(log)(after + page.length).catch((error) => {
      if (page.length === 0) throw error
    })
    more = lines?.length !== 0
    const fitting = lines?.slice(0, size < limits.pageBytes ? limit - page.length : 0) ?? []
    if (fitting.length === 0) break
    page.push(...fitting)
    for (const line of fitting) size += Buffer.byteLength(line)
  }
  return `{"events":[${page.join(',')}],"next":${after + page.length},"more":${more}}`
}

/** Nothing more is read for a client until it has taken what was sent, so a slow one holds one chunk at most. */
async function send({ closing, metrics }: Service, log: Log, after: number, outgoing: ServerResponse): Promise<void> {
  const over = new AbortController()
  const end = (): void => over.abort()
  outgoing.once('close', end).writeHead(200, { ...headersFor('text/event-stream'), 'x-accel-buffering': 'no' })
  closing.addEventListener('abort', end)
  if (closing.aborted || outgoing.destroyed) end()
  metrics.streams.inc()
  try {
    for await (const frames of framesOf(log, after, over.signal)) {
      if (!outgoing.write(frames)) await once(outgoing, 'drain', { signal: over.signal })
    }
  } catch (error) {
    if (!over.signal.aborted) outgoing.write(`event: failure\ndata: ${JSON.stringify(problemOf(error))}\n\n`)
  }
  metrics.streams.dec()
  closing.removeEventListener('abort', end)
  outgoing.end()
}

export const eventEndpoints: Endpoint[] = [
  endpoint(routes.events, async ({ sources }, { params, query }) => {
    const { log } = (await sources.find(params.slot)).journal
    return respond('application/json', await pageOf(log, query.after, query.limit))
  }),
  endpoint(routes.stream, async (service, { params, query, http }) => {
    const { log } = (await service.sources.find(params.slot)).journal
    const after = checked(
      routes.stream.query.shape.after,
      http.req.header('last-event-id') || query.after,
      'Last-Event-ID',
    )
    if (after > 0 && (await linesOf(log)(after - 1)).length === 0)
      throw new Failure('past-the-head', `The ledger of ${params.slot} has no event ${after} to go on from.`)
    if (http.env.incoming.method === 'HEAD') return respond('text/event-stream', '')
    void send(service, log, after, http.env.outgoing)
    return RESPONSE_ALREADY_SENT
  }),
]
