import { expect, test } from 'vitest'
import { readHeart } from '../../src/adapters/heart.js'
import { scratch } from '../support/scratch.js'

function heartSaying(report, status = 0) {
  const output = typeof report === 'string' ? report : JSON.stringify(report)
  return readHeart({ folder: scratch(), heart: { command: ['sh', '-c', `printf %s "$0"; exit ${status}`, output] } })
}

test.each([
  ['\ufeff{"verdict": "green"}\r\n', 0, 'GREEN', []],
  [{ verdict: 'GREEN', ts: new Date().toISOString() }, 0, 'GREEN', []],
  [{ verdict: 'RED', red_reasons: ['ci'], yellow_reasons: ['docs'] }, 1, 'RED', ['ci', 'docs']],
  [{ verdict: 'YELLOW', yellow_reasons: ['docs'] }, 2, 'YELLOW', ['docs']],
  [{ verdict: 'GREEN', red_reasons: ['ci'] }, 0, 'RED', ['ci']],
  [{ verdict: 'STALE' }, 0, 'STALE', ['Heart says that its report is stale']],
  [{ verdict: 'GREEN', stale: true }, 0, 'STALE', ['Heart says that its report is stale']],
  [{ verdict: 'GREEN', ts: '2020-01-01T00:00Z' }, 0, 'STALE', ["Heart's report dates from 2020-01-01T00:00:00.000Z"]],
  [{ verdict: 'GREEN', timestamp: 1577836800 }, 0, 'STALE', ["Heart's report dates from 2020-01-01T00:00:00.000Z"]],
])('%j with exit %i reads as %s', async (report, status, verdict, reasons) => {
  expect(await heartSaying(report, status)).toEqual({ verdict, reasons })
})

test.each([
  [{ verdict: 'GREEN' }, 1, 'said GREEN, but failed'],
  [{ verdict: 'YELLOW', yellow_reasons: [] }, 0, 'YELLOW and gives no reason'],
  [{ verdict: 'FINE' }, 0, 'verdict'],
  [{ verdict: 'YELLOW', yellow_reasons: 'docs' }, 0, 'yellow_reasons'],
  ['All good', 0, 'must print one JSON object'],
  ['', 7, 'exit code 7'],
])('%j with exit %i is unreadable, and says why', async (report, status, why) => {
  expect(await heartSaying(report, status)).toEqual({ verdict: 'UNREADABLE', reasons: [expect.stringMatching(why)] })
})

test('only a missing program is known to be permanent', async () => {
  const reading = await readHeart({ folder: scratch(), heart: { command: ['no-such-heart'] } })
  expect(reading).toMatchObject({ verdict: 'UNREADABLE', code: 'no-program' })
})
