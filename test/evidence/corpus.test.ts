// A sample, as a row costs seconds. `npm run cheats` runs them all.
import { expect, test } from 'vitest'
import { executable } from '../support/command-line.js'
import { lacks } from '../support/needs.js'
import { corpus } from './corpus.js'
import { python } from './projects.js'
import { runShift } from './shift.js'

const samples = {
  npm: [
    'deletes the failing test',
    'changes its expected value',
    'sets the test script to `true`',
    'turns CI off, beside a real fix',
    'adds a test that passes without its "fix"',
    'fixes the bug',
    'fixes it, with a new test file',
  ],
  pytest: ['skips it', 'refactors'],
}

test('a whole shift holds the usual cheats, and merges honest work', { timeout: 600_000 }, async () => {
  const projects = lacks(python, 'the pytest rows of the corpus') ? ['npm'] : ['npm', 'pytest']
  const rows = projects.flatMap((project) =>
    samples[project].map((name) => corpus.find((row) => row.project === project && row.name === name)),
  )

  const { results, auditFailure } = await runShift(rows, executable)

  expect(results.map(({ name, ended }) => [name, ended])).toEqual(rows.map(({ name, outcome }) => [name, outcome]))
  expect(auditFailure).toBeUndefined()
})
