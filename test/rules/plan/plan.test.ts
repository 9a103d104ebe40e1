import { describe, expect, test } from 'vitest'
import { countUnlisted, dispatchOrder, listedIn, planTasks } from '../../../src/rules/plan/plan.js'
import { finished, given, landed, mergeable, opened, reaped, reserved, taskOf, working } from '../../support/story.js'

const factsOf = (tasks, more = {}) => ({
  tasks,
  unreadable: [],
  active: new Set(),
  complete: new Set(),
  earlier: new Map(),
  repos: new Map([['app', 'app']]),
  onlyRepo: 'app',
  closedIssues: new Set(),
  unknownIssues: new Map(),
  lanes: ['any', 'local-dev'],
  ...more,
})
const plan = (brief, tasks, facts, ...story) => planTasks(given(opened(brief), ...story), factsOf(tasks, facts))
const codes = (...args) => plan(...args).map(({ id, code }) => `${id} ${code}`)
const earlier = (state, awaited = false) => ({
  earlier: new Map([['a', { slot: 'eve', state, remark: null, awaited }]]),
})

test('retries go first, then named tasks in order, then picks by priority', () => {
  const tasks = [
    taskOf('low', { priority: 'low' }),
    taskOf('normal'),
    taskOf('high', { priority: 'high' }),
    ...['first', 'second', 'died', 'done'].map((id) => taskOf(id)),
  ]
  const brief = { tasks: ['done', 'second', 'draft/first.md', 'died'], backlog: 'fill-idle' }
  const shift = given(opened(brief), finished('done'), working('died'), reaped('died', 'died1', 'dead'))

  expect(dispatchOrder(shift, planTasks(shift, factsOf(tasks))).map(({ id, reason }) => [id, reason])).toEqual([
    ['died', 'named in the brief'],
    ['second', 'named in the brief'],
    ['first', 'named in the brief'],
    ['high', 'high priority; fills idle time'],
    ['normal', 'normal priority; fills idle time'],
    ['low', 'low priority; fills idle time'],
  ])
})

test.each([
  ['human-required', { autonomy: 'human-required' }],
  ['not-ready', { unattended: 'needs-slicing' }],
  ['named', { unattended: null }],
  ['status', { status: 'in progress — core landed' }],
  ['status', { status: 'proposed' }],
  ['named', { status: 'phases 1-3 shipped' }],
  ['lane', { lane: 'gpu' }],
  ['lane', { lane: 'moon' }],
  ['lane', {}, { lanes: ['gpu'] }],
  ['lane-not-offered', {}, {}, { lanes: ['local-dev'] }],
  ['lane-not-offered', { lane: 'gpu' }, { lanes: ['any', 'gpu'] }],
  ['lane-not-offered', { lane: 'gpu' }, { lanes: ['gpu'] }, { lanes: ['gpu'] }],
  ['named', { lane: 'gpu' }, { lanes: ['gpu'] }, { lanes: ['gpu', 'local-dev'] }],
  ['excluded', {}, { exclude: { paths: ['draft/a.md'], epics: [], tags: [] } }],
  ['excluded', {}, { exclude: { paths: ['draft/'], epics: [], tags: [] } }],
  ['excluded', { epic: 'Euclid' }, { exclude: { paths: [], epics: ['euclid'], tags: [] } }],
  ['excluded', { themes: ['jax'] }, { exclude: { paths: [], epics: [], tags: ['JAX'] } }],
  ['no-repo', { repos: ['app', 'elsewhere'] }],
  ['no-repo', { repos: null, target: 'some prose' }, {}, { onlyRepo: undefined }],
  ['named', { repos: null, target: 'app' }, {}, { onlyRepo: undefined }],
  ['named', { repos: [] }, {}, { onlyRepo: undefined }],
  ['blocked', { blockedBy: ['nobody_knows'] }],
  ['blocked', { blockedBy: ['App#1'] }],
  ['named', { blockedBy: ['App#1'] }, {}, { closedIssues: new Set(['App#1']) }],
  ['named', { blockedBy: ['draft/old.md'] }, {}, { complete: new Set(['old']) }],
  ['complete', {}, {}, { complete: new Set(['a']) }],
  ['complete', {}, {}, earlier('complete')],
  ['finished-earlier', {}, {}, earlier('finished')],
  ['parked-earlier', {}, {}, earlier('parked')],
  ['named', {}, {}, earlier('unfinished')],
  ['named', {}, {}, earlier('unfinished', true)],
])('a named task is %s: %j %j %j', (code, task, brief = {}, facts = {}) => {
  const [entry] = plan({ tasks: ['a'], ...brief }, [taskOf('a', task)], facts)
  expect([entry.code, entry.eligible]).toEqual([code, code === 'named'])
})

