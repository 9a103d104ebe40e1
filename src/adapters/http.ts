import type { Dispatcher } from 'undici'
import { messageOf } from '../failure.js'
import { second } from '../limits.js'

interface Request {
  method: 'GET' | 'POST' | 'PATCH'
  headers: Record<string, string>
  /** Sent as JSON. */
  body?: unknown
  timeoutMs: number
}

function causeOf(error: unknown, timeoutMs: number): string {
  const { name, code } = error as NodeJS.ErrnoException
  if (name === 'TimeoutError') return `no answer in ${timeoutMs / second} s`
  const refusal = /^Proxy .*\((\d+)\)/.exec(messageOf(error))
  return refusal ? `the proxy answered with HTTP ${refusal[1]}` : (code ?? 'the request could not be made')
}

/** Goes by HTTP_PROXY, HTTPS_PROXY and NO_PROXY. */
async function openDispatcher(): Promise<Dispatcher> {
  const { EnvHttpProxyAgent } = await import('undici')
  // The last undici that runs on Node 20.17 prints that this class is experimental.
  const { emitWarning } = process
  process.emitWarning = () => undefined
  // Most proxies tunnel only to port 443, so plain HTTP is forwarded.
  const options = { proxyTunnel: false, connections: 1 }
  try {
    return new EnvHttpProxyAgent(options)
  } catch {
    throw new Error('HTTP_PROXY or HTTPS_PROXY cannot be read. Write it as http://HOST:PORT.')
  } finally {
    process.emitWarning = emitWarning
  }
}

/**
 * Makes one request, follows no redirect, and returns what `read` makes of the response. The path is often the secret,
 * so an error names only the host, and quotes nothing that could echo it.
 */
export async function request<Result>(
  url: URL,
  { method, headers, body, timeoutMs }: Request,
  read: (response: Dispatcher.ResponseData) => Promise<Result>,
): Promise<Result> {
  const dispatcher = await openDispatcher()
  const deadline = AbortSignal.timeout(timeoutMs)
  // A request's own signal is not heard while it waits for a connection or a tunnel.
  deadline.addEventListener('abort', () => void dispatcher.destroy())
  return dispatcher
    .request({
      origin: url.origin,
      path: url.pathname + url.search,
      method,
      headers: { 'content-type': 'application/json', 'user-agent': 'shiftledger', ...headers },
      body: JSON.stringify(body),
    })
    .then(read)
    .catch((error) => {
      throw new Error(`${url.host} could not be reached: ${causeOf(deadline.reason ?? error, timeoutMs)}`)
    })
    .finally(() => dispatcher.destroy())
}
