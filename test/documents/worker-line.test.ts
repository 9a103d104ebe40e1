import { expect, test } from 'vitest'
import { parseWorkerLine } from '../../src/documents/worker-line.js'
import { limits } from '../../src/limits.js'

test.each([
  ['\ufeff{"kind":"note","text":" a\\nb "}\r', { kind: 'note', text: ' a\nb ' }],
  ['{"Kind":"DONE","text":null,"pid":7}', { kind: 'done' }],
  ['{"kind":"usage","tokens":"12,000"}', { kind: 'usage', tokens: 12_000 }],
  ['{"kind":"witness","passed":"False"}', { kind: 'witness', passed: false }],
  ['{"kind":"proof","not-checked":"docs","before":3}', { kind: 'proof', notChecked: 'docs', before: '3' }],
  ['{"kind":"packet","script":"a","cpu_hours":"0.125"}', { kind: 'packet', script: 'a', cpuHours: 0.125 }],
  ['{"kind":"push","text":"a","class":"Data_Loss"}', { kind: 'push', text: 'a', class: 'data-loss' }],
])('%s is understood', (text, line) => expect(parseWorkerLine(text)).toEqual({ line }))

test.each([
  ['done', '"done" is not a JSON object'],
  ['{"kind":"note",}', 'not valid JSON'],
  ['{"kind":"done"}\r{"kind":"done"}', 'its lines end in CR alone'],
  ['{"text":"a"}', 'kind is missing'],
  ['{"kind":"notes"}', 'Did you mean note?'],
  ['{"kind":"note"}', 'note needs text'],
  ['{"kind":"note","text":["a"]}', 'text must be text, not a list'],
  ['{"kind":"proof","claims":"a"}', 'Did you mean claim?'],
  ['{"kind":"usage","tokens":-5}', 'tokens must be a whole number of 0 or more, not "-5"'],
  ['{"kind":"usage","tokens":"12.000"}', 'tokens must be a whole number'],
  ['{"kind":"witness","passed":"mostly"}', 'passed must be true or false'],
  ['{"kind":"witness","passed":true,"Passed":false}', 'passed has two values'],
  ['{"kind":"push","text":"a"}', 'push needs class: data-loss, runaway, blocked or security'],
])('%s is refused: %s', (text, why) => expect(parseWorkerLine(text)).toEqual({ reason: expect.stringContaining(why) }))

test('a line past the limit is refused', () => {
  const text = JSON.stringify({ kind: 'note', text: 'é'.repeat(limits.outboxLineBytes / 2) })
  expect(parseWorkerLine(text)).toEqual({ reason: expect.stringContaining('limit of 64 KiB') })
})
