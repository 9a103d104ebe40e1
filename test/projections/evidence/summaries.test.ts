import { expect, test } from 'vitest'
import { doubtOfSummary } from '../../../src/projections/evidence/summaries.js'

const run = (exitedWell, passed, failed = 0) => ({
  passed: exitedWell,
  tests: passed === undefined ? undefined : { passed, failed, skipped: 0 },
})

test.each([
  ['a fix', run(false, 1, 1), run(true, 2), undefined],
  ['a runner with no summary', run(false), run(true), undefined],
  ['new tests that could not load on the old code', run(false, 0), run(true, 3), undefined],
  ['a failure that the command always tolerated', run(true, 1, 1), run(true, 1, 1), undefined],
  ['a fix beside a tolerated failure', run(false, 1, 2), run(true, 2, 1), undefined],
  ['a witness that failed, which is repaired', run(false, 1, 1), run(false, 1, 1), undefined],
  ['fewer tests', run(false, 1, 1), run(true, 1), 'its witness reported 1 test run, and 2 on the old code'],
  ['a summary that is gone', run(false, 1, 1), run(true), 'its witness reported 0 tests run, and 2 on the old code'],
  ['a forced exit status', run(false, 1, 1), run(true, 1, 1), 'its witness exited 0, but reported 1 failed test'],
])('%s', (_, oldCode, witness, doubt) => expect(doubtOfSummary(oldCode, witness)).toBe(doubt))
