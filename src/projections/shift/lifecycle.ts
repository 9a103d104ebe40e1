import { another } from '../lease/tasks.js'
import type { Handlers } from '../projection.js'
import { getOrAdd, stamped, stampOf } from './lookups.js'
import type { Shift } from './state.js'

const notesKept = 50

export const lifecycle: Handlers<Shift> = {
  'shift.opened'(shift, { data, at }) {
    shift.slot = data.slot
    shift.mind = data.mind
    shift.briefPath = data.briefPath
    shift.brief = data.brief
    shift.policy = data.policy ?? 1
    shift.openedAt = at
  },
  'policy.required'(shift, { data }) {
    shift.requiredPolicy = data.policy
  },
  'brief.amended'(shift, { data }) {
    shift.brief = data.brief
  },
  'brief.suspended'(shift, { data }) {
    getOrAdd(shift, data.host).suspended = data.reason
  },
  'brief.restored'(shift, { data }) {
    getOrAdd(shift, data.host).suspended = null
  },
  'host.configured'(shift, { data }) {
    getOrAdd(shift, data.host).settings = data
    for (const task of shift.tasks.values()) task.refused.delete(data.host)
  },
  'host.slept'(shift, { data }) {
    // Each supervisor that wakes reports the same sleep.
    const known = shift.sleeps.some((sleep) => sleep.host === data.host && sleep.from < data.to && data.from < sleep.to)
    if (!known) shift.sleeps.push(data)
  },
  'repo.reconfigured'(shift, { data }) {
    shift.reconfigured = [...(shift.reconfigured ?? []), data]
  },
  'autonomy.changed'(shift, { data }) {
    shift.revoked = data.revoked
  },
  'plan.made'(shift, { data }) {
    const host = getOrAdd(shift, data.host)
    host.plan = new Map(data.entries.map((entry) => [entry.id, entry]))
    host.unlisted = data.unlisted
  },
  'blocker.seen'(shift, { data, at }) {
    const { blocker, closed, error } = data
    const failure = error && another(shift.blockers.get(blocker)?.failure, at, { reason: error })
    shift.blockers.set(blocker, { closed, at, ...(failure && { failure }) })
    // A merge made on the forge may be what closed it.
    for (const { document, result } of closed ? shift.tasks.values() : [])
      if (document.importedFrom === blocker) for (const change of result?.changes ?? []) change.stale = true
  },
  'shift.stopped'(shift, event) {
    shift.stop = stamped(event)
  },
  'shift.resumed'(shift, { seq }) {
    shift.stop = null
    shift.resumedSeq = seq
    for (const host of shift.hosts.values()) host.pauses.clear()
    for (const task of shift.tasks.values()) task.refused.clear()
  },
  'shift.closing'(shift, { data }) {
    shift.closing = data
  },
  'shift.closed'(shift, event) {
    shift.closed = { reason: event.data.reason, ...stampOf(event) }
    shift.milestone = event.seq
  },
  'tick.started'(shift, { data, seq, at }) {
    getOrAdd(shift, data.holder.host).claim = { tick: data.tick, holder: data.holder, seq, at }
  },
  'tick.ended'(shift, { data }) {
    const host = shift.hosts.get(data.host)
    if (host?.claim?.tick === data.tick) host.claim = null
  },
  'agent.paused'(shift, event) {
    getOrAdd(shift, event.data.host).pauses.set(event.data.agent, stamped(event))
  },
  'note.added'(shift, { data, actor, at }) {
    if (shift.notes.push({ actor, text: data.text, at }) > notesKept) shift.notes.shift()
  },
  'review.recorded'(shift, { data }) {
    shift.reviewMinutes = data.minutes
  },
}
