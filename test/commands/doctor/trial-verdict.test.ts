import { expect, test } from 'vitest'
import { emptyTranscript } from '../../../src/adapters/agents/transcript.js'
import { judgeTrial } from '../../../src/commands/doctor/trial-verdict.js'
import { exitOf } from '../../support/story.js'

const line = 'npm test && shiftledger report note check-passed'
const call = (input, failed = false) => ({ tool: 'Bash', input, failed })
const noted = [{ kind: 'note', text: 'check-passed' }]

function judged({ toolCalls = [call(line)], lines = noted, saidDone = true, exit = {}, mustEdit = true, ...rest }) {
  const session = { exit: exitOf(exit), transcript: { ...emptyTranscript(), toolCalls }, lines, saidDone, ms: 0 }
  const agent = { name: 'worker', kind: 'claude' }
  const trial = { agent, check: ['npm', 'test'], session, edited: true, outside: exitOf(), ...rest }
  const { status, message } = judgeTrial(trial, mustEdit)
  return `${status}: ${message}`
}

test.each([
  ['all is done', {}, /^ok/],
  ['the line is wrapped in a shell', { toolCalls: [call(`/bin/bash -c '${line}'`)] }, /^ok/],
  ['the check is never run', { toolCalls: [] }, /^failed.*not seen to pass/],
  ['the check is left in the background', { lines: [] }, /^failed.*not seen to pass/],
  ['its status is hidden', { toolCalls: [call(line.replace('test', 'test | tail'))] }, /^failed/],
  ['the model sends the note', { toolCalls: [call(line), call('shiftledger report note check-passed')] }, /^failed/],
  ['the check fails inside alone', { toolCalls: [call(line, true)], lines: [] }, /^failed.*passes outside/],
  ['the base is red', { lines: [], outside: exitOf({ code: 1, output: '2 fail' }) }, /^warning.*base.*2 fail/],
  ['no file is made', { edited: false }, /^failed.*could not create/],
  ['a witness makes no file', { edited: false, mustEdit: false }, /^warning.*could not create/],
  ['no report comes', { saidDone: false }, /^failed.*without a report/],
  ['another call is denied', { exit: { denials: ['Bash: ls'] } }, /^warning.*denied Bash: ls/],
])('a trial in which %s', (_what, facts, verdict) => {
  expect(judged(facts)).toMatch(verdict)
})
