import { expect, test } from 'vitest'
import { shiftSummaryOf } from '../../../src/attention/projections/shift-summary.js'
import { agendaOf } from '../../../src/projections/digest/agenda.js'
import { findingsOf } from '../../../src/projections/digest/findings.js'
import { digestOf } from '../../../src/projections/digest/markdown.js'
import * as story from '../../support/story.js'
import { closed, crashed, delivered, held, merged, passedOver, planned, refused, stopped } from './nights.js'

const { event, given, granted, host, opened, reaped, recorded, working } = story
const shiftOf = (...parts) => given(opened({ tasks: ['a'], reviewMinutesActual: 1 }, { heart: true }), ...parts)
const rowsOf = (...parts) => agendaOf(shiftOf(...parts)).map((it) => `${it.next} | ${it.what} | ${it.command}`)
const done = delivered('a', {}, [])

test.each([
  ['merge-cap', 'merge'],
  ['checks-pending', 'merge'],
  ['a-code-from-a-later-version', 'merge'],
  ['guarded-files', 'read'],
  ['tests-changed', 'read'],
  ['flaky', 'read'],
  ['conflict', 'fix'],
  ['repair-limit', 'fix'],
  ['step-failed', 'fix'],
])('work held by %s is there to %s', (code, next) => {
  expect(agendaOf(shiftOf(done, held('a', code, 'why'))).map((item) => item.next)).toEqual([next])
})

test('a judge-tier task is not offered for merging when its witness failed', () => {
  expect(rowsOf(delivered('a', {}, [], { passed: false }), held('a', 'needs-human', 'its tier is judge'))).toEqual([
    'fix | its witness failed | shiftledger retry a --shift slot',
  ])
})

test('a task that changed nothing, and that nobody witnessed, is done on its worker’s word', () => {
  const unchanged = event('work.sealed', { task: 'a', heads: [{ repo: 'app', head: 'base' }], changes: [] })
  expect(rowsOf(story.finished('a', { witness: null }), unchanged)).toEqual([
    'done | finished, with nothing to merge; not witnessed, so only its worker’s word completes it and frees any task that it blocked | null',
  ])
})

test('a merge that waits is the shift’s business until it closes, and then the reader’s', () => {
  const waiting = [story.finished('a'), story.published('a'), held('a', 'checks-pending', 'its checks run', true)]
  expect(rowsOf(...waiting)).toEqual([])
  expect(rowsOf(...waiting, closed())).toEqual([
    'merge | its checks run; not witnessed; no checks ran | shiftledger merge a --shift slot',
  ])
})

test('a crash that the shift had no session left to retry reads crashed, and says where the files are', () => {
  expect(
    rowsOf(working('a'), crashed('a', 'a1'), refused('a', 'max-sessions', 'no session is left'), closed()),
  ).toEqual([
    'fix | crashed: it was killed by SIGKILL without saying done; no session is left; its files are kept in `/worktrees/a` on laptop | shiftledger retry a --shift slot',
  ])
})

test('a refused spawn is something to fix', () => {
  expect(
    rowsOf(
      recorded('a'),
      granted('a', 'a1'),
      reaped('a', 'a1', 'refused', { reason: 'it could not start: setup failed' }),
      closed(),
    ),
  ).toEqual(['fix | it could not start: setup failed | shiftledger retry a --shift slot'])
})

test('a task that needs a launch asks for it until it has one', () => {
  const needy = refused('a', 'needs-launch', 'dispatch is revoked')
  expect(rowsOf(needy)).toEqual(['blocked | dispatch is revoked | shiftledger launch a --shift slot'])
  expect(rowsOf(needy, event('task.launched', { task: 'a' }))).toEqual([])
})

test('a named task that never started is blocked, unless it was complete already', () => {
  expect(rowsOf(refused('a', 'token-budget', 'the budget is spent'), closed())).toEqual([
    'blocked | not started: the budget is spent | shiftledger explain a --shift slot',
  ])
  expect(rowsOf(planned([passedOver('a', 'complete', 'it is complete', 'named')]), closed())).toEqual([])
})

test('a revert that is only a pull request is not told as made', () => {
  const reverted = (fields) =>
    event('merge.reverted', { task: 'a', repo: 'app', commit: null, pullRequest: null, ...fields })
  expect(rowsOf(done, merged('a'), reverted({ commit: 'c' }))[0]).toMatch(/^fix \| merged, then reverted/)
  expect(rowsOf(done, merged('a'), reverted({ pullRequest: { number: 2, url: 'u' } }))[0]).toMatch(
    /a pull request that reverts it/,
  )
})

test('a command survives a shell, whatever the task is called', () => {
  expect(rowsOf(delivered("it's $HOME", {}, []), held("it's $HOME", 'merge-cap', 'cap'))[0]).toContain(
    `shiftledger merge 'it'\\''s $HOME' --shift slot`,
  )
})

test('after the close, a STOP and a suspension are history rather than work', () => {
  const shift = shiftOf(done, merged('a'), stopped(), event('brief.suspended', { host, reason: 'bad' }), closed())
  expect(agendaOf(shift).map((item) => item.next)).toEqual(['done'])
  expect(findingsOf(shift).map((finding) => finding.text)).toEqual([
    'A STOP was in force from 2026-11-04T08:30Z to the close',
    'The brief was suspended on laptop: bad',
  ])
})

test('a task that an earlier shift left red has a row when a brief names it, and one that was dropped has none', () => {
  const named = (code) => [planned([passedOver('a', code, 'why', 'named')]), closed()]
  expect(rowsOf(...named('finished-earlier'))).toEqual(['read | why | shiftledger show a'])
  expect(rowsOf(...named('dropped'))).toEqual([])
  expect(rowsOf(done, event('task.dropped', { task: 'a', text: null }), closed())).toEqual([])
})

test('what each repair reports again is listed once', () => {
  const reports = (lease, ending) => [
    ...story.said('a', lease, { kind: 'decision', text: `Keep the old name${ending}` }),
    ...story.said('a', lease, { kind: 'draft', title: 'Cover tabs', text: `Seen in ${lease}` }),
  ]
  const repairs = ['a2', 'a3'].map((lease) => [...granted('a', lease, { cause: 'repair' }), ...reports(lease, '.')])
  const shift = given(story.openedForEvidence(), working('a'), reports('a1', ''), ...repairs)

  expect([[...shift.drafts.keys()], shift.tasks.get('a').decisions]).toEqual([['cover_tabs'], ['Keep the old name']])
})

test('a task that changed nothing is there to read, and the briefing does not call it a question', () => {
  const unchanged = event('work.sealed', { task: 'a', heads: [], changes: [] })
  const shift = given(story.openedForEvidence(), story.finished('a'), unchanged, held('a', 'unproven', 'why'))

  expect(agendaOf(shift)).toMatchObject([{ next: 'read', command: 'shiftledger keep a --shift slot' }])
  expect(shiftSummaryOf(shift).questions).toEqual([])
})

test('the controls of a change in conflict were not run because of that', () => {
  const conflicted = [
    story.finished('a'),
    story.published('a'),
    story.inspected('a'),
    story.seen('a', { conflicts: ['x'] }),
  ]
  const digest = digestOf(given(story.openedForEvidence(), ...conflicted, closed()))

  expect(digest).toContain('Old code: not run, as it conflicts with its base')
  expect(digest).not.toContain('closed first')
})
