// tests safeguards: merge rules
import { expect, test } from 'vitest'
import { shortProofOf } from '../../../src/projections/evidence/proof.js'
import { changeOf, isReverted } from '../../../src/projections/shift/lookups.js'
import { refuseCandidate, refuseMerge } from '../../../src/rules/merge/guards.js'
import { recordPoll } from '../../../src/rules/merge/land.js'
import { movesOf } from '../../../src/rules/merge/moves.js'
import { unwantedMerges } from '../../../src/rules/merge/withdraw.js'
import { refusePersonsMerge, refuseStale } from '../../../src/rules/review/merge.js'
import {
  briefOf,
  event,
  finished,
  given,
  host,
  inspected,
  iso,
  judged,
  landed,
  mergeable,
  openedForEvidence,
  published,
  reserved,
  seen,
  start,
  taskOf,
} from '../../support/story.js'

const grant = { tasks: ['a', 'b'], mergeCap: 2 }
const on = { task: 'a', repo: 'app' }
const ready = [...openedForEvidence(grant), ...mergeable('a'), ...inspected('a', { controls: [] })]
const reread = (fields) => event('task.reread', { task: 'a', edits: [], briefs: [], problems: [], ...fields })
const edited = (fields) => reread({ edits: [{ where: 'in the checkout', task: taskOf('a', fields) }] })
const pushed = (fields) => reread({ briefs: [{ where: 'on origin/main', brief: briefOf({ ...grant, ...fields }) }] })

function verdictOn(...story) {
  const shift = given(...story)
  return refuseMerge(shift, shift.tasks.get('a'), changeOf(shift, on), host, start)
}

test.each([
  [edited({ status: 'superseded' }), /Status is "superseded"/],
  [edited({ tier: 'judge' }), /tier is judge/],
  [edited({ autonomy: 'human-required' }), /human-required/],
  [edited({ unattended: 'never' }), /Unattended/],
  [edited({ type: 'release' }), /Type is now "release"/],
  [edited({ blockedBy: ['b'] }), /blocked by b/],
  [edited({ witness: '`make test`' }), /Witness is now/],
  [reread({ problems: ['a.md is gone'] }), /is gone/],
  [pushed({ mergeCap: 0 }), /merge-cap is 0/],
  [pushed({ exclude: { paths: ['a'], epics: [], tags: [] } }), /on origin\/main: the brief excludes a/],
  [pushed({ reviewAt: iso(start) }), /review-at/],
  [pushed({ shadow: true }), /shadow/],
])('a stricter word holds the merge until it is taken back: %#', (word, reason) => {
  expect(verdictOn(ready, word)?.reason).toMatch(reason)
  expect(verdictOn(ready, word, reread())).toBeUndefined()
})

test('an edit that is no stricter changes nothing, and a looser one frees nothing', () => {
  expect(verdictOn(ready, edited({ tier: 'notify', priority: 'low', text: 'New words' }))).toBeUndefined()
  expect(verdictOn(openedForEvidence(grant), mergeable('a', { tier: 'judge' }), edited({}))?.code).toBe('needs-human')
  expect(verdictOn(openedForEvidence({ ...grant, mergeCap: 0 }), ready.slice(4), pushed({}))?.code).toBe('merge-cap')
})

test('a queued merge is withdrawn once its task is stricter', () => {
  const pull = event('branch.pushed', { ...on, head: 'a-head', remote: 'origin', pullRequest: { number: 1, url: 'u' } })
  const queued = [ready, pull, reserved('a'), event('merge.queued', on)]
  expect(unwantedMerges(given(...queued, reread()), start)).toEqual([])
  expect(unwantedMerges(given(...queued, edited({ tier: 'judge' })), start)).toMatchObject([{ number: 1 }])
})

test.each([
  ['reverted', [landed('a', 'person'), event('merge.reverted', { ...on, commit: 'undo', pullRequest: null })]],
  ['closed', [seen('a', { state: 'closed' })]],
  ['only a part', [seen('a', { partlyLanded: 'squash' })]],
])('work that a person undid needs a person after a retry: %s', (how, undoing) => {
  const shift = given(ready, ...undoing, event('task.retried', { task: 'a', text: null }), mergeable('a'))
  const refused = refuseCandidate(shift, shift.tasks.get('a'), changeOf(shift, on))
  expect(refused).toMatchObject({ code: 'undone', reason: expect.stringContaining(how) })
})

test('a merge that the base has lost counts as reverted', () => {
  const merged = [ready, landed('a', 'person')]
  const polled = { ...seen('a')[0].data, mergeDropped: true }
  const events = recordPoll(given(...merged), { ...on, polled, seq: 99, head: 'a-head' }, start)
  expect(isReverted(given(...merged, events).tasks.get('a'))).toBe(true)
})

test('a commit that only the local branch has holds a merge, by the watcher or by hand', () => {
  const story = [ready, seen('a', { unpushed: 'mine' })]
  expect(verdictOn(...story)?.reason).toContain('git push origin shiftledger/a')
  expect(refusePersonsMerge(given(...story), 'a', [{ repo: 'app', head: 'a-head' }])?.code).toBe('unpushed')
})

test('a checkout that is in the way is waited out, however often', () => {
  const busy = [reserved('a'), event('merge.failed', { ...on, reason: 'an edit', code: 'checkout-busy' }), seen('a')]
  expect(movesOf(given(ready, ...busy, ...busy, ...busy), host, start)[0].move.kind).toBe('wait')
})

const behindBy = (...commits) => seen('a', { behind: true, behindBy: commits })
const staleness = (shift) => refuseStale(shift, shift.tasks.get('a'))?.reason

test('evidence is stale once the base has a commit that it never met', () => {
  const shift = given(ready, behindBy('new'))
  expect(staleness(shift)).toMatch(/stale.*recheck a.*--anyway/)
  expect(shortProofOf(shift, shift.tasks.get('a'))).toMatch(/^(?!.*green).*stale/)

  const opening = [openedForEvidence(grant), finished('a')]
  const checked = [...opening, published('a', { checkedBy: 'command' }), behindBy('old'), judged('a', 'check')]
  expect(staleness(given(...checked, behindBy('old')))).toBeUndefined()
  expect(staleness(given(...checked, behindBy('new', 'old')))).toBeDefined()
  expect(staleness(given(...opening, published('a', { checkedBy: 'nobody' }), behindBy('new')))).toBeUndefined()
})

test("the person's own merges in the shift refuse none of their next, and the watcher's do", () => {
  expect(staleness(given(ready, mergeable('b'), landed('b', 'person'), behindBy('b-merge')))).toBeUndefined()
  expect(staleness(given(ready, mergeable('b'), landed('b'), behindBy('b-merge')))).toBeDefined()
})
