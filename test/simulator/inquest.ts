// Once all is over: the real audit of each shift's ledger, and that ledger held against what really happened.

import { fold } from '../../src/projections/projection.js'
import { shiftProjection } from '../../src/projections/shift/fold.js'
import { taskStatusesOf } from '../../src/projections/shift/task-status.js'
import { decodeLines, origin } from '../../src/store/decode.js'
import { auditEvents } from '../audit/audit-events.js'
import { repliesIn } from './comments.js'
import { folderAt } from './ports/home.js'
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

  *'sessions on record'({ sim, night, shift }) {
    for (const { lease, task } of sim.referee.sessionsIn(night)) {
      if (!shift.leases.get(lease)?.process) yield `a session of ${task} ran, and the ledger does not say so`
    }
  },

  *'tokens counted once'({ sim, night, shift }) {
    for (const { lease, tokens = 0 } of sim.referee.sessionsIn(night)) {
      const counted = shift.leases.get(lease)?.metered?.tokens ?? 0
      if (counted > tokens) yield `${lease} used ${tokens} tokens, and the ledger has ${counted}`
    }
  },

  *outbox({ sim, night, shift, events }) {
    const heard = events.filter(({ type, data }) => /^worker\.re(port|ject)ed/.test(type) && data.end > data.offset)
    for (const { lease, host } of shift.leases.values()) {
      const machine = sim.machines.get(host)
      const written = folderAt(machine, `${machine.home}/${night.slot}/leases/${lease}`).outbox
      const recorded = heard.filter(({ data }) => data.lease === lease).map(({ data }) => data.offset)
      const due = sim.referee.fenced.has(lease) ? written.slice(0, recorded.length) : written
      const offsets = due.map(({ offset }) => offset)
      if (`${offsets}` !== `${recorded}`) yield `${lease} wrote lines at ${offsets}, and the ledger has ${recorded}`
    }
  },

  *'merges settled'({ shift }) {
    for (const { task } of shift.merging.values()) yield `the intent to merge ${task} was never settled`
  },

  *'pushes and jobs on record'({ sim: { jobs }, night, shift, events }) {
    const announced = events.filter(({ type }) => type === 'push.reserved').length
    const delivered = [...shift.pushes.values()].filter(({ state }) => state === 'sent').length
    const sent = night.notices.length
    if (sent > announced || sent < delivered) yield `${sent} pushes went out: ${announced} announced, ${delivered} sent`
    const recorded = [...shift.packets.values()].flatMap(({ job }) => job ?? []).sort()
    const submitted = jobs.flatMap((it) => (it.night === night ? it.job : [])).sort()
    if (`${recorded}` !== `${submitted}`) yield `the cluster ran jobs [${submitted}], and the ledger has [${recorded}]`
  },

  *comment({ sim, night, shift: { brief, post }, events }) {
    const comments = sim.comments.filter(({ issue }) => issue === night.issue)
    // A forge cannot refuse the request of a host that was given up while it slept.
    const posters = events.filter(({ type }) => type === 'digest.reserved').map(({ data }) => data.holder.host)
    const sleptThrough = new Set(posters).size > 1 && night.struck.some((kind) => /sleeps|pause/.test(kind))
    if (comments.length > (sleptThrough ? 2 : 1)) yield `the digest was posted ${comments.length} times`
    if (post.url && comments.length === 0) yield 'the ledger has a comment that was never posted'
    if (brief.issue && !post.url && !post.failure) yield 'the digest was not posted, and nothing says why'
  },

  *'Mind cursor'({ sim, night: { slot }, shift, events, text }) {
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

/** What one shift began, a later one may finish. */
const questionsOfAll = {
  *'merges on record'({ sim, merges, events }) {
    const landed = [...sim.repos.values()].flatMap(({ base }) => base)
    for (const { commit, task } of landed.filter(({ by }) => by === 'watcher')) {
      const records = merges.filter((merge) => merge.commit === commit).map(({ by }) => by)
      // A person's `merge` may be announced just as a queue lands the watcher's.
      const wasAskedFor = events.some(({ type, data }) => type === 'merge.requested' && data.task === task)
      if (`${records}` !== 'watcher' && !(wasAskedFor && `${records}` === 'person'))
        yield `${task} was merged unattended, and the ledger has [${records}]`
    }
    for (const { commit, task } of merges) {
      if (!landed.some((it) => it.commit === commit)) yield `the ledger has a merge of ${task} that was never made`
    }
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
}

function recordOf(night) {
  const text = night.ledger.lines.map(({ line }) => line).join('')
  const events = [...decodeLines(night.slot, origin, Buffer.from(text))].flatMap((batch) => batch.events)
  return { night, text, events, shift: fold(shiftProjection, events) }
}

function ask(sim, asked, facts) {
  for (const [rule, question] of Object.entries(asked)) {
    for (const message of question({ sim, ...facts })) sim.fail(rule, message)
  }
}

function countOutcomes(sim, { shift, events }) {
  for (const { state } of taskStatusesOf(shift)) sim.count('task', state)
  for (const { hold } of shift.tasks.values()) if (hold && !hold.waiting) sim.count('hold', hold.code)
  for (const { end } of shift.leases.values()) sim.count('lease', end?.outcome)
  for (const { type, data } of events) {
    sim.count('event', type)
    if (type === 'lease.refused') sim.count('refusal', data.code)
  }
}

export function holdInquest(sim) {
  const records = sim.nights.filter(({ ledger }) => ledger.lines.length > 0).map(recordOf)
  for (const record of records) {
    ask(sim, questions, record)
    countOutcomes(sim, record)
  }
  const merges = records.flatMap(({ shift }) => shift.merges)
  ask(sim, questionsOfAll, { merges, events: records.flatMap(({ events }) => events) })
}
