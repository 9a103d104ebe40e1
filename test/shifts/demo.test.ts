import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratch } from '../support/scratch.js'
import { executable, workshop } from '../support/workshop.js'

test('the demo fixes real bugs, survives a crash, catches a cheat, merges one change and holds two more', () => {
  const folder = join(scratch(), 'a demo')

  const shown = JSON.parse(execFileSync(executable, ['demo', folder, '--json'], { encoding: 'utf8', stdio: 'pipe' }))

  expect(shown).toMatchObject({
    state: 'closed',
    tasks: [
      { id: 'fix_slug', state: 'merged' },
      { id: 'fix_shipping', state: 'done', reason: expect.stringContaining('the old tests fail on its code') },
      { id: 'fix_median', state: 'done', reason: 'merge-cap is 1, and no place is left' },
      { id: 'round_tax', state: 'done', reason: 'its tier is judge, so you decide' },
    ],
    counters: { merges: 1, workersCrashed: 1, sessions: 5 },
    verify: { ok: true },
    audit: { ok: true, findings: [] },
  })
  const repro = (name) => execFileSync(process.execPath, [`test/${name}.js`], { cwd: join(folder, 'shop') }).toString()
  expect(repro('slug')).toContain('big-blue-mug')
  expect(() => repro('median')).toThrow(expect.objectContaining({ status: 1, stderr: Buffer.from('') }))
  expect(existsSync(join(folder, 'mind/batches/ledgers', `${shown.slot}.jsonl`))).toBe(true)
  expect(readdirSync(process.env.HOME)).toEqual(['.gitconfig'])
})

test('demo --serve opens on a live shift', async () => {
  const { output, child, ended } = workshop({ env: { DEMO_STEP_MS: '0' } }).start(
    'demo',
    '--serve',
    '--port',
    '0',
    '--json',
  )
  await expect.poll(() => output.stdout).toContain('\n')
  const { url, token } = JSON.parse(output.stdout)
  const shifts = async () =>
    JSON.stringify(await (await fetch(`${url}/api/shifts`, { headers: { authorization: `Bearer ${token}` } })).json())

  await expect.poll(shifts).toContain('"state":"open"')
  await expect.poll(shifts).toContain('"state":"closed"')
  child.kill('SIGINT')
  expect((await ended).code).toBe(0)
})
