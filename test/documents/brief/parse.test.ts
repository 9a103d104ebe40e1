import { describe, expect, test } from 'vitest'
import { parseBrief, recordedReviewMinutes } from '../../../src/documents/brief/parse.js'
import { limits } from '../../../src/limits.js'

const now = '2026-03-01T00:00:00.000Z'
const parse = (text) => parseBrief(text, { defaultDispatched: now })
/** A brief whose first own line is line 3. */
const briefWith = (...lines) =>
  parse(['- review-at: 2026-03-02T06:00Z', '- brief:', ...lines.map((line) => `  ${line}`)].join('\n'))
const problem = (line, words) => ({ line, message: expect.stringContaining(words) })

const full = `# Batch 2026-03-01 pm
- dispatched: 2026-03-01T22:00Z
- review-at: 2026-03-02T06:00Z      # was: "05:00Z"
- issue: acme/plans#12
- packet: yes
- heart-ack: seen: "YELLOW", flaky e2e, PR#7
- expected-effects:
  - rounding: moves the totals, slightly
- brief:
  - goals:
    - fix rounding, then dates
  - tasks:
    - draft/bug/rounding.md
    - dates
  - backlog: scoped
  - scoped:
    - epics: billing, search
    - tiers: notify, glance
  - exclude:
    - draft/risky.md
    - tags: slow
  - lanes: any local-dev, ral
  - review-minutes: 45
  - max-workers: 3
  - max-sessions: 9
  - merge-cap: 1
  - token-budget: 2,000,000
  - ral-allowance:
    - packets: 2
    - partition: short
    - cpu-hours: 1.5
  - shadow: no
  - worker-mode: dontAsk
  - worker-backend: codex
`

const meaning = {
  dispatched: '2026-03-01T22:00:00.000Z',
  reviewAt: '2026-03-02T06:00:00.000Z',
  issue: 'acme/plans#12',
  packet: true,
  heartAck: ['seen: "YELLOW", flaky e2e, PR#7'],
  expectedEffects: ['rounding: moves the totals, slightly'],
  reviewMinutesActual: null,
  goals: ['fix rounding, then dates'],
  tasks: ['draft/bug/rounding.md', 'dates'],
  backlog: 'scoped',
  scoped: { epics: ['billing', 'search'], tags: [], tiers: ['notify', 'glance'] },
  exclude: { paths: ['draft/risky.md'], epics: [], tags: ['slow'] },
  lanes: ['any', 'local-dev', 'ral'],
  reviewMinutes: 45,
  maxWorkers: 3,
  maxSessions: 9,
  mergeCap: 1,
  tokenBudget: 2_000_000,
  ralAllowance: { packets: 2, partition: 'short', cpuHours: 1.5 },
  shadow: false,
  workerMode: 'dontAsk',
  workerBackend: 'codex',
}

