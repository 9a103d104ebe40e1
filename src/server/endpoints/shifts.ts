import { auditLedger } from '../../commands/audit.js'
import { statusNow } from '../../commands/shift/stop-files.js'
import { messageOf } from '../../failure.js'
import { agendaOf } from '../../projections/digest/agenda.js'
import { digestOf } from '../../projections/digest/markdown.js'
import type { Status } from '../../projections/shift/status.js'
import { type Endpoint, endpoint } from '../endpoint.js'
import { metricsText } from '../metrics.js'
import type { ShiftSummary } from '../replies.js'
import { respond } from '../responses.js'
import type { ReplyOf } from '../route.js'
import { type Routes, routes } from '../routes.js'
import { scheduleOf } from '../schedule.js'
import type { Service } from '../service.js'
import type { Source } from '../sources.js'

type Listing = ReplyOf<Routes['shifts']>

async function statusIn({ slot, journal, context }: Source): Promise<Status> {
  return { ...(await statusNow(await journal.state(), context)), slot }
}

/** The Mind's copy of a ledger may have been left open. */
function isUnderWay({ state, source }: ShiftSummary): boolean {
  return state !== 'closed' && source !== 'mind'
}

/** One ledger that cannot be read does not hide the others. */
async function readManifests({ sources, subject, driver }: Service): Promise<Omit<Listing, 'upcoming'>> {
  const [shifts, unreadable]: [Listing['shifts'], Listing['unreadable']] = [[], []]
  const { slots, fault } = await sources.list()
  if (fault) unreadable.push({ slot: 'The store', reason: messageOf(fault) })
  for (const slot of slots) {
    try {
      const source = await sources.find(slot)
      const { tasks: _tasks, caps: _caps, revoked: _revoked, ...summary } = await statusIn(source)
      shifts.push({ ...summary, source: source.origin, writable: !!driver && !!source.context })
    } catch (error) {
      unreadable.push({ slot, reason: messageOf(error), opened: true })
    }
  }
  shifts.sort((a, b) => Date.parse(b.dispatched) - Date.parse(a.dispatched) || b.slot.localeCompare(a.slot))
  const named = shifts.find(({ slot }) => slot === subject?.named?.slot)
  const open = shifts.find(isUnderWay)
  return { readOnly: !driver, current: (named ?? open ?? shifts[0])?.slot ?? null, shifts, unreadable }
}

async function listing(service: Service): Promise<Listing> {
  const { ports, subject, driver } = service
  const past = await readManifests(service)
  const { upcoming = [], unsound = [] } = subject ? await scheduleOf(ports, subject) : {}
  return {
    ...past,
    unreadable: [...past.unreadable, ...unsound],
    upcoming: upcoming
      .filter(({ slot }) => !past.shifts.some((shift) => shift.slot === slot))
      .map(({ slot, grant: { dispatched, reviewAt } }) => ({
        slot,
        dispatched,
        reviewAt,
        held: driver?.held.get(slot) ?? null,
      })),
  }
}

export const shiftEndpoints: Endpoint[] = [
  endpoint(routes.shifts, listing),
  endpoint(routes.status, async ({ sources }, { params }) => statusIn(await sources.find(params.slot))),
  endpoint(routes.digest, async ({ sources }, { params: { slot } }) => {
    const shift = await (await sources.find(slot)).journal.state()
    return { slot, digest: digestOf(shift), agenda: agendaOf(shift) }
  }),
  endpoint(routes.audit, async ({ sources }, { params }) => {
    const { journal, record } = await sources.find(params.slot)
    return auditLedger(journal.log, await record())
  }),
  endpoint(routes.metrics, async (service) => {
    const { sources, metrics } = service
    const { current, shifts } = await readManifests(service)
    // Every past shift would add its series for ever.
    const shown = shifts.filter((shift) => shift.slot === current || isUnderWay(shift))
    const statuses = await Promise.all(shown.map(async ({ slot }) => statusIn(await sources.find(slot))))
    return respond(metrics.registry.contentType, await metricsText(metrics, statuses))
  }),
]
