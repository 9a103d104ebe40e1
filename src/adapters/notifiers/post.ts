import type { Dispatcher } from 'undici'
import { messageOf } from '../../failure.js'
import { limits, second } from '../../limits.js'

/** What another device can open, as it cannot a file of this machine's. */
export const webLink = (link: string | undefined): string | undefined => (link?.match(/^https?:/) ? link : undefined)

function causeOf(error: unknown): string {
  const { name, code } = error as NodeJS.ErrnoException
  if (name === 'TimeoutError') return `no answer in ${limits.notifyMs / second} s`
  const refusal = /^Proxy .*\((\d+)\)/.exec(messageOf(error))
  return refusal ? `the proxy answered with HTTP ${refusal[1]}` : (code ?? 'the request could not be made')
}

function authorization({ username, password }: URL, token: string | undefined): Record<string, string> {
  if (token) return { authorization: `Bearer ${token}` }
  if (username + password === '') return {}
  return { authorization: `Basic ${Buffer.from(decodeURIComponent(`${username}:${password}`)).toString('base64')}` }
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

/** Posts JSON. The path is often the secret, so an error names only the host, and quotes nothing that could echo it. */
export async function post(url: URL, body: unknown, token?: string): Promise<void> {
  const dispatcher = await openDispatcher()
  const deadline = AbortSignal.timeout(limits.notifyMs)
  // A request's own signal is not heard while it waits for a connection or a tunnel.
  deadline.addEventListener('abort', () => void dispatcher.destroy())
  const { statusCode } = await dispatcher
    .request({
      origin: url.origin,
      path: url.pathname + url.search,
      method: 'POST',
      headers: { 'content-type': 'application/json', 'user-agent': 'shiftledger', ...authorization(url, token) },
      body: JSON.stringify(body),
    })
    .then(async (response) => {
      await response.body.dump()
      return response
    })
    .catch((error) => {
      throw new Error(`${url.host} could not be reached: ${causeOf(deadline.reason ?? error)}`)
    })
    .finally(() => dispatcher.destroy())
  if (statusCode >= 300) throw new Error(`${url.host} answered with HTTP ${statusCode}`)
}
