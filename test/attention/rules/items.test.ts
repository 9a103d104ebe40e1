import { expect, test } from 'vitest'
import { sessionsProjection } from '../../../src/attention/projections/sessions.js'
import { attentionProjection, inboxOf } from '../../../src/attention/projections/state.js'
import { recurringIn, watch } from '../../../src/attention/rules/discover.js'
import { evidenceFrom, findingsOf } from '../../../src/attention/rules/findings.js'
import { reflectOn } from '../../../src/attention/rules/intake.js'
import { fold } from '../../../src/projections/projection.js'
import { event, eventsOf, exited, finished, judged, opened, reaped, working } from '../../support/story.js'

const mind = '/mind'
const sessionOf = (task, fields = {}) => ({
  ...{ id: task, origin: `task ${task}`, voice: task, repos: ['app'], outputs: [] },
  ...{ ideas: [], notChecked: [], failures: [], text: '', ...fields },
})
const found = (session) => evidenceFrom(session, findingsOf(session))
const texts = (session) => found(session).map(({ kind, text }) => `${kind}: ${text}`)

function inboxState() {
  const events = []
  const state = () => fold(attentionProjection, eventsOf(events))
  return {
    events,
    reflect: (session) => events.push(...reflectOn(state(), mind, session.id, found(session))),
    discover: () => events.push(...watch(state(), mind, recurringIn(inboxOf(state(), mind), 3))),
    items: () => [...inboxOf(state(), mind).items.values()].map((it) => [it.stage, it.text, it.evidence.length]),
  }
}

function afterThreeGaps() {
  const it = inboxState()
  it.reflect(sessionOf('a', { notChecked: ['Windows paths, files over 2 GB'] }))
  it.reflect(sessionOf('b', { notChecked: ['I did not test Windows path handling with drive letters.'] }))
  it.reflect(sessionOf('c', { notChecked: ['paths on Windows; Windows line endings'] }))
  it.discover()
  return it
}

test.each([
  ['Windows paths, macOS, and files over 2 GB', ['Windows paths', 'macOS', 'files over 2 GB']],
  ['Speed on a cold cache, which needs the big data set.', ['Speed on a cold cache, which needs the big data set']],
  ['- IPv6\r\n- proxies', ['IPv6', 'proxies']],
  ['None.', []],
  ['n/a', []],
])('what was not checked is taken apart: %j', (text, gaps) => {
  expect(texts(sessionOf('a', { notChecked: [text] }))).toEqual(gaps.map((gap) => `unchecked: ${gap}`))
})

test('a report gives up its labelled lines and lists, and nothing else', () => {
  const text = [
    ...['# Report', '**Idea:** pin the base image', '## Not checked', '', '- private registries', '## Updated'],
    ...['- left-pad', '---', '- Status: ok', '- Reported idea: cache \\_build'],
  ].join('\n')
  expect(texts(sessionOf('a', { text }))).toEqual([
    'idea: pin the base image',
    'unchecked: private registries',
    'idea: cache _build',
  ])
})

test('a crash is told by the line that names its fault, and a failed witness is its worker’s', () => {
  const crash = [...exited('a', 'a1', { code: 1, output: 'TypeError: x is null\n at f' }), ...reaped('a', 'a1', 'dead')]
  const { sessions } = fold(
    sessionsProjection,
    eventsOf(opened(), working('a'), crash, finished('b'), judged('b', 'witness', false), finished('c')),
  )
  expect([...sessions.values()].map(texts)).toEqual([['failure: TypeError: x is null'], ['failure: not ok'], []])
})

test('three wordings from three tasks become one entry, which later ones join', () => {
  const it = afterThreeGaps()
  it.reflect(sessionOf('d', { notChecked: ['Windows paths'] }))
  it.discover()
  expect(it.items()).toEqual([
    ['inbox', 'not checked: files over 2 GB', 1],
    ['inbox', 'not checked: Windows line endings', 1],
    ['watchlist', 'Windows paths go unchecked', 4],
  ])
})

test.each([
  [
    [
      'Cache node_modules between tasks',
      'We could cache node_modules across worktrees',
      'caching node_modules would speed up setup',
    ],
    1,
  ],
  [['Add tests for the parser', 'Add tests for the lexer', 'Add tests for the printer'], 3],
  [['idea 1', 'idea 2', 'idea 3'], 3],
])('ideas are grouped by their subject: %j', (ideas, count) => {
  const it = inboxState()
  for (const idea of ideas) it.reflect(sessionOf(idea, { ideas: [idea] }))
  it.discover()
  expect(it.items()).toHaveLength(count)
})

test('one task that says a thing three times has not made it recur', () => {
  const it = inboxState()
  for (const id of 'abc') it.reflect(sessionOf('a', { id, origin: id, notChecked: ['Windows paths'] }))
  it.discover()
  expect(it.items().map(([stage]) => stage)).toEqual(['inbox', 'inbox', 'inbox'])
})

test.each([
  ['item.dismissed', 2],
  ['item.pruned', 3],
])('after %s, the inbox has %i items once its like comes up again', (type, count) => {
  const it = afterThreeGaps()
  it.events.push(event(type, { mind, item: 6 }))
  it.reflect(sessionOf('d', { notChecked: ['the Windows path separator'] }))
  expect(it.items()).toHaveLength(count)
})

test('a session is reflected once, even when a crash cut its events short', () => {
  const [it, session] = [inboxState(), sessionOf('a', { ideas: ['pin the image', 'drop the shim'] })]
  it.reflect(session)
  it.events.length = 1
  it.reflect(session)
  it.reflect(session)
  expect(it.events.map(({ type }) => type)).toEqual(['item.added', 'item.added', 'session.reflected'])
})
