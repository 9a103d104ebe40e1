// Once a shift is over: the real audit of its ledger, and that ledger held against what really happened.

import { fold } from '../../src/projections/projection.js'
import { shiftProjection } from '../../src/projections/shift/fold.js'
import { isMerged } from '../../src/projections/shift/lookups.js'
import { planOf, taskStatusesOf } from '../../src/projections/shift/task-status.js'
import { decodeLines, origin } from '../../src/store/decode.js'
import { auditEvents } from '../audit/audit-events.js'
import { repliesIn } from './comments.js'
import { slot } from './documents.js'
import { folderAt, homePath } from './ports/home.js'
import { anchorsOf } from './ports/mind.js'

/** A merge by hand while a worker has the task again cannot be told from that worker's own. */
function mergedUnderWorker({ merges, leases }) {
  const sessionsOf = (task) => [...leases.values()].filter((lease) => lease.task === task && lease.role === 'work')
  return merges.some(({ task, by }) => by === 'worker' && sessionsOf(task).length > 1)
}

/** Nor can a merge by hand be told from the watcher's own of that head, just after that got no answer. */
function mergedInWatchersWake(sim, { merges }) {
  const byHand = [...sim.repos.values()].flatMap(({ base }) => base).filter(({ by }) => by === 'person')
  return merges.some(
    ({ commit, by, reservation }) => by === 'watcher' && reservation && byHand.some((it) => it.commit === commit),
  )
}

function workOf({ tasks }, id) {
  const { heads = [], changes = [] } = tasks.get(id)?.result ?? {}
  return `${heads.map(({ head }) => head)} ${changes.flatMap(({ seen }) => seen?.conflicts ?? [])}`
}

