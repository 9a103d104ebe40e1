import { execFileSync } from 'node:child_process'
import { expect, test, vi } from 'vitest'
import { runCommand } from '../../../src/adapters/evidence/command.js'
import { scratch } from '../../support/scratch.js'

const options = { cwd: scratch(), timeoutMs: 120_000 }
const shell = (script, more = {}) => runCommand(['sh', '-c', script], { ...options, ...more })

test.each([
  ['true', true],
  ['exit 3', false],
  ['ulimit -c 0; kill -SEGV $$', false],
  ['./missing', null],
  ['/', null],
  ['kill -KILL $$', null],
  ['sh -c "kill -TERM \\$\\$"; exit $?', null],
])('%s: %s', async (script, passed) => expect((await shell(script)).passed).toBe(passed))

test('a missing program, a timeout and a cancellation are unknown, and say so', async () => {
  const unknown = (why) => ({ passed: null, output: expect.stringContaining(why) })
  expect(await runCommand(['./missing'], options)).toEqual(unknown('could not start'))
  expect(await shell('sleep 600', { timeoutMs: 20 })).toEqual(unknown('timed out'))
  expect(await shell('sleep 600', { signal: AbortSignal.timeout(20) })).toEqual(unknown('cancelled'))
})

test('it sees our variables, but for those that it could report with', async () => {
  for (const name of ['TASK', 'MARKS', 'OUTBOX', 'DONE', 'REPORT_URL']) vi.stubEnv(`SHIFTLEDGER_${name}`, '1')
  expect((await shell('env | grep ^SHIFTLEDGER | sort')).output).toBe('SHIFTLEDGER_MARKS=1\nSHIFTLEDGER_TASK=1\n')
  vi.unstubAllEnvs()
})

test('long output keeps its start and its end', async () => {
  const { output } = await shell('echo first; yes | head -c 5000000; echo last')
  expect(output).toMatch(/^first\n[y\n]+\[\d+ bytes left out\][y\n]+last\n$/)
  expect(output.length).toBeLessThanOrEqual(1 << 20)
  expect((await shell('yes | head -c 900000')).output).toHaveLength(900_000)
})

test('what it leaves running is ended', async () => {
  const pid = (await shell('sleep 600 & echo $!')).output.trim()
  const state = () => execFileSync('sh', ['-c', `ps -o stat= -p ${pid} || true`], { encoding: 'utf8' }).trim()
  await expect.poll(state).toMatch(/^(Z.*)?$/)
})
