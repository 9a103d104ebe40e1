import { recall } from '../../attention/commands/recall.js'
import { listAutomations, showAutomation } from '../../automations/commands/list.js'
import { readSharing } from '../../automations/commands/privacy.js'
import { showRun } from '../../automations/commands/runs.js'
import { registeredMinds } from '../../commands/registry.js'
import { checkTimer, passedOver } from '../../commands/shift/check-timer.js'
import { type Endpoint, endpoint } from '../endpoint.js'
import { routes } from '../routes.js'
import { mindOf, type Service } from '../service.js'

/** Only the timer runs a schedule. */
async function timerFaultOf(service: Service): Promise<string | null> {
  const { ports } = service
  const { installed, active, problems } = await checkTimer(ports)
  if (!installed || !active) return problems[0] ?? null
  return (await registeredMinds(ports)).has(mindOf(service).root) ? null : passedOver
}

/** The commands know more than the routes promise, such as process ids, and parsing leaves that out. */
export const mindEndpoints: Endpoint[] = [
  endpoint(routes.automations, async (service) => {
    const [all, timerFault] = [
      await listAutomations(service.ports, mindOf(service), readSharing),
      await timerFaultOf(service),
    ]
    return routes.automations.reply.parse({ automations: all.map((it) => ({ ...it, timerFault })) })
  }),
  endpoint(routes.automation, async (service, { params: { slug } }) => {
    const automation = await showAutomation(service.ports, mindOf(service), slug, readSharing)
    const [prompt, timerFault] = [automation.manifest?.prompt ?? null, await timerFaultOf(service)]
    return routes.automation.reply.parse({ ...automation, prompt, timerFault })
  }),
  endpoint(routes.run, async (service, { params: { slug, run } }) =>
    routes.run.reply.parse(await showRun(service.ports, mindOf(service), slug, run)),
  ),
  endpoint(routes.recall, async (service, { query: { query, level } }) =>
    routes.recall.reply.parse({ hits: await recall(service.ports, mindOf(service), query, { level, limit: 30 }) }),
  ),
]
