import { existsSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, test } from 'vitest'
import { tryGit } from '../../../src/adapters/git/run.js'
import { scratch } from '../../support/scratch.js'

/** It gives up when the scratch folder goes. */
const wait = ': > ready; while [ -e ready ]; do sleep 0.05; done'

/** Runs a shell script in the place of git. */
function standIn(script, options = {}) {
  const cwd = scratch()
  writeFileSync(join(cwd, 'git'), `#!/bin/sh\n${script}\n`, { mode: 0o755 })
  const ran = tryGit(cwd, ['fetch'], { ...options, env: { PATH: cwd + delimiter + process.env.PATH } })
  return { ran, has: (name) => existsSync(join(cwd, name)) }
}

test('a git that is cancelled has tidied up before its caller goes on', async () => {
  const stop = new AbortController()
  const { ran, has } = standIn(`trap 'sleep 0.2; : > tidied; exit 1' TERM; ${wait}`, { signal: stop.signal })
  await expect.poll(() => has('ready')).toBe(true)
  stop.abort()
  expect(await ran).toMatchObject({ exitCode: undefined, error: 'it was cancelled' })
  expect(has('tidied')).toBe(true)
})

test('one that was cancelled beforehand is not started', async () => {
  const { ran, has } = standIn(wait, { signal: AbortSignal.abort() })
  expect(await ran).toMatchObject({ exitCode: undefined, error: 'it was cancelled' })
  expect(has('ready')).toBe(false)
})

test.each([
  ['exits with 0', `trap 'exit 0' TERM; echo half; ${wait}`],
  ['is suspended, as for reading a terminal', 'kill -STOP $$'],
  ['goes on', `trap '' TERM; ${wait}`],
])('one that is out of time has failed, even if it %s', async (_, script) => {
  const { ran } = standIn(script, { timeout: 500 })
  expect(await ran).toMatchObject({ exitCode: undefined, error: 'it timed out after 500 ms' })
})

test('a signal that ended it, or a folder that is missing, is named', async () => {
  expect((await standIn('kill -KILL $$').ran).error).toBe('it was ended by SIGKILL')
  const gone = join(scratch(), 'gone')
  expect((await tryGit(gone, ['status'])).error).toBe(`${gone} does not exist`)
})
