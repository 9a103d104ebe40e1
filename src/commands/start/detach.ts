import { hash } from 'node:crypto'
import { join } from 'node:path'
import * as z from 'zod'
import { readOrEmpty, remove } from '../../adapters/files.js'
import { processSchema } from '../../events/values.js'
import { Failure } from '../../failure.js'
import { limits } from '../../limits.js'
import { commandLine } from '../../text/shell.js'
import type { Ports } from '../ports.js'
import type { ShiftRef } from '../shift/context.js'

const announcement = z.object({ url: z.string(), link: z.string(), token: z.string(), process: processSchema })
type Service = z.infer<typeof announcement>

const pauseMs = 100

/** What `serve --json` prints once it is listening. */
function serviceIn(log: string): Service | undefined {
  const line = /^\{"url".*\}$/m.exec(readOrEmpty(log))?.[0]
  return line === undefined ? undefined : announcement.safeParse(JSON.parse(line)).data
}

async function waitFor<Found>(ports: Ports, look: () => Promise<Found>): Promise<Found | undefined> {
  for (let waited = 0; waited < limits.serviceStartMs; waited += pauseMs) {
    const found = await look()
    if (found) return found
    await ports.clock.sleep(pauseMs)
  }
  return undefined
}

/** Leaves a service to drive the Mind and offer its page. It replaces last evening's, whose environment is stale. */
export async function serveDetached(
  ports: Ports,
  { slot, mind, config }: ShiftRef,
): Promise<Service & { log: string }> {
  const log = join(ports.home.path, '_service', `${hash('sha256', mind).slice(0, 12)}.log`)
  const earlier = serviceIn(log)?.process
  if (earlier) {
    await ports.processes.terminate(earlier)
    await waitFor(ports, async () => (await ports.processes.probe(earlier)) !== 'alive')
  }
  await remove(log)
  await ports.processes.detach(['serve', '--json', '--mind', mind, ...(config ? ['--config', config] : [])], log)
  await waitFor(ports, async () => /^\{.*\}$/m.test(readOrEmpty(log)))
  const service = serviceIn(log)
  if (service) return { ...service, log }
  const mend = `${slot} is granted, and \`${commandLine('run', slot)}\` runs it.`
  throw new Failure('no-service', `The service did not start: see ${log}. ${mend}`)
}
