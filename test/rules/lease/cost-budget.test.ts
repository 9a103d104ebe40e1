import fc from 'fast-check'
import { expect, test } from 'vitest'
import { digestOf } from '../../../src/projections/digest/markdown.js'
import { statsOf } from '../../../src/projections/review/stats.js'
import { capsOf, countersOf } from '../../../src/projections/shift/counters.js'
import { reservationsOf } from '../../../src/rules/lease/budget.js'
import { refuseCaps } from '../../../src/rules/lease/guards.js'
import { endingOf } from '../../../src/rules/lease/reap.js'
import { auditEvents } from '../../audit/audit-events.js'
import {
  agent,
  event,
  eventsOf,
  given,
  granted,
  landed,
  mergeable,
  opened,
  reaped,
  said,
  start,
  timing,
} from '../../support/story.js'

const priced = { agent: { ...agent, prices: { input: 2, output: 10, cacheRead: 0.2 } } }
const budget = (costBudget) => opened({ costBudget, maxWorkers: 99, maxSessions: 99 })
const metered = (task, usage) => [
  event('worker.metered', { task, lease: `${task}1`, tokens: 1, cacheReadTokens: null, costUsd: null, ...usage }),
]
const counts = { tokens: 1_100_000, inputTokens: 1_000_000, cacheReadTokens: 5_000_000 }

test.each([
  ['the agent’s own figure', metered('a', { ...counts, costUsd: 0.25 }), 0.25],
  ['else input, output and cache reads, each at its price', metered('a', counts), 2 + 1 + 1],
  ['with reported tokens as output', said('a', 'a1', { kind: 'usage', tokens: 50_000 }), 0.5],
  ['and unknown when nothing was measured', [], null],
])('cost is %s', (_how, use, costUsd) => {
  expect(countersOf(given(budget(20), granted('a', 'a1', priced), use)).costUsd).toBe(costUsd)
})

test('sessions that start together reserve dollars, and a small budget starts one', () => {
  const shift = given(budget(3), granted('a', 'a1', { ...priced, ...reservationsOf(given(budget(3))) }))
  expect(capsOf(shift).costUsd).toEqual({ used: 2, limit: 3 })
  expect(refuseCaps(shift, true)?.reason).toBe('another session would not fit in the budget of $3.00')
  expect(refuseCaps(shift, false)).toBeUndefined()
  expect(refuseCaps(given(budget(0.01)), true)).toBeUndefined()
  expect(refuseCaps(given(budget(0)), true)).toEqual({ code: 'cost-budget', reason: 'the budget of $0.00 is spent' })
})

test.each([
  [5, undefined],
  [5.01, 'runaway'],
])('a session that has cost $%d of $4 ends as %s, whether or not the ledger could take that', (costUsd, ending) => {
  const [before, after] = [[], metered('a', { costUsd })].map((use) =>
    given(budget(4), granted('a', 'a1', priced), use),
  )
  for (const shift of [before, after]) expect(endingOf(shift, after.leases.get('a1'), timing, 0, start)).toBe(ending)
})

test('the guard and the audit agree on every grant, whatever the sessions before it cost', () => {
  const cents = fc.integer({ min: 0, max: 150 }).map((count) => count / 100)
  const usage = fc.oneof(
    fc.record({ costUsd: cents }),
    fc.nat(99_999).map((n) => ({ tokens: 2 * n, inputTokens: n, cacheReadTokens: 7 * n })),
  )
  const sessions = fc.array(fc.record({ usage, hasEnded: fc.boolean() }), { maxLength: 6 })
  const property = fc.property(fc.constantFrom(0, 0.3, 1, 3, 7), sessions, (limit, all) => {
    const story = budget(limit)
    for (const [index, { usage, hasEnded }] of all.entries()) {
      const [task, shift] = [`t${index}`, given(story)]
      const grant = granted(task, `${task}1`, { ...priced, ...reservationsOf(shift) })
      const isBreach = auditEvents(eventsOf(story, grant)).some(({ rule }) => rule === 'cost-budget')
      expect(isBreach).toBe(refuseCaps(shift, true) !== undefined)
      if (!isBreach)
        story.push(...grant, ...metered(task, usage), ...(hasEnded ? reaped(task, `${task}1`, 'released') : []))
    }
  })
  fc.assert(property, { seed: 1, numRuns: 100 })
})

test('the digest and stats give dollars for each merged task', () => {
  const merged = (task, costUsd) => [...mergeable(task), ...metered(task, { costUsd }), ...landed(task)]
  const wasted = [...granted('c', 'c1'), ...metered('c', { costUsd: 3 }), ...reaped('c', 'c1', 'dead')]
  const shift = given(budget(20), merged('a', 1), merged('b', 2), wasted)

  expect(digestOf(shift)).toContain('cost: $6.00 of $20.00')
  expect(digestOf(shift)).toContain('each merged task: $3.00, unmerged work included; their own: `b` $2.00, `a` $1.00')
  expect(statsOf([shift])).toMatchObject({
    shifts: [
      {
        merged: [
          { id: 'a', costUsd: 1 },
          { id: 'b', costUsd: 2 },
        ],
      },
    ],
    total: { costUsd: 6, costUsdPerMergedTask: 3 },
  })
})
