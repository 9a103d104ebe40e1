import { afterEach, expect, test, vi } from 'vitest'
import { digestView } from '../../../src/cli/views/digest.js'
import { delivered, held, ordinaryNight } from '../../projections/digest/nights.js'
import { given } from '../../support/story.js'

afterEach(() => vi.unstubAllEnvs())

test('in a terminal, the whole digest of twelve tasks is one screen, by the reader’s clock', () => {
  vi.stubEnv('TZ', 'America/New_York')
  const more = ['merge-cap', 'needs-human', 'guarded-files', 'conflict', 'flaky', 'needs-human'].map((code, index) => [
    ...delivered(`more_${index}`, {}, [{ kind: 'draft', title: `Idea ${index}` }]),
    ...held(`more_${index}`, code, code),
  ])

  const lines = digestView(given(...ordinaryNight, ...more), 100).split('\n')

  expect(lines[0]).toMatch(/closed at Wed,? 4 Nov, 05:00/)
  expect(lines.filter((line) => /^ {2}[A-Z]\w+ +\w+: /.test(line))).toHaveLength(12)
  expect(lines).toContainEqual(expect.stringContaining('decision taken: The cache is keyed by content'))
  expect(lines.length).toBeLessThanOrEqual(28)
  expect(lines.filter((line) => line.length > 100)).toEqual([])
})
