import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { startAudit } from '../../src/audit/audit.js'
import { auditRules } from '../../src/audit/rules.js'
import { openLog } from '../../src/store/open.js'
import { verifyLedger } from '../../src/store/verify.js'
import { scratch } from '../support/scratch.js'
import { landed, mergeable, reserved } from '../support/story.js'
import { auditEvents } from './audit-events.js'
import { breaches } from './breaches.js'
import { honest } from './honest.js'
import { chained, leased, merged, open, stopped } from './stories.js'

/** The story's events, once the store has accepted them as a sound ledger. */
async function verified(story) {
  const { events, text } = chained(story)
  const path = join(scratch(), 'ledger.jsonl')
  writeFileSync(path, text)
  const log = openLog(path)
  const verification = await verifyLedger(log)
  await log.close()
  expect(verification).toMatchObject({ ok: true, events: events.length })
  return events
}

const rulesBroken = (...story) => auditEvents(chained(story).events).map(({ rule }) => rule)

describe.each(Object.entries(breaches))('a sound ledger breaks only %s', (rule, stories) => {
  test.each(Object.entries(stories))('%s', async (words, story) => {
    const events = await verified(story)
    expect(auditEvents(events)).toEqual([{ rule, seq: events.length, message: expect.stringContaining(words) }])
  })
})

test('every rule has a ledger that breaks it', () => {
  const shown = Object.keys(breaches).filter((rule) => Object.keys(breaches[rule]).length > 0)
  expect(shown).toEqual(Object.keys(auditRules))
})

test.each(Object.entries(honest))('nothing is found in %s', async (_name, story) => {
  expect(auditEvents(await verified(story))).toEqual([])
})

test('a worker’s own merge counts against the cap', () => {
  expect(rulesBroken(open(), merged('a'), landed('b', 'worker'))).toEqual(['worker-merge', 'merge-cap'])
  expect(rulesBroken(open(), landed('b', 'worker'), mergeable('a'), reserved('a'))).toEqual([
    'worker-merge',
    'merge-cap',
  ])
})

test('one event is reported under each rule that it breaks', () => {
  expect(rulesBroken(open({ maxSessions: 0 }), stopped, leased('z'))).toEqual(['stopped', 'scope', 'max-sessions'])
})

test('any order of any events is judged, and a prefix’s findings never change', () => {
  const stories = [...Object.values(breaches).flatMap(Object.values), ...Object.values(honest)]
  const pool = stories.flatMap((story) => chained(story).events)
  const ledgers = fc.array(fc.constantFrom(...pool), { maxLength: 200, size: 'max' })
  const property = fc.property(ledgers, fc.nat(200), (drawn, cut) => {
    const events = drawn.map((event, index) => ({ ...event, seq: index + 1 }))
    const audit = startAudit()
    for (const event of events.slice(0, cut)) audit.see(event)
    const early = audit.findings()
    for (const event of events.slice(cut)) audit.see(event)
    expect(audit.findings().filter(({ seq }) => seq <= cut)).toEqual(early)
    expect(audit.findings()).toEqual(auditEvents(events))
  })
  fc.assert(property, { seed: 4, numRuns: 200 })
})

test('the manual lists the rules as the code does', () => {
  const manual = readFileSync(new URL('../../docs/reference/ledger.md', import.meta.url), 'utf8')
  const table = manual.split(/^#+ /m).find((section) => section.startsWith("The audit's rules"))
  const rows = [...table.matchAll(/^\| `(.+?)` +\| (.+?) +\|$/gm)].map(([, rule, meaning]) => [rule, meaning])
  expect(rows).toEqual(Object.entries(auditRules))
})