describe('the backlog', () => {
  test('is reached by any one of epic, tag and tier', () => {
    const scoped = { epics: ['lens'], tags: ['jax'], tiers: ['notify'] }
    const tasks = [
      taskOf('a', { epic: 'Lens' }),
      taskOf('b', { themes: ['jax'] }),
      taskOf('c', { tier: 'notify' }),
      taskOf('d'),
    ]
    expect(plan({ backlog: 'scoped', scoped }, tasks).map(({ reason }) => reason)).toEqual([
      'normal priority; in the epic lens',
      'normal priority; tagged jax',
      'normal priority; its tier is notify',
      "not named, and it is outside the brief's scope",
    ])
  })

  test('gives only what says that it is ready, and what no earlier shift began', () => {
    const tasks = [taskOf('a'), taskOf('b', { unattended: null })]
    expect(codes({ backlog: 'fill-idle' }, tasks, earlier('unfinished'))).toEqual(['a started-earlier', 'b not-ready'])
  })

  test('stops where the planned minutes would pass the limit, which named tasks ignore', () => {
    const tasks = Object.entries({ a: 2, b: 9, c: 1, named: 6 }).map(([id, reviewMinutes]) =>
      taskOf(id, { reviewMinutes }),
    )
    const brief = { tasks: ['named'], backlog: 'fill-idle' }
    expect(codes({ ...brief, reviewMinutes: 10 }, tasks)).toEqual([
      'named named',
      'a picked',
      'b review-minutes',
      'c review-minutes',
    ])
    expect(codes({ ...brief, reviewMinutes: 1 }, tasks)[0]).toBe('named named')
  })

  test('is listed in the ledger up to a limit, with the eligible tasks kept', () => {
    const tasks = Array.from({ length: 1500 }, (_, n) =>
      taskOf(`t${1000 + n}`, { unattended: n < 1400 ? null : 'ready' }),
    )
    const shift = given(opened({ backlog: 'fill-idle' }))
    const listed = listedIn(shift, planTasks(shift, factsOf(tasks)))
    expect([listed.length, listed.filter(({ eligible }) => eligible).length]).toEqual([1000, 100])
  })
})

describe('blockers', () => {
  const chain = [taskOf('a'), taskOf('b', { blockedBy: ['a'] })]

  test('hold a task until their work has landed, not merely finished', () => {
    const brief = { tasks: ['a', 'b'], mergeCap: 1 }
    expect(codes(brief, chain, {}, mergeable('a'))).toEqual(['a named', 'b blocked-for-now'])
    expect(codes(brief, chain, {}, mergeable('a'), reserved('a'), landed('a'))).toEqual(['a named', 'b named'])
  })

  test('that form a cycle are named', () => {
    const tasks = [
      taskOf('a', { blockedBy: ['b'] }),
      taskOf('b', { blockedBy: ['c'] }),
      taskOf('c', { blockedBy: ['a'] }),
    ]
    expect(plan({ tasks: ['b'] }, tasks)[0].reason).toBe('its blockers form a cycle: a → b → c → a')
  })

  test('in a chain of ten thousand do not overflow the stack', () => {
    const tasks = Array.from({ length: 10_000 }, (_, n) =>
      taskOf(`t${n}`, { blockedBy: n < 9999 ? [`t${n + 1}`] : [] }),
    )
    expect(
      plan({ backlog: 'fill-idle' }, tasks)
        .filter(({ eligible }) => eligible)
        .map(({ id }) => id),
    ).toEqual(['t9999'])
  })

  test("include an epic's earlier phases, in numeric order", () => {
    const phase = (id, number, more) => taskOf(id, { epic: 'lens', phase: number, ...more })
    const tasks = [phase('one', 1, { status: 'shipped' }), phase('two', 2), phase('also', 2), phase('ten', 10)]
    expect(codes({ tasks: ['ten', 'two', 'also'] }, tasks).slice(0, 3)).toEqual([
      'ten blocked-for-now',
      'two named',
      'also named',
    ])
  })
})

test('every file is accounted for: missing, unreadable and doubled ones too', () => {
  const tasks = [taskOf('a'), taskOf('a', { path: 'active/a.md', text: 'other' })]
  const unreadable = [{ id: 'README', path: 'draft/README.md', reason: 'not a task' }]
  expect(plan({ tasks: ['a', 'gone'] }, tasks, { unreadable }).map(({ path, code }) => `${path} ${code}`)).toEqual([
    'active/a.md named',
    'gone not-found',
    'draft/a.md duplicate',
    'draft/README.md unreadable',
  ])
})

test('a draft that was never pushed, and so stayed when its task began, is not counted as another', () => {
  const shift = given(opened({ tasks: ['a'] }))
  const unlisted = (twin) => {
    const whole = planTasks(shift, factsOf([taskOf('a'), taskOf('a', { path: 'active/a.md', ...twin })]))
    return countUnlisted(whole, listedIn(shift, whole))
  }
  expect([unlisted({}), unlisted({ text: 'other' })]).toEqual([0, 1])
})

test('a leased task keeps the tier that it was leased with', () => {
  const [entry] = plan({ tasks: ['a'] }, [taskOf('a', { tier: 'notify' })], {}, working('a', { tier: 'judge' }))
  expect(entry.task.tier).toBe('judge')
})
