import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { withPattern, withSwitch } from '../../../src/automations/documents/edit.js'
import { parseManifest } from '../../../src/automations/documents/manifest.js'
import { capped } from '../../../src/automations/documents/sections.js'
import { limits } from '../../../src/limits.js'

const whole = `---
title: Nightly dependency report
enabled: true
schedule: { days: [mon, fri], at: "07:30", timezone: Europe/London }   # or a cron
agent: worker
permissions: auto
timeout_minutes: 20
catchup_hours: 12
output: { dir: reports }
shared: false   # for now
learning: true
---

## Prompt

List what is outdated.

## Output instructions

A table.

## Notification

Look at the report.

## Pattern

Start with the lockfile.

### Lessons

- The mirror is slow.
`
const read = (text) => parseManifest('deps', text)
const withFront = (front, body = '## Prompt\nDo it.') => read(`---\n${front}\n---\n${body}`)

test('every setting and section is read', () => {
  expect(read(whole).manifest).toEqual({
    title: 'Nightly dependency report',
    enabled: true,
    schedule: { cron: '30 7 * * 1,5', timezone: 'Europe/London' },
    agent: 'worker',
    permissions: 'auto',
    timeoutMinutes: 20,
    catchupHours: 12,
    outputDir: 'reports',
    shared: false,
    notify: true,
    learning: true,
    prompt: 'List what is outdated.',
    outputInstructions: 'A table.',
    notification: 'Look at the report.',
    pattern: { playbook: 'Start with the lockfile.', lessons: ['The mirror is slow.'] },
    remarks: [],
  })
})

test.each([
  ['CRLF and a BOM', `\ufeff${whole.replaceAll('\n', '\r\n')}`],
  ['a title above the settings', `# Dependencies\n\n${whole}`],
  ['spaces at line ends', whole.replaceAll('\n', '  \n')],
  ['other letter case', whole.replace('timeout_minutes', 'Timeout-Minutes').replace('## Prompt', '## PROMPT:')],
  ['other spellings of the schedule', whole.replace('[mon, fri], at: "07:30"', '"Friday; Monday", at: 7.30 am')],
])('%s changes nothing', (_name, text) => expect(read(text)).toEqual(read(whole)))

test('headings in a code fence, and headings of the prompt’s own, are part of the prompt', () => {
  const prompt =
    'Write this:\n\n````md\n```\n## Pattern\n```\n## Notification\n````\n\n## Steps\n\n1. ~~~\n   ## Prompt\n   ~~~'
  expect(withFront('', `## Prompt\n${prompt}\n`).manifest.prompt).toBe(prompt)
})

test.each([
  ['true', true],
  ['"true"', false],
  ['yes', false],
  ['True', false],
  ['1', false],
])('shared: %s', (written, shared) => {
  const { manifest } = withFront(`shared: ${written}`)
  expect([manifest.shared, manifest.remarks.length]).toEqual([shared, shared ? 0 : 1])
})

test.each([
  ['title: a\ntimeout_minutes: 61', 3, 'timeout_minutes must be a whole number from 1 to 60, not "61".'],
  ['catchup_hours: 0', 2, 'from 1 to 168'],
  ['\nenabeld: false', 3, 'Did you mean enabled?'],
  ['enabled: true\nenabled: false', 3, 'set twice'],
  ['schedule: { at: "7:30", cron: "30 7 * * *" }', 2, 'either at'],
  ['schedule: { days: [], at: "7:30" }', 2, 'either at'],
  ['schedule:\n  at: "24:00"', 3, 'a time of day'],
  ['schedule: { at: "7:30", timezone: BST }', 2, 'a zone such as Europe/London'],
  ['schedule: { cron: "* * * * * *" }', 2, 'five cron fields'],
  ['schedule: { cron: "0 0 30 2 *" }', 2, 'a time that comes'],
  ...['../out', '/tmp', 'a/../..', '.git/hooks', 'draft', '.'].map((dir) => [
    `output: { dir: ${dir} }`,
    2,
    'inside the Mind',
  ]),
])('%j is refused, with its line', (front, line, message) => {
  expect(withFront(front).problems).toEqual([{ line, message: expect.stringContaining(message) }])
})

test.each([
  ['## Prompt\nDo it.', 1, 'starts with its settings'],
  ['---\ntitle: a\n## Prompt\nDo it.\n---\n', 1, 'never closed'],
  ['---\n---\nDo it.', 2, 'there is no prompt'],
  ['---\n---\n## Prompt\na\n## Prompt\nb', 5, 'comes twice'],
  ['---\n---\n## Prompt\n```\na\n## Pattern', 4, 'fence is never closed'],
  [`---\n---\n## Prompt\n${'a'.repeat(limits.manifestBytes)}`, 1, 'larger than the limit'],
])('a manifest out of shape is refused (%#)', (text, line, message) => {
  expect(read(text).problems).toEqual([{ line, message: expect.stringContaining(message) }])
})

const pieces = fc.constantFrom(
  ...'\n|\r\n|---|## Prompt|## Pattern|### Lessons|```|~~~|> |- |: |{|[|"|*|&a |\0|\u2028| '.split('|'),
)
const noise = fc
  .array(fc.oneof(pieces, pieces, fc.string({ unit: 'binary', maxLength: 4 })), { maxLength: 12 })
  .map((it) => it.join(''))

test('whatever is done to a manifest, it is read or refused with a line', () => {
  const damage = fc.array(fc.tuple(fc.nat(whole.length), fc.nat(20), noise), { minLength: 1, maxLength: 3 })
  const check = (edits) => {
    const text = edits.reduce((it, [at, cut, put]) => it.slice(0, at) + put + it.slice(at + cut), whole)
    const { manifest, problems = [] } = read(text)
    expect(manifest === undefined).toBe(problems.length > 0)
    for (const { line } of problems) expect(line >= 1 && line <= text.split(/\r\n|\r|\n/).length).toBe(true)
  }
  fc.assert(fc.property(damage, check), { seed: 7, numRuns: Number(process.env.FUZZ_RUNS ?? 400) })
})

describe('editing', () => {
  test('a switch keeps comments, line ends and all else', () => {
    const text = `\ufeff${whole.replaceAll('\n', '\r\n')}`
    expect(withSwitch(text, 'shared', true)).toBe(text.replace('shared: false', 'shared: true'))
  })

  test.each(['', 'title: a', 'Enabled:', 'enabled:   # later', 'enabled: "yes"', '  title: a'])(
    'a switch is set in %j',
    (front) => {
      expect(read(withSwitch(`---\n${front}\n---\n## Prompt\na`, 'enabled', false)).manifest.enabled).toBe(false)
    },
  )

  test('nothing that is learned changes another part, or passes its limits', () => {
    const long = noise.map((text) => text.repeat(200))
    const patterns = fc.record({
      playbook: fc.oneof(noise, long),
      lessons: fc.array(fc.oneof(noise, long), { maxLength: 30 }),
    })
    const patternFirst = '---\n---\n## Pattern\n## Prompt\nDo it.'
    const check = (text, learned) => {
      const { pattern, ...rest } = read(withPattern(text, capped(learned))).manifest
      expect({ ...rest, pattern: null }).toEqual({ ...read(text).manifest, pattern: null })
      expect(pattern.lessons).toEqual(capped(learned).lessons)
      expect(pattern.playbook.length).toBeLessThanOrEqual(4000)
    }
    const texts = fc.constantFrom(whole, patternFirst, '---\n---\n## Prompt\nDo it.')
    fc.assert(fc.property(texts, patterns, check), { seed: 7, numRuns: Number(process.env.FUZZ_RUNS ?? 150) })
  })
})
