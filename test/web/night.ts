// A shift with something of everything, spread over time, as the page's tests need.
import { commitOf } from '../projections/digest/nights.js'
import * as story from '../support/story.js'

const { event, holder, said, granted, spawned, exited, reaped, seen } = story
const agent = { name: 'worker', kind: 'claude', model: 'opus' }

/** Each part is `[minute, ...events]`; they are told task by task, and sorted by time at the end. */
function attempt(task, lease, from, to, tokens, fields = {}) {
  const readings = Array.from({ length: Math.floor((to - from) / 2) }, (_, index) => (index + 1) * 2)
  return [
    [from, granted(task, lease, { agent, ...fields }), spawned(task, lease)],
    ...readings.map((minute) => {
      const spent = Math.round((tokens * minute) / (to - from))
      return [
        from + minute,
        event('worker.metered', { task, lease, tokens: spent, cacheReadTokens: null, costUsd: spent / 80_000 }),
      ]
    }),
  ]
}

const work = (task, document, from, to, tokens) => [
  [from, story.recorded(task, document)],
  ...attempt(task, `${task}1`, from, to, tokens),
]

const crash = (task, lease, minute, output) => [
  minute,
  exited(task, lease, { code: 137, output }),
  reaped(task, lease, 'dead', { reason: 'it crashed: it exited with code 137 without saying done' }),
]

function judge(task, role, from, to, passed, output) {
  const [lease, head] = [`${task}-${role}`, commitOf(task)]
  const run = story.judged(task, role, passed, head)
  return [
    [from, run.slice(0, 3)],
    [to, run[3], reaped(task, lease, 'released', { verdict: { passed, output } }), seen(task, { head })],
  ]
}

function deliver(task, lease, minute, lines, size) {
  const head = commitOf(task)
  const [sealed, pushed] = story.published(task, { head, checkedBy: 'command', ...size })
  return [
    minute,
    [...lines, { kind: 'done' }].flatMap((line, index) => said(task, lease, line, 1000 + index * 10)),
    exited(task, lease),
    reaped(task, lease, 'released', { reason: 'it said done' }),
    event(sealed.type, { ...sealed.data, heads: [{ repo: 'app', head }] }),
    event(pushed.type, { ...pushed.data, head }),
    seen(task, { head }),
  ]
}

const merge = (task, minute) => [
  minute,
  event('merge.reserved', { ...story.reserved(task)[0].data, head: commitOf(task) }),
  event('merge.landed', { ...story.landed(task)[0].data, head: commitOf(task), commit: commitOf(`${task}-merge`) }),
]
const hold = (task, minute, code, reason) => [minute, event('merge.refused', { task, code, reason, waiting: false })]
const alarm = { cause: 'security:key', class: 'security', text: 'A live API key is in test/fixtures/env.json' }
const tasks = [
  'fix_parser',
  'cache_schemas',
  'drop_node_18',
  'speed_up_import',
  'trim_logs',
  'retry_uploads',
  'port_docs',
]

const parts = [
  [
    0,
    story.opened({
      tasks,
      goals: ['clear the parser bugs', 'make imports fast'],
      maxWorkers: 3,
      maxSessions: 12,
      mergeCap: 2,
      tokenBudget: 3_000_000,
    }),
  ],

  ...work('fix_parser', { title: 'Accept a trailing comma in lists', witness: '`npm test -- parser`' }, 1, 34, 240_000),
  deliver(
    'fix_parser',
    'fix_parser1',
    34,
    [
      { kind: 'proof', claim: 'A list may end in a comma', before: '`[1,]` threw', after: '`[1,]` gives `[1]`' },
      { kind: 'proof', witness: '`npm test`', output: '41 passed', notChecked: 'Commas in nested objects' },
      { kind: 'draft', title: 'Reject a doubled comma', text: '`[1,,2]` parses as `[1, 2]`, which hides a typo.' },
    ],
    { files: 2, insertions: 18, deletions: 4 },
  ),
  ...judge('fix_parser', 'witness', 35, 40, true, 'parser.test.ts: 12 passed'),
  ...judge('fix_parser', 'check', 40.5, 47, true, 'ok'),
  merge('fix_parser', 49),

  ...work(
    'cache_schemas',
    { title: 'Cache compiled schemas', tier: 'judge', witness: '`npm run bench`' },
    1,
    62,
    520_000,
  ),
  deliver(
    'cache_schemas',
    'cache_schemas1',
    62,
    [
      { kind: 'proof', claim: 'A second load skips the compile', before: '410 ms', after: '35 ms' },
      { kind: 'proof', witness: '`npm run bench`', notChecked: 'Two processes that share one cache' },
      { kind: 'decision', text: 'The cache is keyed by content, not by path' },
    ],
    { files: 5, insertions: 142, deletions: 37 },
  ),
  ...judge('cache_schemas', 'witness', 63, 72, true, 'cold load: 402 ms\nwarm load:  36 ms'),
  ...judge('cache_schemas', 'check', 72.5, 79, true, 'ok'),
  hold('cache_schemas', 80, 'needs-human', 'its tier is judge'),

  ...work('drop_node_18', { title: 'Drop Node 18' }, 1, 22, 110_000),
  [
    22,
    said('drop_node_18', 'drop_node_181', { kind: 'question', text: 'The CLI image still pins 18. Raise it too?' }),
    exited('drop_node_18', 'drop_node_181'),
    reaped('drop_node_18', 'drop_node_181', 'parked', { reason: 'it asked a question' }),
  ],

  ...work('speed_up_import', { title: 'Import a large CSV in under a second' }, 24, 55, 190_000),
  crash('speed_up_import', 'speed_up_import1', 55, 'FATAL ERROR: JavaScript heap out of memory'),
  ...attempt('speed_up_import', 'speed_up_import2', 59, 132, 480_000, { cause: 'death' }),
  [
    120,
    said('speed_up_import', 'speed_up_import2', { kind: 'note', text: 'Rows now stream; measuring on the 2 GB file' }),
  ],

  ...work('trim_logs', { title: 'Trim request logs to one line', witness: '`npm test -- logs`' }, 51, 88, 210_000),
  [70, event('push.reserved', { ...alarm, task: 'trim_logs', holder: holder() })],
  [70, event('push.sent', { cause: alarm.cause, deliveries: [{ channel: 'ntfy', error: null }] })],
  deliver('trim_logs', 'trim_logs1', 88, [], { files: 3, insertions: 21, deletions: 64 }),
  ...judge('trim_logs', 'witness', 89, 96, false, 'logs.test.ts: expected 1 line, got 3'),
  hold('trim_logs', 97, 'witness-failed', 'its witness failed'),

  [100, event('shift.stopped', { host: story.host, by: 'command', kill: false })],
  [105, event('shift.resumed')],
  ...work('retry_uploads', { title: 'Retry uploads that time out' }, 106, 132, 150_000),
]

/** The events of its first 132 minutes, after which two workers are still running. */
export const night = parts
  .sort(([a], [b]) => a - b)
  .flatMap(([minute, ...events]) => events.flat().map((it) => ({ ...it, at: story.start + minute * 60_000 })))
