import { hasOwnBranch } from '../../adapters/mind/own-branch.js'
import { importTasks } from '../../commands/plan/import-tasks.js'
import { listTasks } from '../../commands/plan/list-tasks.js'
import { newTask } from '../../commands/plan/new-task.js'
import { grantNight } from '../../commands/start/grant.js'
import { lookBack, type Proposal, proposeNight } from '../../commands/start/propose.js'
import { termsOf } from '../../commands/start/terms.js'
import { quoted } from '../../documents/spelling.js'
import { Failure } from '../../failure.js'
import { limits } from '../../limits.js'
import { carriedTerms, usualSessions } from '../../rules/start/carry-over.js'
import { oneLine } from '../../text/printable.js'
import { isoTime } from '../../text/wording.js'
import { type Endpoint, endpoint } from '../endpoint.js'
import type { NightCaps, ProposedNight } from '../evening-routes.js'
import { routes } from '../routes.js'
import { betweenTicks, mindOf, type Service, subjectOf } from '../service.js'

/** A grant names the proposal that was shown, so that what runs is what the person read. */
const proposals = new WeakMap<Service, { id: string; at: number; proposal: Proposal }>()

function noTask(id: string): Failure {
  return new Failure('no-task', `The Mind has no task ${quoted(id)}. GET /api/tasks lists them.`)
}

async function carriedOver(service: Service): Promise<{ tasks: string[]; caps: NightCaps }> {
  const { last, left } = await lookBack(service.ports, mindOf(service), { ...subjectOf(service), slot: '' })
  const { maxWorkers, maxSessions, mergeCap, tokenBudget, costBudget } = carriedTerms(last, 0)
  // Unless the person chose their number, the sessions follow the tasks.
  const chosen = last && last.maxSessions !== usualSessions(last.tasks.length) ? maxSessions : undefined
  return {
    tasks: left.map(({ id }) => id),
    caps: { maxWorkers, maxSessions: chosen, mergeCap, tokenBudget, costBudget },
  }
}

async function propose(service: Service, tasks: string[], until: string, caps?: NightCaps): Promise<ProposedNight> {
  const [{ ports, closing: signal }, mind] = [service, mindOf(service)]
  const config = await mind.config()
  // `start` would take an unknown id for the title of a new task.
  const known = new Set((await mind.catalog(config)).tasks.map(({ id }) => id))
  for (const id of tasks) if (!known.has(id)) throw noTask(id)
  if (Date.parse(until) <= ports.clock.now()) throw new Failure('bad-request', 'The night must end in the future.')
  const request = { tasks, until: isoTime(Date.parse(until)), caps, carryOver: false, signal }
  const proposal = await proposeNight(ports, subjectOf(service), request)
  const id = ports.newId()
  proposals.set(service, { id, at: ports.clock.now(), proposal })
  return routes.propose.reply.parse({ ...proposal, id, brief: proposal.text, terms: termsOf(proposal, config) })
}

async function grant(service: Service, id: string, minutes?: number): Promise<{ slot: string; message: string }> {
  const { ports } = service
  const held = proposals.get(service)
  if (held?.id !== id || ports.clock.now() - held.at > limits.proposalMs)
    throw new Failure('no-proposal', 'That proposal was granted or replaced, or is too old. Preview the night again.')
  const { slot, mind, brief } = await grantNight(ports, held.proposal, minutes)
  proposals.delete(service)
  const advice = hasOwnBranch(mind) ? '' : `\nCommit and push ${brief} with its tasks, so that the shift can move them.`
  return { slot, message: `${slot} is granted, and runs while this service does.${advice}` }
}

export const eveningEndpoints: Endpoint[] = [
  endpoint(routes.tasks, async (service) => ({
    tasks: await listTasks(service.ports, subjectOf(service)),
    repos: (await mindOf(service).config()).repos.map(({ name }) => name),
    carried: await carriedOver(service),
  })),
  endpoint(routes.task, async (service, { params }) => {
    const task = (await listTasks(service.ports, subjectOf(service))).find(({ id }) => id === params.task)
    if (!task) throw noTask(params.task)
    const text = task.path && (await mindOf(service).read(task.path))
    return { ...task, text: text ? service.ports.mask(text) : null }
  }),
  endpoint(routes.newTask, async (service, { body: { title, tier = 'judge', ...rest } }) => {
    const request = { ...rest, title: oneLine(title), tier }
    const { id, path } = await betweenTicks(service, () => newTask(mindOf(service), request))
    return { ok: true as const, changed: true, message: `Wrote ${path}.`, tasks: [id] }
  }),
  endpoint(routes.importTasks, async (service, { body }) => {
    if (body.references.length === 0 && !body.label) throw new Failure('bad-request', 'Name an issue or a label.')
    const imported = await betweenTicks(service, () => importTasks(service.ports, subjectOf(service), body))
    const tasks = imported.flatMap(({ id, change }) => (change === 'closed' || change === 'complete' ? [] : id))
    const lines = [
      ...imported.map(({ id, change }) => `${id}: ${change}.`),
      ...(tasks.length > 0 ? ['Others wrote these texts, so read them. Only you can merge the work.'] : []),
    ]
    const changed = imported.some(({ change }) => change === 'created' || change === 'updated')
    return { ok: true as const, changed, message: lines.join('\n') || 'No open issue has that label.', tasks }
  }),
  endpoint(routes.propose, (service, { body: { tasks, until, caps } }) =>
    betweenTicks(service, () => propose(service, tasks, until, caps)),
  ),
  endpoint(routes.grant, async (service, { params, body }) => ({
    ok: true as const,
    changed: true,
    ...(await betweenTicks(service, () => grant(service, params.proposal, body.minutes))),
  })),
]
