import { existsSync } from 'node:fs'
import { getMimeType } from 'hono/utils/mime'
import { knownEvents } from '../../commands/audit.js'
import { leaseFolder } from '../../commands/lease/record.js'
import { diffOf } from '../../commands/review/diff-of.js'
import { sessionsOfTask } from '../../commands/review/sessions.js'
import type { ShiftContext } from '../../commands/shift/context.js'
import { Failure } from '../../failure.js'
import { explainTask } from '../../projections/explain/explain.js'
import { waitsOfTask } from '../../rules/shift/next-steps.js'
import { type Endpoint, endpoint } from '../endpoint.js'
import { respond } from '../responses.js'
import { routes } from '../routes.js'
import type { Service } from '../service.js'
import { contextIn } from '../sources.js'
import { latestOutput } from '../worker-output.js'

async function contextFor({ sources }: Service, slot: string): Promise<ShiftContext> {
  return contextIn(await sources.find(slot))
}

export const taskEndpoints: Endpoint[] = [
  endpoint(routes.explain, async ({ sources }, { params: { slot, task } }) => {
    const { journal } = await sources.find(slot)
    const explained = explainTask(await knownEvents(journal.log), task)
    if (explained) return { ...explained, waits: waitsOfTask(await journal.state(), task) }
    throw new Failure('no-task', `${slot} neither planned nor started ${task}.`)
  }),
  endpoint(routes.diff, async (service, { params: { slot, task } }) => ({
    task,
    diffs: await diffOf(await contextFor(service, slot), task),
  })),
  endpoint(routes.figure, async (service, { params: { slot, task } }) => {
    const context = await contextFor(service, slot)
    const { figure, lease = '' } = (await context.journal.state()).tasks.get(task)?.proof ?? {}
    const bytes = figure && (await leaseFolder(context, lease).figure(figure))
    if (!bytes) throw new Failure('no-figure', `No figure of ${task} was kept.`)
    return respond(getMimeType(figure.toLowerCase()) ?? 'application/octet-stream', bytes)
  }),
  endpoint(routes.session, async (service, { params: { slot, task }, query }) => {
    const sessions = await sessionsOfTask([await contextFor(service, slot)], task)
    const session = sessions.findLast(({ lease, role }) => (query.lease ? lease === query.lease : role === 'work'))
    if (!session)
      throw new Failure('no-lease', `${task} has no ${query.lease ? `lease ${query.lease}` : 'session'} in ${slot}.`)
    const { turns = 0, toolCalls = [], failures = [], denials = [], output = null } = session.transcript ?? {}
    return { task, lease: session.lease, role: session.role, turns, toolCalls, failures, denials, output }
  }),
  endpoint(routes.output, async (service, { params: { slot, lease: id } }) => {
    const context = await contextFor(service, slot)
    const lease = await context.journal.copy(({ leases }) => leases.get(id))
    if (!lease) throw new Failure('no-lease', `${slot} has no lease ${id}.`)
    if (context.claim.shared && lease.spawnedAt && !lease.exit && !existsSync(leaseFolder(context, id).path))
      throw new Failure('ran-elsewhere', `It runs on ${lease.host}, and its output is there.`)
    return { lease: id, live: !lease.end, output: await latestOutput(context, lease) }
  }),
]
