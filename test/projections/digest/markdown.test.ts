import fc from 'fast-check'
import { afterEach, describe, expect, test, vi } from 'vitest'
import { commentOf, digestOf } from '../../../src/projections/digest/markdown.js'
import { entryOf, event, given, holder, host, opened } from '../../support/story.js'
import { hostileText, tokensOf } from './hostile.js'
import {
  at,
  closed,
  committed,
  delivered,
  held,
  nightSaying,
  ordinaryNight,
  passedOver,
  planned,
  troubledNight,
} from './nights.js'

afterEach(() => vi.unstubAllEnvs())

const shadowNight = [opened({ tasks: ['a', 'b'], shadow: true, reviewMinutesActual: 2 }), closed('its grant ended')]

test.each([
  ['ordinary', ordinaryNight],
  ['troubled', troubledNight],
  ['shadow', shadowNight],
])('the digest of the %s night', async (name, night) => {
  await expect(digestOf(given(...night))).toMatchFileSnapshot(`transcripts/${name}.md`)
})

test('ticks, a commit that moves the prompts and a post leave the digest as it was', () => {
  const bookkeeping = at(
    600,
    event('tick.started', { tick: 'u', holder: holder() }),
    event('tick.ended', { tick: 'u', host, action: 'idle', reason: 'closed', spawned: [] }),
    committed({
      tasks: [{ task: 'new_cache', path: 'active/new_cache.md' }],
      drafts: [{ draft: 'reject_a_doubled_comma', path: 'draft/reject_a_doubled_comma.md' }],
      advice: 'git pull',
    }),
    event('digest.reserved', { issue: 'acme/mind#7', holder: holder() }),
    event('digest.posted', { url: 'https://github.com/acme/mind/issues/7#issuecomment-1' }),
  )
  expect(digestOf(given(...ordinaryNight, bookkeeping))).toBe(digestOf(given(...ordinaryNight)))
})

test('a night of twelve tasks has its decisions on one screen, and nothing that is empty', () => {
  const more = ['merge-cap', 'needs-human', 'guarded-files', 'conflict', 'flaky', 'needs-human'].map((code, index) => [
    ...delivered(`more_${index}`, {}, [{ kind: 'draft', title: `Idea ${index}` }]),
    ...held(`more_${index}`, code, code),
  ])
  const digest = digestOf(given(...ordinaryNight, ...more))
  const decisions = digest.slice(0, digest.indexOf('###')).trimEnd().split('\n')

  expect(decisions.filter((line) => /^\| \*\*\w+\*\* \| `/.test(line))).toHaveLength(12)
  expect(decisions.length).toBeLessThanOrEqual(20)
  expect(digest).not.toMatch(/not stated|: none$|: 0\b|^\*\*[^*]+\*\*\n\n(?!- )/m)
})

test('the time zone does not change a byte', () => {
  const inZone = (zone) => {
    vi.stubEnv('TZ', zone)
    return digestOf(given(...troubledNight))
  }
  expect(inZone('Pacific/Chatham')).toBe(inZone('America/New_York'))
})

test('whatever users and workers write, the digest keeps its shape and does nothing', () => {
  const structure = ['heading', 'table', 'list', 'html', 'image', 'link', 'hr', 'blockquote', 'strong', 'em', 'del']
  const shapeOf = (tokens) =>
    tokens.filter(({ type }) => structure.includes(type)).map((it) => [it.type, it.depth, it.rows?.length])
  const plain = shapeOf(tokensOf(digestOf(given(...nightSaying('word')))))
  const check = (text) => {
    const digest = digestOf(given(...nightSaying(text)))
    const tokens = tokensOf(digest)
    expect(shapeOf(tokens)).toEqual(plain)
    expect(tokens.filter((it) => it.type === 'text' && !it.tokens && /@\w|#\d/.test(it.text))).toEqual([])
    expect(digest).not.toMatch(/^#{1,2} |[^\P{Cc}\n\t]|\u202e/mu)
  }
  fc.assert(
    fc.property(
      hostileText.filter((text) => text.trim() !== ''),
      check,
    ),
    { seed: 4, numRuns: 150 },
  )
})

describe('as a comment', () => {
  const marker = '<!-- shiftledger slot -->'
  const ids = (count) => Array.from({ length: count }, (_, index) => `task_${index}`)
  const busyNight = (count) =>
    given(
      opened(),
      planned([...ids(count).map((id) => entryOf(id)), passedOver('left_out', 'lane', 'its lane is gpu')]),
      ...ids(count).map((id) => [
        ...delivered(id, {}, [{ kind: 'proof', claim: 'word '.repeat(80), output: '```\n'.repeat(20) }]),
        ...held(id, 'merge-cap', 'the merge cap is 0'),
      ]),
      closed(),
    )

  test('one that fits is the marker and the whole digest', () => {
    const shift = given(...ordinaryNight)
    expect(commentOf(shift, marker)).toBe(`${marker}\n\n${digestOf(shift)}`)
  })

  test('a long one loses the skipped tasks and whole packets, and keeps every row', () => {
    const comment = commentOf(busyNight(80), marker)
    expect(comment.length).toBeLessThanOrEqual(65_536)
    expect(comment.length).toBeGreaterThan(63_000)
    expect(comment).toContain('`shiftledger digest slot` prints the whole')
    expect(comment.match(/^\| \*\*Merge/gm)).toHaveLength(80)
    expect(comment.match(/^#### /gm).length).toBe(comment.match(/^- Not merged/gm).length)
    expect(comment).not.toContain('left_out')
  })

  test('one whose table alone is too long still fits, with its counters', () => {
    const comment = commentOf(busyNight(600), marker)
    expect(comment.length).toBeLessThanOrEqual(65_536)
    expect(comment.match(/^#+ .*/gm)).toEqual(['### Counters'])
  })
})

test('a draft that was rejected on an earlier night is one row, with nothing to fix', () => {
  const problems = [{ task: 'reject_a_doubled_comma', reason: 'you rejected it' }]
  const rows = digestOf(given(...ordinaryNight, at(600, committed({ problems })))).match(/^.*you rejected it.*$/gm)
  expect(rows).toEqual([expect.stringMatching(/Proposed draft: Reject a doubled comma; you rejected it/)])
})
