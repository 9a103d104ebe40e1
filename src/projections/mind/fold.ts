import { slugOf } from '../../text/names.js'
import { another } from '../lease/tasks.js'
import type { Handlers } from '../projection.js'
import { stamped, stampOf } from '../shift/lookups.js'
import type { Draft, Shift } from '../shift/state.js'

/** What the shift has for the Mind, and what the watcher has done with it. */
export const mind: Handlers<Shift> = {
  'worker.reported'(shift, { data: { task, lease, line }, seq }) {
    if (line.kind !== 'draft') return
    const slug = slugOf(line.title)
    // Each repair's worker tends to propose again what the first one did. An earlier policy's ledger may name the repeats.
    const isRepeat = (it: Draft): boolean =>
      it.task === task && slugOf(it.line.title) === slug && (it.lease !== lease || it.line.text === line.text)
    if (shift.policy >= 2 && [...shift.drafts.values()].some(isRepeat)) return
    const name = shift.drafts.has(slug) ? `${slug}_${seq}` : slug
    shift.drafts.set(name, { name, task, lease, line, approved: null, path: null })
  },
  'draft.decided'(shift, { data, seq }) {
    const draft = shift.drafts.get(data.draft)
    if (draft) draft.approved = data.approved
    shift.milestone = seq
  },
  'mind.committed'(shift, event) {
    shift.committed = stamped(event)
    shift.commitFailure = null
    for (const { draft: name, path } of event.data.drafts) {
      const draft = shift.drafts.get(name)
      if (draft) draft.path = path
    }
  },
  'mind.failed'(shift, event) {
    shift.commitFailure = Object.assign(stamped(event), another(shift.commitFailure, event.at, event.data))
  },
  'mind.overwritten'(shift, event) {
    shift.overwrites.push(stamped(event))
  },
  'digest.reserved'(shift, event) {
    shift.post.intent = { holder: event.data.holder, ...stampOf(event) }
  },
  'digest.posted'(shift, { data }) {
    shift.post = { intent: null, url: data.url, failure: null }
    shift.postFailure = null
  },
  'digest.failed'(shift, { data, at }) {
    shift.postFailure = another(shift.postFailure, at, data)
    shift.post.intent = null
    shift.post.failure = data.reason
  },
}
