import fc from 'fast-check'
import { expect, test } from 'vitest'
import { bullet, code, fence, link, prose, table } from '../../src/text/markdown.js'
import { oneLine } from '../../src/text/printable.js'
import { hostileText, tokensOf } from '../projections/digest/hostile.js'

const always = (check) => fc.assert(fc.property(hostileText, check), { seed: 4, numRuns: 1000 })
const leavesOf = (markdown) => tokensOf(markdown).filter((token) => token.type !== 'paragraph')
const bare = (text) => text.replace(/[` ]/g, '')

test('prose shows its text, and is nothing but text and code', () => {
  always((text) => {
    const leaves = leavesOf(prose(text))
    expect(leaves.filter(({ type }) => !['text', 'escape', 'codespan'].includes(type))).toEqual([])
    expect(bare(leaves.map((leaf) => leaf.text).join(''))).toBe(bare(oneLine(text)))
    expect(leaves.filter((leaf) => leaf.type === 'text' && /@\w|#\d/.test(leaf.text))).toEqual([])
  })
})

test('ordinary words are left as they are', () => {
  const text = 'fix_parser runs `npm test` (`-w app`), R&D: 5 > 3.'
  expect(prose(text)).toBe(text)
})

test('code is one span', () => {
  always((text) => {
    expect(leavesOf(`a ${code(text)} b`).map(({ type }) => type)).toEqual(['text', 'codespan', 'text'])
  })
})

test('a fence in a list item cannot be closed from inside, and none of its lines starts at the margin', () => {
  always((text) => {
    const markdown = `${bullet(`output\n${fence(text)}`)}\n- next`
    expect(
      tokensOf(markdown)
        .map(({ type }) => type)
        .filter((type) => type !== 'text'),
    ).toEqual(['list', 'list_item', 'code', 'list_item'])
    expect(markdown.match(/^\S.*/gm)).toEqual(['- output', '- next'])
  })
})

test('a cell stays one cell', () => {
  always((text) => {
    const [{ rows }] = tokensOf(table(['a', 'b', 'c'], [[prose(text), code(text), 'end']]).join('\n'))
    expect(rows.map((row) => row[2].text)).toEqual(['end'])
  })
})

test.each(['javascript:alert(1)', 'https://example.com/a) ![x](y', 'https://example.com/"x'])(
  '%s is no link',
  (url) => {
    expect(link('label', url)).toBe('label')
  },
)
