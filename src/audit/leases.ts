import { resumeFailed } from '../events/session.js'
import type { LedgerEvent } from '../events/vocabulary.js'
import type { Check, Facts } from './facts.js'

/** What was seen of a worker is recorded even when it comes after the reap. */
const polls = ['worker.reported', 'worker.rejected', 'worker.metered', 'worker.exited'] as const
const steps = ['lease.accepted', 'worker.spawned', 'lease.reaped'] as const

type LeaseEvent = LedgerEvent<(typeof polls)[number] | (typeof steps)[number]>

const stepTypes = new Set<string>(steps)
const leaseTypes = new Set<string>([...polls, ...steps])

function isOfLease(event: LedgerEvent): event is LeaseEvent {
  return leaseTypes.has(event.type)
}

function whyOutOfOrder({ type, data }: LeaseEvent, facts: Facts, taken: Set<string>): string | undefined {
  const lease = facts.leases.get(data.lease)
  if (!lease) return 'was never granted'
  if (lease.task !== data.task) return `belongs to ${lease.task}, not to ${data.task}`
  if (!stepTypes.has(type)) return undefined
  if (lease.reapedAt !== null) return `was reaped at event ${lease.reapedAt}`
  const step = `${type} ${data.lease}`
  if (taken.has(step)) return 'has one already'
  taken.add(step)
  return undefined
}

export function checkLeases(): Check {
  const taken = new Set<string>()
  const liveOfTask = new Map<string, Set<string>>()
  return (event, facts, report) => {
    if (isOfLease(event)) {
      const why = whyOutOfOrder(event, facts, taken)
      if (why) report('lease-order', `${event.type} names the lease ${event.data.lease}, which ${why}`)
      const lease = facts.leases.get(event.data.lease)
      if (lease && event.type === 'lease.reaped') liveOfTask.get(lease.task)?.delete(lease.lease)
    }
    if (event.type !== 'lease.granted') return
    const { task, lease } = event.data
    const earlier = facts.leases.get(lease)
    if (earlier) return report('lease-order', `the lease ${lease} was already granted at event ${earlier.seq}`)
    const live = liveOfTask.get(task) ?? new Set()
    const [rival] = live
    if (rival !== undefined) report('one-lease', `${task} was leased while its lease ${rival} was live`)
    liveOfTask.set(task, live.add(lease))
  }
}

/** A failed resume costs neither an attempt nor a session, so only a new session after it bounds the task. */
export function checkResumes(): Check {
  const mustStartFresh = new Set<string>()
  return ({ type, data }, _facts, report) => {
    if (type === 'lease.reaped' && data.code === resumeFailed) mustStartFresh.add(data.task)
    if (type !== 'lease.granted') return
    if (data.role !== 'work') {
      if (data.resumes) report('resume', `the ${data.gathers ?? data.role} of ${data.task} resumed a session`)
    } else if (mustStartFresh.delete(data.task) && data.resumes) {
      report('resume', `${data.task} resumed a session again, after that had failed`)
    }
  }
}

export function checkOutboxes(): Check {
  const readUpTo = new Map<string, number>()
  const doneFiles = new Set<string>()
  const postKeys = new Set<string>()
  return ({ type, data }, facts, report) => {
    if (type !== 'worker.reported' && type !== 'worker.rejected') return
    const { lease, offset, end, posted } = data
    const kind = type === 'worker.reported' ? data.line.kind : undefined
    const role = facts.leases.get(lease)?.role
    if (kind === 'witness' && role && role !== 'witness') {
      report('self-witness', `a verdict on ${data.task} was taken from its ${role} lease ${lease}`)
    }
    if (posted && offset === end) {
      if (!kind || posted.key === null) return
      const key = `${lease} ${posted.key}`
      if (postKeys.has(key)) report('outbox', `a line that the lease ${lease} posted was recorded twice`)
      postKeys.add(key)
      return
    }
    if (kind === 'done' && offset === end) {
      if (doneFiles.has(lease)) report('outbox', `the done file of the lease ${lease} was recorded twice`)
      doneFiles.add(lease)
      return
    }
    const read = readUpTo.get(lease) ?? 0
    const range = `bytes ${offset} to ${end} of the outbox of the lease ${lease}`
    if (end < offset || (kind && end === offset)) report('outbox', `${range} can hold no line`)
    else if (offset < read) report('outbox', `${range} were recorded when it had been read up to ${read}`)
    readUpTo.set(lease, Math.max(read, end))
  }
}
