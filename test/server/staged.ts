// The service in this process, over a shift whose ledger is staged from a story. No driver touches it.
import { join } from 'node:path'
import { newToken, openServiceFolder } from '../../src/adapters/home/service.js'
import { openPorts } from '../../src/commands/real-ports.js'
import { registryOf } from '../../src/commands/registry.js'
import { findContext } from '../../src/commands/shift/context.js'
import { appOf } from '../../src/server/app.js'
import { listen } from '../../src/server/listen.js'
import { openMetrics } from '../../src/server/metrics.js'
import { mindSources } from '../../src/server/sources.js'
import { briefOf } from '../support/story.js'

export async function stage(root, events, slowClientMs) {
  const ports = openPorts(join(root, 'home'), console.error)
  const ref = { slot: 'slot', mind: join(root, 'mind'), brief: 'batches/slot.md', config: null }
  const claimed = { type: 'shift.claimed', data: { ...ref, shared: false, grant: briefOf() } }
  await registryOf(ports).transact('test', (registry) => (registry.claims.size > 0 ? [] : [claimed]))
  const { journal } = await findContext(ports, ref)
  const append = (more) => journal.log.append(more.map((event) => ({ ...event, actor: 'test' })))
  if (events.length > 0) await append(events)

  const [token, closing, { tokenOf }] = [newToken(), new AbortController(), await openServiceFolder(ports.home.path)]
  const app = appOf({
    ports,
    sources: mindSources(ports, ref),
    subject: undefined,
    driver: { held: new Map(), between: (act) => act() },
    access: { token, leaseToken: tokenOf, hosts: ['box.test'], proxies: ['box.test'] },
    metrics: openMetrics(),
    closing: closing.signal,
  })
  const { url, close } = await listen(app, { host: '127.0.0.1', port: 0 }, slowClientMs)
  async function end() {
    closing.abort()
    await close(Promise.resolve())
    await ports.close()
  }
  return { url, token, tokenOf, log: journal.log, append, end }
}