describe('a brief means the same', () => {
  const eachKey = (change) => full.replace(/- (?!rounding)([a-z-]+):/g, (_, key) => `- ${change(key)}`)
  test.each(
    Object.entries({
      'as written': full,
      'with CRLF and a BOM': `\ufeff${full.replaceAll('\n', '\r\n')}`,
      'with CR': full.replaceAll('\n', '\r'),
      'with blank lines': full.replaceAll('\n', '\n\n'),
      'with tabs': full.replace(/^ +/gm, (indent) => '\t'.repeat(indent.length / 2)),
      'with a wider indent': full.replace(/^ +/gm, (indent) => indent.repeat(3)),
      'with no-break spaces': full.replaceAll(' ', '\u00a0'),
      'with colour codes': full.replace(/^.+$/gm, '\x1b[32m$&\x1b[0m'),
      'with * bullets': full.replace(/^( *)- /gm, '$1* '),
      'with numbered bullets': full.replace(/^( *)- /gm, '$11. '),
      'with keys in capitals': eachKey((key) => `${key.toUpperCase().replaceAll('-', '_')}:`),
      'with keys in bold': eachKey((key) => `**${key}:**`),
      'with keys in backticks': eachKey((key) => `\`${key}\`:`),
      'under a title and prose': `Plans for tonight\n=====\n\nKeep it small.\n\n- a stray thought\n\n${full}`,
      'with a wrapped value': full.replace('rounding, then', 'rounding,\n      then'),
      'with tasks inline': full.replace(/tasks:\n.*\n.*/, 'tasks: `draft/bug/rounding.md` (first, please), dates'),
      'with tasks as links': full.replace('draft/bug/rounding.md', '[ ] [rounding](draft/bug/rounding.md) — urgent'),
      'with tasks at the indent of their key': full.replace(/ {2}( {2}- (?:draft\/bug|dates))/g, '$1'),
      'with a key repeated': `${full}  - token-budget: 2M\n`,
      'with caps commented out': `${full}<!--\n- merge-cap: 5\n-->\n# - merge-cap: 6\n\`\`\`\n- merge-cap: 7\n\`\`\`\n`,
      'above its digest': `${full}\n## Digest\n- merge-cap: 9\n${'x'.repeat(limits.briefBytes)}`,
    }),
  )('%s', (_, text) => {
    const { brief, errors, warnings } = parse(text)
    expect({ brief, errors, warnings }).toEqual({ brief: meaning, errors: [], warnings: [] })
  })
})

test('a brief with only review-at takes the defaults', () => {
  expect(briefWith().brief).toMatchObject({
    dispatched: now,
    backlog: 'none',
    lanes: ['any'],
    maxWorkers: 2,
    maxSessions: 6,
    mergeCap: 0,
    tokenBudget: null,
    reviewMinutes: null,
    shadow: false,
  })
})

test('it says where each key and task stands', () => {
  const { keys, tasks } = parse(full).lines
  expect([keys.get('reviewAt'), keys.get('workerBackend')]).toEqual([3, 34])
  expect(Object.fromEntries(tasks)).toEqual({ rounding: 13, dates: 14 })
})

test('every problem is reported at once, in the order of its lines', () => {
  const { brief, errors } = parse('- max-workers: two\n- review-at: 2026-03-02 06:00\n- merge-cpa: 1\n- lanes: moon')
  expect(brief).toBeUndefined()
  expect(errors).toEqual([
    { line: 1, message: 'max-workers must be a whole number of 1 or more, not "two".' },
    problem(2, 'has no time zone'),
    problem(3, 'misspelt merge-cap'),
    problem(4, 'not "moon"'),
  ])
})

test.each([
  ['2,000,000', 2_000_000],
  ['2 000 000', 2_000_000],
  ['2M', 2_000_000],
  ['1.1m', 1_100_000],
  ['250k', 250_000],
  ['"0"', 0],
])('a budget of %s is %d', (written, tokens) => {
  expect(briefWith(`- token-budget: ${written}`).brief?.tokenBudget).toBe(tokens)
})

test.each(['', 'none', '-1', '1.5', '2.000', '1,5M', '1.2345k', '20,00', '3 or 4', '9'.repeat(20)])(
  'a cap of "%s" refuses the brief',
  (written) => expect(briefWith(`- merge-cap: ${written}`).errors).toEqual([problem(3, 'must be a whole number')]),
)

