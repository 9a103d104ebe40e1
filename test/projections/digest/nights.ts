// Whole shifts, for the tests that read what is drawn from them.
import { createHash } from 'node:crypto'
import * as story from '../../support/story.js'

const { event, host, holder, iso, start, said, working, exited, reaped, granted, spawned, seen, judged } = story

export const minutes = (count) => start + count * 60_000
export const at = (count, ...parts) => parts.flat().map((it) => ({ ...it, at: minutes(count) }))
export const commitOf = (name) => createHash('sha1').update(name).digest('hex')
export const closed = (reason = 'nothing more can happen without a person') => [event('shift.closed', { reason })]
export const planned = (entries, unlisted = 0) => [event('plan.made', { host, entries, unlisted })]
export const held = (task, code, reason, waiting = false) => [event('merge.refused', { task, code, reason, waiting })]
export const refused = (task, code, reason) => [event('lease.refused', { task, host: 'laptop', code, reason })]
export const stopped = (by = 'command') => [event('shift.stopped', { host, by, kill: false })]
export const passedOver = (id, code, reason, source = 'backlog') =>
  story.entryOf(id, { source, eligible: false, code, reason })

export const committed = (fields = {}) => [
  event('mind.committed', {
    commit: commitOf('mind'),
    branch: 'main',
    head: { seq: 1, hash: 'hash1' },
    digest: 'batches/slot.md',
    tasks: [],
    drafts: [],
    problems: [],
    advice: null,
    ...fields,
  }),
]

export const crashed = (task, lease) => [
  ...exited(task, lease, { code: null, signal: 'SIGKILL', output: 'loading the fixtures' }),
  ...reaped(task, lease, 'dead', { reason: 'it crashed: it was killed by SIGKILL without saying done' }),
]

/** A finished worker's lines, its pull request and a witness's verdict. */
export function delivered(task, fields, lines, { number = 1, passed = true, output = 'ok' } = {}) {
  const lease = `${task}1`
  const head = commitOf(task)
  const [sealed, pushed] = story.published(task, { head })
  const pullRequest = { number, url: `https://github.com/acme/app/pull/${number}` }
  return [
    ...working(task, fields),
    ...[...lines, { kind: 'done' }].flatMap((line) => said(task, lease, line)),
    ...exited(task, lease),
    ...reaped(task, lease, 'released', { reason: 'it said done' }),
    event(sealed.type, { ...sealed.data, heads: [{ repo: 'app', head }] }),
    event(pushed.type, { ...pushed.data, head, pullRequest }),
    ...seen(task, { head }),
    ...judged(task, 'witness', passed, head).slice(0, -1),
    ...reaped(task, `${task}-witness`, 'released', {
      reason: `its witness ${passed ? 'passed' : 'failed'}`,
      verdict: { passed, output },
    }),
    ...seen(task, { head }),
  ]
}

export const merged = (task, heart = null) => [
  event('merge.reserved', { ...story.reserved(task)[0].data, head: commitOf(task), heart }),
  event('merge.landed', { ...story.landed(task)[0].data, head: commitOf(task), commit: commitOf(`${task}-merge`) }),
]

const pushed = (cause, kind, text, deliveries = [{ channel: 'ntfy', error: null }]) => [
  event('push.reserved', { cause, class: kind, text, task: null, holder: holder() }),
  event('push.sent', { cause, deliveries }),
]

const named = ['fix_parser', 'new_cache', 'drop_python2', 'speed_up_import', 'rotate_keys']
const pick = { source: 'backlog', code: 'picked', reason: 'a worker was idle, and its priority is high' }

