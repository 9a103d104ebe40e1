import { expect, test } from 'vitest'
import { judgeChecks } from '../../../src/adapters/forges/checks.js'

const run = (conclusion) => ({ name: 'unit', conclusion })
const status = (state) => ({ context: 'ci/build', state, targetUrl: 'https://ci.example.invalid/1' })

test.each([
  [[], 'none', ''],
  [[run('SKIPPED'), run('NEUTRAL')], 'none', 'unit: neutral, unit: skipped'],
  [[run('SKIPPED'), run('SUCCESS'), status('SUCCESS')], 'green', ''],
  [[run('SUCCESS'), run('')], 'pending', 'unit: pending'],
  [[status('EXPECTED')], 'pending', 'ci/build: expected (https://ci.example.invalid/1)'],
  [[run('SUCCESS'), run('CANCELLED')], 'red', 'unit: cancelled'],
  [[run(''), status('ERROR')], 'red', 'ci/build: error (https://ci.example.invalid/1)'],
  [[run('SOMETHING_NEW')], 'red', 'unit: something_new'],
])('%j is %s', (rollup, checks, detail) => {
  expect(judgeChecks(rollup)).toEqual({ checks, detail })
})

test.each([
  ['CANCELLED', { conclusion: 'SUCCESS' }, 'green'],
  ['CANCELLED', { conclusion: '', startedAt: '0001-01-01T00:00:00Z' }, 'pending'],
  ['CANCELLED', { conclusion: 'SUCCESS', startedAt: '2026-11-04T07:00:00Z' }, 'red'],
  ['CANCELLED', { conclusion: 'SUCCESS', workflowName: 'Docs' }, 'red'],
  ['CANCELLED', { conclusion: 'SKIPPED' }, 'red'],
  ['FAILURE', { conclusion: 'SUCCESS' }, 'red'],
])('a run that ended %s, with the namesake %j, is %s', (conclusion, namesake, checks) => {
  const first = { ...run(conclusion), workflowName: 'CI', startedAt: '2026-11-04T08:00:00Z' }
  expect(judgeChecks([first, { ...first, startedAt: '2026-11-04T08:00:05Z', ...namesake }]).checks).toBe(checks)
})