test.each([
  [['- max-workers: 0'], 3, '1 or more'],
  [['- max-worker: 1'], 3, 'misspelt max-workers'],
  [['- max-tokens: lots'], 3, 'misspelt token-budget'],
  [['- sessions: 3'], 3, 'misspelt max-sessions'],
  [['- shadwo: yes'], 3, 'misspelt shadow'],
  [['- max-sessions 3'], 3, 'has no colon'],
  [['- merge-cap: 1', '- Merge_Cap: 2'], 4, 'two values: here and on line 3'],
  [['- worker-mode: bypassPermissions'], 3, 'auto, dontAsk or acceptEdits'],
  [['- lanes: ral'], 3, 'needs ral-allowance'],
  [['- ral-allowance:', '  - packets: 1'], 3, 'lacks partition and cpu-hours'],
  [['- backlog: scoped'], 3, 'has no scope'],
  [['- scoped: billing'], 3, 'takes "key: value"'],
  [['- exclude:', '  - tiers: judge'], 4, 'Use paths, epics or tags'],
  [['- exclude:', '- epics: billing'], 4, 'Indent it under exclude or scoped'],
  [['- goals:', '  - max-sessions: 1'], 4, 'would not count'],
  [['- caps:', '  - max-sessions: 1'], 4, 'would not count'],
  [['- dispatched: 2026-03-02T06:00Z'], 1, 'must be after dispatched'],
])('%j is refused', (lines, line, words) => expect(briefWith(...lines).errors).toEqual([problem(line, words)]))

test.each([
  '- max-sessions: 1',
  'max-sessions: 1',
  '-max-sessions:1',
  '- tasks:\n  - a.md\n  - max-sessions: 1',
  '- backlog: none\n  - max-sessions: 1',
  '- exclude:\n  - epics: a\n    - max-sessions: 1',
  '```\n- max-sessions: 1',
])('a cap out of its place still counts: %j', (lines) => {
  expect(parse(`- review-at: 2026-03-02T06:00Z\n\n${lines}`).brief?.maxSessions).toBe(1)
})

test('what is passed over gets a warning', () => {
  const { brief, warnings } = briefWith('- mood: calm', '- backlg: none', '- loose words', '- tasks: a.md, draft/a.md')
  expect(brief?.tasks).toEqual(['a.md'])
  expect(warnings).toEqual([
    problem(3, 'unknown key "mood"'),
    problem(4, 'Did you mean backlog?'),
    problem(5, 'belongs to no key'),
    problem(6, 'runs once'),
  ])
})

test('a brief under a "## " heading is told why it is empty', () => {
  expect(parse('## Tonight\n- review-at: 2026-03-02T06:00Z').errors).toEqual([problem(1, 'above the first "## "')])
})

test('a brief past the limit, or in UTF-16, is refused whole', () => {
  expect(parse(full + ' '.repeat(limits.briefBytes)).errors).toEqual([problem(1, 'limit of 256 KiB')])
  expect(parse(Buffer.from(full, 'utf16le').toString()).errors).toEqual([problem(1, 'Save it as UTF-8')])
})

test.each([
  ['12   # by the clock', 12],
  ['0', 0],
  ['~7.5 min (roughly)', 7.5],
  ['', null],
  ['<fill in>', null],
  ['TBD', null],
])('review-minutes-actual: %s is %s, even in a broken brief', (written, minutes) => {
  expect(recordedReviewMinutes(`- merge-cap: many\n- review-minutes-actual: ${written}`)).toBe(minutes)
  expect(briefWith(`- review-minutes-actual: ${written}`).brief?.reviewMinutesActual).toBe(minutes)
})

test.each([
  ['20', 20],
  ['$20', 20],
  ['`$7.50`', 7.5],
  ['\\$0.05', 0.05],
  ['$1,250.50', 1250.5],
  ['20 USD', 20],
  ['0', 0],
  ['20,50', undefined],
  ['€20', undefined],
  ['-5', undefined],
])('a cost-budget of %s is %s dollars', (written, usd) => {
  const { brief, errors } = briefWith(`- cost-budget: ${written}`)
  expect([brief?.costBudget, errors.length]).toEqual([usd, Number(usd === undefined)])
})

test.each(['budget: $20', 'max-cost: 20', 'cost-budgit: 20', 'spend-limit: $5'])('%s is not overlooked', (line) => {
  expect(briefWith(`- ${line}`).errors).toMatchObject([{ message: expect.stringContaining('cost-budget') }])
})
