// What the audit's tests add to the shared builders, and the chaining of a story into ledger lines.
import { genesis, seal } from '../../src/events/chain.js'
import {
  agent,
  briefOf,
  built,
  controlled,
  event,
  exited,
  finished,
  granted,
  holder,
  host,
  inspected,
  iso,
  judged,
  landed,
  mergeable,
  opened,
  openedForEvidence,
  published,
  reaped,
  recorded,
  reserved,
  seen,
  start,
} from '../support/story.js'

/** A `data` that is a function is given the events before it, so that it can name their hashes. */
export function chained(story) {
  const events = []
  let text = ''
  for (const { type, data, at = start } of story.flat(2)) {
    const seq = events.length + 1
    const fields = { v: 1, seq, id: String(seq).padStart(26, '0'), at: iso(at), type, actor: `watcher@${host}` }
    const body = JSON.stringify({ ...fields, data: typeof data === 'function' ? data(events) : data })
    const { line } = seal(events.at(-1)?.hash ?? genesis.hash, body.slice(0, -1))
    events.push(JSON.parse(line))
    text += line
  }
  return { events, text }
}

const usual = { tasks: ['a', 'draft/b.md', 'c'], mergeCap: 1, maxSessions: 20 }

export const open = (fields = {}, settings = {}) => opened({ ...usual, ...fields }, settings)
export const amended = (fields) => event('brief.amended', { brief: briefOf({ ...usual, ...fields }) })
export const at = (time, [first]) => ({ ...first, at: time })
export const altered = ([first], fields) => event(first.type, { ...first.data, ...fields })

export const leased = (task, document = {}, grant = {}) => [
  ...recorded(task, document),
  ...granted(task, `${task}1`, grant),
]
export const attempt = (lease, outcome, cause = 'again') => [
  ...granted('a', lease, { cause }),
  ...reaped('a', lease, outcome),
]
export const unserved = (lease, tokens = null) => [
  ...granted('a', lease),
  event('worker.metered', { task: 'a', lease, tokens, cacheReadTokens: null, costUsd: null }),
  ...exited('a', lease, { trouble: { kind: 'outage', message: 'down', until: null, unserved: true } }),
  ...reaped('a', lease, 'paused'),
]
export const decomposing = granted('(goals)', 'g1', { role: 'decompose', cause: 'person', tick: null })
export const repair = (lease) => [...seen('a', { checks: 'red' }), ...attempt(lease, 'released', 'repair')]
export const retried = event('task.retried', { task: 'a', text: null })
export const stopped = event('shift.stopped', { host, by: 'command', kill: false })
export const suspended = event('brief.suspended', { host, reason: 'line 3' })

export const metered = (task, tokens, more = {}) =>
  event('worker.metered', { task, lease: `${task}1`, tokens, cacheReadTokens: null, costUsd: null, ...more })
export const resumes = { session: 's', used: { tokens: 5, cacheReadTokens: null, costUsd: null } }
export const priced = (reservedUsd = 0) => ({
  agent: { ...agent, prices: { input: 1, output: 5, cacheRead: 0.5 } },
  reservedUsd,
})
export const reported = (line, offset, end) => event('worker.reported', { task: 'a', lease: 'a1', line, offset, end })
export const rejected = (offset, end) =>
  event('worker.rejected', { task: 'a', lease: 'a1', reason: 'not JSON', excerpt: '{', offset, end })
export const revoked = (...rules) =>
  event('autonomy.changed', { revoked: rules.map((rule) => ({ rule, slot: 'earlier', seq: 9, reason: 'met' })) })

/** Witnessed, with its checks still to be told. */
export const checkedBy = (who) => [...finished('a'), ...published('a', { checkedBy: who }), ...judged('a', 'witness')]
export const merged = (task) => [...mergeable(task), ...reserved(task), ...landed(task)]
export const mergeFailed = (task) => event('merge.failed', { task, repo: 'app', reason: 'timed out' })
export const requested = (task) =>
  event('merge.requested', { task, repo: 'app', head: `${task}-head`, holder: holder() })
export const inRepo = (repo, events) => JSON.parse(JSON.stringify(events).replaceAll('"app"', `"${repo}"`))

export const strict = (settings = {}) => openedForEvidence(usual, settings)
/** The bug fix `a`, witnessed and green, with these files and the results of these controls. */
export const proven = (files = {}, results = undefined, document = {}) => [
  ...mergeable('a', { type: 'bug', ...document }),
  ...inspected('a', files),
  ...controlled('a', results),
]
export const oldTest = { oldTests: ['a.test.js'], weakened: ['a.test.js'] }
export const repairOf = (repairs, lease = 'a2') => granted('a', lease, { cause: 'repair', repairs })
export const provesNothing = (lease) => controlled('a', { 'old-code': true }, { lease })
export const objects = (lease) => judged('a', 'review', false, 'a-head', { lease })
export const updated = event('branch.updated', { task: 'a', repo: 'app', head: 'new' })
/** All but a review, on the head `new`. */
export const provenAnew = [
  ...seen('a', { head: 'new' }),
  ...inspected('a', { head: 'new' }),
  ...judged('a', 'witness', true, 'new', { lease: 'w2' }),
  ...controlled('a', undefined, { head: 'new', lease: 'c2' }),
]
export const reservedAnew = altered(reserved('a'), { head: 'new', witness: 'w2' })

/** Behind its base, with all its evidence on the candidate `new`. */
export const provenAsCandidate = (fields = {}) => [
  ...mergeable('a', { type: 'bug' }),
  ...built('a', { commit: 'new', ...fields }),
  ...provenAnew.slice(1),
  ...seen('a', { behind: true, landsAs: 'new' }),
]
export const reservedAsCandidate = altered(reserved('a'), { candidate: 'new', witness: 'w2' })

export const heart = (verdict, ...reasons) => event('heart.read', { verdict, reasons })
export const reservedUnder = (reason, entry) =>
  altered(reserved('a'), { heart: { verdict: 'YELLOW', covered: [{ reason, entry }] } })

export const push = event('push.reserved', { cause: 'c', class: 'blocked', text: 't', task: null, holder: holder() })
export const pushSent = event('push.sent', { cause: 'c', deliveries: [] })
export const pushFailed = event('push.failed', { cause: 'c', reason: 'no channel' })
export const digest = event('digest.reserved', { issue: 'app#1', holder: holder() })
export const digestPosted = event('digest.posted', { url: 'url' })
export const digestFailed = event('digest.failed', { reason: 'offline' })

export const allowance = (packets, cpuHours) => ({ ralAllowance: { packets, partition: 'short', cpuHours } })
export const packet = (id, cpuHours = 1, partition = 'short') =>
  event('packet.reserved', { task: 'a', packet: id, partition, cpuHours, holder: holder() })
export const submitted = (id) => event('packet.submitted', { task: 'a', packet: id, job: '7' })
export const packetFailed = (id) => event('packet.failed', { task: 'a', packet: id, reason: 'no sbatch' })
export const packetEnded = (id) =>
  event('packet.ended', { task: 'a', packet: id, state: 'COMPLETED', exitCode: '0:0', cpuHours: 1 })

export const committed = (seq, hash) => ({
  type: 'mind.committed',
  data: (events) => ({
    commit: 'c0ffee',
    branch: 'main',
    head: { seq, hash: hash ?? events[seq - 1].hash },
    digest: 'batches/slot.md',
    tasks: [],
    drafts: [],
    problems: [],
    advice: null,
  }),
})
