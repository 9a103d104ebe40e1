import { hostname } from 'node:os'
import { newToken, openServiceFolder } from '../adapters/home/service.js'
import type { Ports } from '../commands/ports.js'
import type { RunOptions } from '../commands/shift/run.js'
import { appOf } from './app.js'
import { openDriver } from './driver.js'
import { listen } from './listen.js'
import { openMetrics } from './metrics.js'
import { type LedgerSubject, ledgerSources, type MindSubject, mindSources } from './sources.js'

interface ServiceOptions extends RunOptions {
  /** By default, loopback. */
  host?: string
  port?: number
  /** By default, a new one. */
  token?: string
  allowedHosts?: string[]
  /** A single ledger is always served read-only. */
  readOnly?: boolean
}

interface Started {
  url: string
  token: string
  /** For a browser. The token is in its fragment, which is never sent. */
  link: string
  /** Resolves once the signal has aborted and everything is shut. An open shift stays open, and its workers run on. */
  ended: Promise<void>
}

/** Serves a Mind's shifts, and drives them, or serves one ledger. Resolves once it is listening. */
export async function startService(
  ports: Ports,
  served: MindSubject | LedgerSubject,
  options: ServiceOptions,
): Promise<Started> {
  const { host = '127.0.0.1', port, token = newToken(), allowedHosts = [], signal: closing } = options
  const subject = 'mind' in served ? served : undefined
  const sources = 'mind' in served ? mindSources(ports, served) : await ledgerSources(served)
  const driver = subject && !options.readOnly ? openDriver(ports, subject, options) : undefined
  const folder = driver && (await openServiceFolder(ports.home.path))
  const hosts = [host, hostname(), `${hostname()}.local`, ...allowedHosts].map((name) => name.toLowerCase())
  const access = { token, leaseToken: folder?.tokenOf, hosts, proxies: allowedHosts.map((name) => name.toLowerCase()) }
  const app = appOf({ ports, sources, subject, driver, access, metrics: openMetrics(), closing })
  const { url, close } = await listen(app, { host, port })
  await folder?.post(url).catch((error) => ports.warn(`Workers cannot be told of this service: ${error.message}`))

  async function serve(): Promise<void> {
    const driven = driver?.drive() ?? Promise.resolve()
    if (!closing.aborted) await new Promise((resolve) => closing.addEventListener('abort', resolve))
    await Promise.all([close(driven), folder?.withdraw()])
  }
  return { url, token, link: `${url}/#token=${encodeURIComponent(token)}`, ended: serve() }
}
