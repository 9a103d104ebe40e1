import { appendFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, onTestFinished, test } from 'vitest'
import which from 'which'
import { addRemote, git, makeRepo } from '../support/git.js'
import { filesOn, onMain } from '../support/reviewing.js'
import { scratch } from '../support/scratch.js'
import { executable } from '../support/workshop.js'
import { startGitHub } from './github/server.js'
import { agentEnvironment, kinds, project } from './model/fixture.js'
import { scriptedModel } from './model/server.js'
import { programs } from './programs.js'

/** `init` chooses the agent that it finds, and on the usual PATH it would find the other's shadow. */
function onlyGitAnd(kind) {
  const bin = scratch()
  symlinkSync(which.sync('git'), join(bin, 'git'))
  symlinkSync(programs[kind], join(bin, kind))
  return bin
}

test.each(kinds)('from what init writes, through %s and gh, to a witnessed merge and a Mind commit', async (kind) => {
  const root = makeRepo(project)
  const remote = addRemote(root)
  const app = (await startGitHub()).host(root)
  const steps = [{ write: 'parser.txt', text: 'fixed' }, { sh: 'npm test' }, { report: ['done'] }]
  const model = await scriptedModel({ 'Fix the parser': [steps] })
  const env = { ...agentEnvironment(kind, model), SHIFTLEDGER_HOME: scratch() }
  const cli = execa({ cwd: root, env, stdin: 'ignore' })
  const shiftledger = async (...args) =>
    JSON.parse((await cli(process.execPath, [executable, ...args, '--json'])).stdout)
  onTestFinished(() => shiftledger('stop', '--all', '--kill'))

  await cli(process.execPath, [executable, 'init'], { env: { ...env, PATH: onlyGitAnd(kind) } })
  // The only edit, which saves two minutes of waiting for the checks to settle.
  appendFileSync(join(root, 'shiftledger.yaml'), 'timing: { grace: 15s }\n')
  await shiftledger('task', 'new', 'Fix the parser', '--consequence', 'glance', '--witness', '`grep fixed parser.txt`')
  await shiftledger('brief', 'new', '--task', 'fix_the_parser', '--review-at', '8h', '--merge-cap', '1')
  git(root, 'add', 'shiftledger.yaml', 'draft', 'batches')
  git(root, 'commit', '--message', 'Plan a shift')
  git(root, 'push')
  await shiftledger('doctor')

  expect(await shiftledger('run')).toMatchObject({ state: 'closed', counters: { glanceAutoMerges: 1 } })
  expect(app.pulls).toMatchObject([{ state: 'MERGED' }])
  expect(onMain(remote, 'parser.txt')).toBe('fixed')
  expect(filesOn(remote)).toContain('complete/fix_the_parser.md')
  expect(git(remote, 'log', '-1', 'main')).toContain('Ledger-Head:')
  expect(await shiftledger('audit')).toMatchObject({ ok: true, findings: [] })
})
