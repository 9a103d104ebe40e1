import { once } from 'node:events'
import { createServer, type Server } from 'node:http'
import { type AddressInfo, isIPv6, type Socket } from 'node:net'
import { getRequestListener } from '@hono/node-server'
import { Failure, hasCode, messageOf, problemOf } from '../failure.js'
import { limits, second } from '../limits.js'
import type { App } from './app.js'
import { respondProblem } from './responses.js'

interface Address {
  host: string
  /** Left out, the usual port or, if that is taken, any free one. */
  port?: number
}

interface Listener {
  url: string
  /** Takes no more connections, lets `pending` and the requests in hand finish, and cuts off the rest. */
  close(pending: Promise<unknown>): Promise<void>
}

const usualPort = 4820

function serverOf(app: App, slowClientMs: number): Server {
  const errorHandler = (error: unknown): Response => respondProblem({ ...problemOf(error), code: 'bad-request' })
  const listener = getRequestListener(app.fetch, { errorHandler })
  const timeouts = { headersTimeout: slowClientMs, requestTimeout: slowClientMs }
  const server = createServer({ ...timeouts, connectionsCheckingInterval: slowClientMs / 4 }, (incoming, outgoing) => {
    // Silence is the client's fault only when it has left something unread. A merge may well take long.
    outgoing.on('timeout', (socket: Socket) => socket.writableLength > 0 && socket.destroy())
    void listener(incoming, outgoing)
  })
  return Object.assign(server, { timeout: slowClientMs, maxConnections: limits.connections })
}

async function bind(server: Server, { host, port }: Address): Promise<AddressInfo> {
  try {
    await once(server.listen(port ?? usualPort, host), 'listening')
    return server.address() as AddressInfo
  } catch (error) {
    if (port === undefined && hasCode(error, 'EADDRINUSE')) return bind(server, { host, port: 0 })
    const cause = hasCode(error, 'EADDRINUSE') ? 'it is in use' : messageOf(error)
    throw new Failure(
      'no-port',
      `Cannot listen on port ${port ?? usualPort} of ${host}: ${cause}. Change --port or --host.`,
    )
  }
}

function urlOf({ address, port }: AddressInfo): string {
  const reachable = address === '0.0.0.0' || address === '::' ? '127.0.0.1' : address
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`
}

export async function listen(
  app: App,
  address: Address,
  slowClientMs: number = limits.slowClientMs,
): Promise<Listener> {
  const server = serverOf(app, slowClientMs)
  return {
    url: urlOf(await bind(server, address)),
    async close(pending) {
      const closed = new Promise((resolve) => server.close(resolve))
      const sweep = setInterval(() => server.closeIdleConnections(), 50)
      await pending
      const cutOff = setTimeout(() => server.closeAllConnections(), 2 * second)
      await closed
      clearInterval(sweep)
      clearTimeout(cutOff)
    },
  }
}
