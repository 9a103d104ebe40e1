import { expect, test } from 'vitest'
import { passagesOf } from '../../../src/attention/projections/recall-terms.js'
import { bullet, link, prose, table } from '../../../src/text/markdown.js'

test('a digest’s table gives its rows as words, without its head, bars or escapes', () => {
  const rows = [['**merge**', prose('quotes a|b in [dirs] and `C:\\_x`'), '', link('the PR', 'https://example.com/7')]]
  const digest = ['Type: bug', ...table(['Next', 'What', 'Run', 'See'], rows), '', bullet(prose('2 * 3 is <7'))]
  expect(passagesOf(digest.join('\r\n'))).toEqual(['merge · quotes a|b in [dirs] and `C:\\_x` · the PR', '2 * 3 is <7'])
})
