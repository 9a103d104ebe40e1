import type { Mind } from '../../adapters/ports/mind.js'
import { recall } from '../../attention/commands/recall.js'
import { listAutomations, showAutomation } from '../../automations/commands/list.js'
import { readSharing } from '../../automations/commands/privacy.js'
import { showRun } from '../../automations/commands/runs.js'
import { Failure } from '../../failure.js'
import { type Endpoint, endpoint } from '../endpoint.js'
import { routes } from '../routes.js'
import type { Service } from '../service.js'

function mindOf({ ports, subject }: Service): Mind {
  if (subject) return ports.mind(subject.mind, subject.config)
  throw new Failure('no-mind', 'This service has one ledger and no Mind. Start `shiftledger serve` in the Mind.')
}

/** The commands know more than the routes promise, such as process ids, and parsing leaves that out. */
export const mindEndpoints: Endpoint[] = [
  endpoint(routes.automations, async (service) =>
    routes.automations.reply.parse({
      automations: await listAutomations(service.ports, mindOf(service), readSharing),
    }),
  ),
  endpoint(routes.automation, async (service, { params: { slug } }) => {
    const automation = await showAutomation(service.ports, mindOf(service), slug, readSharing)
    return routes.automation.reply.parse({ ...automation, prompt: automation.manifest?.prompt ?? null })
  }),
  endpoint(routes.run, async (service, { params: { slug, run } }) =>
    routes.run.reply.parse(await showRun(service.ports, mindOf(service), slug, run)),
  ),
  endpoint(routes.recall, async (service, { query: { query, level } }) =>
    routes.recall.reply.parse({ hits: await recall(service.ports, mindOf(service), query, { level, limit: 30 }) }),
  ),
]