/** One task of each kind that a morning brings. */
export const ordinaryNight = [
  story.opened({
    tasks: named,
    goals: ['1. clear the parser bugs'],
    issue: 'https://github.com/acme/mind/issues/7',
    backlog: 'fill-idle',
    mergeCap: 1,
    maxSessions: 8,
    tokenBudget: 2_000_000,
  }),
  planned(
    [
      ...named.slice(0, -1).map((id) => story.entryOf(id)),
      passedOver('rotate_keys', 'human-required', 'its autonomy is human-required', 'named'),
      story.entryOf('trim_logs', pick),
      passedOver('port_to_gpu', 'lane', 'its lane is gpu, which the brief does not list'),
      passedOver('tune_kernels', 'lane', 'its lane is gpu, which the brief does not list'),
    ],
    12,
  ),
  at(
    20,
    delivered(
      'fix_parser',
      { title: 'Accept a trailing comma', witness: '`npm test -- parser`' },
      [
        { kind: 'usage', tokens: 184_000 },
        { kind: 'proof', claim: 'A list may end in a comma', before: '`[1,]` threw', after: '`[1,]` gives `[1]`' },
        { kind: 'proof', figure: 'plots/errors.svg', witness: 'npm test', output: '41 passed' },
        { kind: 'proof', notChecked: 'Commas in nested objects' },
        { kind: 'draft', title: 'Reject a doubled comma' },
      ],
      { number: 31, output: 'parser.test.ts: 12 passed\n' },
    ),
    merged('fix_parser'),
    committed({ tasks: [{ task: 'fix_parser', path: 'complete/2026/11/fix_parser.md' }] }),
  ),
  at(
    45,
    delivered(
      'new_cache',
      { title: 'Cache compiled schemas', tier: 'judge', witness: '`npm run bench`' },
      [
        { kind: 'proof', claim: 'A second load skips the compile', before: '410 ms', after: '35 ms' },
        { kind: 'decision', text: 'The cache is keyed by content, not by path' },
      ],
      { number: 32, output: 'load: 36 ms' },
    ),
    held('new_cache', 'needs-human', 'its tier is judge'),
  ),
  at(
    50,
    working('drop_python2', { title: 'Drop Python 2' }),
    said('drop_python2', 'drop_python21', { kind: 'question', text: 'May I also drop 3.8?' }),
    exited('drop_python2', 'drop_python21'),
    reaped('drop_python2', 'drop_python21', 'parked', { reason: 'it asked a question' }),
  ),
  at(
    55,
    working('speed_up_import', { title: 'Import in under a second' }),
    crashed('speed_up_import', 'speed_up_import1'),
  ),
  at(
    70,
    granted('speed_up_import', 'second', { cause: 'death' }),
    spawned('speed_up_import', 'second'),
    crashed('speed_up_import', 'second'),
    event('task.abandoned', { task: 'speed_up_import', reason: 'both attempts crashed' }),
  ),
  at(
    90,
    event('task.recorded', { ...story.recorded('trim_logs', { title: 'Trim the logs' })[0].data, ...pick }),
    delivered('trim_logs', { title: 'Trim the logs' }, [], {
      number: 33,
      passed: false,
      output: 'expected 3, got 9',
    }).slice(1),
    held('trim_logs', 'witness-failed', 'its witness failed'),
    closed(),
  ),
]

const flaky = { reason: 'nightly job is flaky on arm64', entry: 'nightly job is flaky' }
const packet = { kind: 'packet', script: 'fit.sh', cpuHours: 500 }
const alarm = { kind: 'push', class: 'data-loss', text: 'the fixtures are gone' }