/** Each yields what it finds wrong. */
const questions = {
  *audit({ sim, shift, events }) {
    const excused = mergedUnderWorker(shift) ? ['worker-merge', 'merge-cap'] : []
    if (mergedInWatchersWake(sim, shift)) excused.push('merge-cap')
    for (const { rule, seq, message } of auditEvents(events)) {
      if (!excused.includes(rule)) yield `${rule} at event ${seq}: ${message}`
    }
  },

  *'swallowed error'({ text }) {
    yield* text.match(/(?:Cannot read prop|is not a function|is not iterable|Nothing was appended).{0,80}/) ?? []
  },

  *progress({ sim, shift }) {
    const { watcher } = sim.scenario
    if (!shift.closed) yield 'the shift never closed'
    if (shift.live.size > 0) yield 'a lease outlived the shift'
    if (
      !sim.wasShort &&
      ![...shift.pushes.values()].some((push) => push.class === 'blocked') &&
      watcher !== 'timer' &&
      Date.parse(shift.closed?.at) >= Date.parse(shift.brief.reviewAt)
    )
      yield '`run` waited all night for something that never came'
  },

  *'work left undone'({ sim, shift, events }) {
    const hadAllNight = !sim.wasShort && shift.closed?.reason === 'review-at came'
    if (!hadAllNight && !shift.closed?.reason.startsWith('nothing more')) return
    const plan = planOf(shift)
    const closingAt = events.find(({ type }) => type === 'shift.closing').seq
    // Once the close has begun, a raised cap, a new head or a new conflict comes too late.
    if (events.some(({ type, seq }) => type === 'brief.amended' && seq > closingAt)) return
    const closing = fold(shiftProjection, events.slice(0, closingAt))
    const wasJudged = (id) => closing.tasks.get(id)?.result || closing.tasks.get(id)?.hold?.waiting === false
    const movedLate = (id) => wasJudged(id) && workOf(closing, id) !== workOf(shift, id)
    for (const { id, blockedBy } of sim.tasks.values()) {
      const freed = shift.merges.findLast(({ task }) => task === blockedBy)
      const isInTime = freed?.seq < closingAt && Date.parse(freed.at) < Date.parse(shift.brief.reviewAt)
      const isFreed = isInTime && isMerged(shift.tasks.get(blockedBy))
      if (!plan.has(id)) yield `${id} was never planned`
      if (isFreed && plan.get(id)?.code === 'blocked-for-now')
        yield `${id} still waits for ${blockedBy}, which is merged`
    }
    for (const { id, phase, due, result, hold, recheckedSeq } of shift.tasks.values()) {
      const isOwed = phase === 'due' && ['first', 'death', 'again'].includes(due.cause)
      if (isOwed && !shift.refusals.has(id)) yield `${id} was due a worker, and nothing held it back`
      const isOpen = phase === 'finished' && (!result || result.changes.some(({ merge }) => !merge))
      if (isOpen && (!hold || hold.waiting)) yield `${id} is not merged, and the ledger has no lasting reason`
      if (isOpen && /the shift (has )?ended$/.test(hold?.reason) && !movedLate(id) && recheckedSeq < closingAt)
        yield `the shift closed on ${id}: ${hold.reason}`
    }
  },

  *'sessions on record'({ sim, shift }) {
    for (const { lease, task } of sim.referee.sessions) {
      if (!shift.leases.get(lease)?.process) yield `a session of ${task} ran, and the ledger does not say so`
    }
  },

  *'tokens counted once'({ sim, shift }) {
    for (const { lease, tokens = 0 } of sim.referee.sessions) {
      const counted = shift.leases.get(lease)?.metered?.tokens ?? 0
      if (counted > tokens) yield `${lease} used ${tokens} tokens, and the ledger has ${counted}`
    }
  },

  *outbox({ sim, shift, events }) {
    const heard = events.filter(({ type, data }) => /^worker\.re(port|ject)ed/.test(type) && data.end > data.offset)
    for (const { lease, host } of shift.leases.values()) {
      const written = folderAt(sim.machines.get(host), `${homePath}/${slot}/leases/${lease}`).outbox
      const recorded = heard.filter(({ data }) => data.lease === lease).map(({ data }) => data.offset)
      const offsets = written.map(({ offset }) => offset)
      if (`${offsets}` !== `${recorded}`) yield `${lease} wrote lines at ${offsets}, and the ledger has ${recorded}`
    }
  },

  *'merges on record'({ sim, shift, events }) {
    const landed = [...sim.repos.values()].flatMap(({ base }) => base)
    for (const { commit, task } of landed.filter(({ by }) => by === 'watcher')) {
      const records = shift.merges.filter((merge) => merge.commit === commit).map(({ by }) => by)
      // A person's `merge` may be announced just as a queue lands the watcher's.
      const wasAskedFor = events.some(({ type, data }) => type === 'merge.requested' && data.task === task)
      if (`${records}` !== 'watcher' && !(wasAskedFor && `${records}` === 'person'))
        yield `${task} was merged unattended, and the ledger has [${records}]`
    }
    for (const { commit, task } of shift.merges) {
      if (!landed.some((it) => it.commit === commit)) yield `the ledger has a merge of ${task} that was never made`
    }
    for (const { task } of shift.merging.values()) yield `the intent to merge ${task} was never settled`
  },

  *'pushes and jobs on record'({ sim: { jobs, referee }, shift, events }) {
    const announced = events.filter(({ type }) => type === 'push.reserved').length
    const delivered = [...shift.pushes.values()].filter(({ state }) => state === 'sent').length
    const sent = referee.notices.length
    if (sent > announced || sent < delivered) yield `${sent} pushes went out: ${announced} announced, ${delivered} sent`
    const recorded = [...shift.packets.values()].flatMap(({ job }) => job ?? []).sort()
    const submitted = jobs.map(({ job }) => job)
    if (`${recorded}` !== `${submitted}`) yield `the cluster ran jobs [${submitted}], and the ledger has [${recorded}]`
  },

  *comment({ sim: { comments }, shift: { brief, post } }) {
    if (comments.length > 1) yield `the digest was posted ${comments.length} times`
    if (post.url && comments.length === 0) yield 'the ledger has a comment that was never posted'
    if (brief.issue && !post.url && !post.failure) yield 'the digest was not posted, and nothing says why'
  },

  *replies({ sim, events }) {
    const replies = repliesIn(sim)
    const dataOf = (wanted) => events.flatMap(({ type, data }) => (type === wanted ? data : []))
    for (const { to } of replies) {
      if (replies.filter((it) => it.to === to).length > 1) yield `${to} was replied to twice`
      if (!dataOf('reply.reserved').some(({ comment }) => comment === to)) yield `the reply to ${to} was not announced`
    }
    for (const { comment, url } of dataOf('reply.posted')) {
      if (replies.find(({ to }) => to === comment)?.url !== url) yield `the ledger has a reply that was never posted`
    }
  },

  *'Mind cursor'({ sim, shift, events, text }) {
    const anchors = anchorsOf(sim.mind, slot)
    for (const [index, { seq, hash, commit }] of anchors.entries()) {
      if (events[seq - 1]?.hash !== hash) yield `${commit} anchors an event ${seq} that the ledger lacks`
      if (seq < anchors[index - 1]?.seq) yield `${commit} moved the cursor back`
    }
    if (!(anchors.at(-1)?.seq >= shift.milestone)) yield `the Mind lacks event ${shift.milestone}`
    const copy = sim.mind.commits.at(-1).files.get(`batches/ledgers/${slot}.jsonl`)
    if (!text.startsWith(copy)) yield "the Mind's copy is not the start of the ledger"
  },
}

export function holdInquest(sim) {
  const text = sim.ledger.lines.map(({ line }) => line).join('')
  const events = [...decodeLines(slot, origin, Buffer.from(text))].flatMap((batch) => batch.events)
  const shift = fold(shiftProjection, events)
  for (const [rule, question] of Object.entries(questions)) {
    for (const message of question({ sim, shift, events, text })) sim.fail(rule, message)
  }
  for (const { state } of taskStatusesOf(shift)) sim.count('task', state)
  for (const { hold } of shift.tasks.values()) if (hold && !hold.waiting) sim.count('hold', hold.code)
  for (const { end } of shift.leases.values()) sim.count('lease', end?.outcome)
  for (const { type, data } of events) {
    sim.count('event', type)
    if (type === 'lease.refused') sim.count('refusal', data.code)
  }
}
