import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, test } from 'vitest'
import { git, makeRepo, writeFiles } from '../support/git.js'
import { scratch } from '../support/scratch.js'
import { workshop } from '../support/workshop.js'

/** A PATH on which bubblewrap fails as it does where user namespaces are forbidden. */
function withoutNamespaces() {
  const bin = scratch()
  writeFileSync(join(bin, 'bwrap'), '#!/bin/sh\necho "No permissions to create new namespace" >&2; exit 1\n', {
    mode: 0o755,
  })
  return { bwrap: join(bin, 'bwrap'), PATH: bin + delimiter + process.env.PATH }
}

const sandboxCheck = async (shop) => (await shop.json('doctor')).checks.find(({ name }) => name === 'sandbox')

test('where the sandbox cannot start, init says how to mend that, and a shift that asks for it runs nothing', async () => {
  const { bwrap, PATH } = withoutNamespaces()
  const shop = workshop({ config: { sandbox: 'on' }, env: { PATH } })
  const initialised = async () => {
    const folder = makeRepo()
    const { stdout } = await shop.cli('init', folder)
    return [
      /^sandbox: on/m.test(readFileSync(join(folder, 'shiftledger.yaml'), 'utf8')),
      /sandbox (.*)/.exec(stdout)[1],
    ]
  }

  expect(await initialised()).toEqual([false, expect.stringMatching(/^off.*Allow user namespaces/)])
  expect(await sandboxCheck(shop)).toMatchObject({ status: 'failed' })
  expect(await shop.cli('run')).toMatchObject({ code: 1 })
  expect(shop.events('lease.granted')).toEqual([])

  rmSync(bwrap)
  expect(await initialised()).toEqual([true, 'on'])
})

test('a sandbox that breaks during a shift refuses the session', async () => {
  const { PATH } = withoutNamespaces()
  const shop = workshop({ tasks: { a: {}, b: {} }, brief: { 'max-workers': 1 }, env: { PATH } })
  await shop.cli('tick')
  await shop.until('worker.exited')
  shop.setConfig({ sandbox: 'on' })

  await expect
    .poll(async () => (await shop.cli('tick')) && shop.data('lease.reaped').map(({ outcome }) => outcome))
    .toContain('refused')

  expect(shop.data('lease.reaped').at(-1).reason).toContain('The sandbox cannot start')
  expect(shop.data('worker.spawned')).toMatchObject([{ task: 'a', sandbox: null }])
  expect(await shop.json('audit')).toMatchObject({ ok: true, unconfined: [{ task: 'a' }] })
  expect((await shop.cli('digest')).stdout).toContain('ran without a sandbox')
})

test('a confined worker that is stopped has time to commit, and nothing that it started is left', async () => {
  const shared = scratch()
  const worker = `trap 'sleep 0.3; git commit -qm Stopped --allow-empty; exit' TERM
    setsid sh -c 'trap "" TERM; exec 9>${shared}/lock; flock 9; shiftledger report note ready; sleep 600' &
    wait`
  const config = { sandbox: { write: [shared] }, timing: { kill: '20s' } }
  const shop = workshop({ worker, config, realProcesses: true })
  await shop.cli('tick')
  await shop.until('worker.reported')

  await shop.cli('stop', '--kill')

  expect(git(shop.app, 'log', '-1', '--format=%s', 'shiftledger/a')).toBe('Stopped')
  expect(spawnSync('flock', ['--nonblock', join(shared, 'lock'), 'true']).status).toBe(0)
})

test('a setup or a check that the sandbox fails is said to be, with the mend, even where its own error is known', async () => {
  const outside = scratch()
  const failing = (code) => ['node', '-e', code]
  const shop = workshop({ config: { sandbox: 'on' }, realProcesses: true })
  const repos = {
    app: { path: '../app', setup: failing(`fs.writeFileSync('${outside}/file', '')`) },
    other: { path: makeRepo(), check: failing(`net.createServer().listen('socket')`) },
  }
  shop.setConfig({ repos })

  const { checks } = await shop.json('doctor')

  const said = (repo) => checks.find(({ name }) => name === `setup ${repo}`).message
  expect(said('app').split(`sandbox: { write: [${outside}] }`)).toHaveLength(2)
  expect(said('other')).toContain('denied a Unix socket')
})

test('a confined automation cannot write the Mind, and still learns', async () => {
  const worker = 'touch planted; shiftledger automation learn tidy Look twice; echo Tidied.'
  const shop = workshop({ worker, config: { sandbox: 'on' }, realProcesses: true })
  writeFiles(shop.mind, { 'automations/tidy.md': '---\nlearning: true\n---\n\n## Prompt\n\nTidy.\n' })
  await shop.cli('automation', 'approve', 'tidy', '--yes')

  const { stdout } = await shop.cli('automation', 'run', 'tidy')

  expect(stdout).toMatch(/Tidied\..*denied a write by the sandbox/s)
  expect(existsSync(join(shop.mind, 'planted'))).toBe(false)
  expect(await shop.json('automation', 'pattern', 'tidy')).toMatchObject({ lessons: ['Look twice'] })
})