/** Nearly everything that can go wrong, in a shift that is still open. */
export const troubledNight = [
  story.opened({ tasks: ['eager', 'careful', 'fit', 'frail', 'slow', 'late'], mergeCap: 2 }, { heart: true }),
  at(
    10,
    delivered('careful', {}, []),
    event('heart.read', { verdict: 'YELLOW', reasons: [flaky.reason] }),
    merged('careful', { verdict: 'YELLOW', covered: [flaky] }),
    committed({ problems: [{ task: 'careful', reason: 'complete/2026/11/careful.md exists already' }] }),
  ),
  at(
    20,
    story.finished('eager'),
    story.published('eager'),
    story.landed('eager', 'worker'),
    event('mind.overwritten', { commit: commitOf('eager'), lease: 'eager1', files: ['batches/slot.md'] }),
    event('autonomy.changed', { revoked: [{ rule: 'shift', slot: 'slot', seq: 32, reason: 'a Mind edit was lost' }] }),
  ),
  at(
    30,
    working('fit'),
    said('fit', 'fit1', { kind: 'idea', text: 'The fit could start from last week’s result' }),
    said('fit', 'fit1', packet),
    event('worker.rejected', { task: 'fit', lease: 'fit1', reason: 'it is not JSON', excerpt: '{', offset: 0, end: 2 }),
    exited('fit', 'fit1', { denials: ['Bash(ssh login)', 'Bash(ssh login)', 'WebFetch'] }),
    reaped('fit', 'fit1', 'parked', { reason: 'it sent a packet' }),
    event('packet.refused', { task: 'fit', packet: 'fit1', code: 'cpu-hours', reason: 'the allowance is 100' }),
  ),
  at(40, working('frail'), said('frail', 'frail1', alarm), said('frail', 'frail1', alarm), crashed('frail', 'frail1')),
  at(
    41,
    pushed('data-loss:the-fixtures-are-gone', 'data-loss', alarm.text),
    event('agent.paused', {
      host,
      agent: 'worker',
      lease: 'x',
      kind: 'login',
      reason: 'the agent worker is not logged in',
      until: null,
    }),
    pushed('login', 'security', 'The worker’s login expired', [
      { channel: 'ntfy', error: null },
      { channel: 'desktop', error: 'no display' },
    ]),
    event('push.reserved', { cause: 'disk', class: 'blocked', text: 'The disk is full', task: null, holder: holder() }),
    event('push.failed', { cause: 'disk', reason: 'ntfy answered 502' }),
    event('push.withheld', {
      cause: 'x',
      class: 'runaway',
      text: 'Tokens',
      task: null,
      code: 'flood',
      reason: 'too many',
    }),
    event('agent.paused', {
      host,
      agent: 'witness',
      lease: 'y',
      kind: 'usage-limit',
      reason: 'its usage limit was reached',
      until: iso(minutes(81)),
    }),
    refused('late', 'agent-paused', 'its agent is paused'),
  ),
  at(42, working('slow')),
  at(
    170,
    event('host.slept', { host, from: iso(minutes(45)), to: iso(minutes(170)) }),
    event('brief.suspended', { host, reason: 'batches/slot.md:9: merge-cap must be a whole number' }),
    event('mind.failed', { reason: 'main is protected', commit: commitOf('kept') }),
    event('digest.failed', { reason: 'gh is not logged in' }),
    event('note.added', { text: 'staging was redeployed' }),
    stopped('home-file'),
  ),
]

/** A shift with this text wherever a person, a worker or a forge may put one. */
export const nightSaying = (text) => [
  story.opened({ tasks: [text, 'asker'], goals: [text] }),
  planned([story.entryOf(text), passedOver('other', 'status', text, 'named')]),
  delivered(
    text,
    { title: text, witness: text },
    [
      {
        kind: 'proof',
        claim: text,
        before: text,
        after: text,
        figure: text,
        witness: text,
        output: text,
        notChecked: text,
      },
      { kind: 'push', class: 'security', text },
      ...['decision', 'idea'].map((kind) => ({ kind, text })),
      { kind: 'draft', title: text },
    ],
    { output: text },
  ),
  held(text, 'needs-human', text),
  working('asker'),
  said('asker', 'asker1', { kind: 'question', text }),
  exited('asker', 'asker1', { denials: [text] }),
  reaped('asker', 'asker1', 'parked'),
  event('note.added', { text }),
  closed(text),
]
