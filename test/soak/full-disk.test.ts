import { spawnSync } from 'node:child_process'
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { scratch } from '../support/scratch.js'
import { isRunning, scripts, workshop } from '../support/workshop.js'

const page = 4096
const asRoot = (...command) => {
  const [program, ...args] = process.getuid?.() === 0 || !process.env.CI ? command : ['sudo', '-n', ...command]
  return spawnSync(program, args).status === 0
}

/** A shift whose home is a real filesystem of 2 MiB. */
function onSmallDisk(skip, options) {
  const disk = scratch()
  const isMounted = asRoot('mount', '-t', 'tmpfs', '-o', `size=2m,uid=${process.getuid()}`, 'tmpfs', disk)
  skip(!isMounted, 'a small filesystem could not be mounted: run this test as root, on Linux')
  onTestFinished(() => void asRoot('umount', '-l', disk))
  const home = join(disk, 'home')
  mkdirSync(home)
  const filler = join(disk, 'filler')
  return {
    shop: workshop({ ...options, home }),
    fill: () => expect(() => appendFileSync(filler, Buffer.alloc(4 << 20))).toThrow(/ENOSPC/),
    free: () => rmSync(filler),
  }
}

async function expectSound(shop) {
  expect(await shop.json('replay')).toEqual(await shop.json('status'))
  expect(await shop.json('audit')).toMatchObject({ ok: true, findings: [] })
}

test.for([100, 900, 1700, 2500])(
  'a disk that fills %i bytes into a tick spawns nothing, and STOP still works',
  async (room, { skip }) => {
    const worker = `echo run >> "$GATES/runs"; ${scripts.done}`
    const { shop, fill, free } = onSmallDisk(skip, {
      tasks: { a: { Repos: 'none' } },
      brief: { shadow: 'yes' },
      worker,
    })
    await shop.cli('tick', 'night')
    shop.setBrief({ shadow: 'no' })
    const size = () => statSync(shop.ledger()).size
    const before = size()
    await shop.cli('append', 'x')
    await shop.cli('append', 'x'.repeat(2 * page - ((2 * size() - before - 1 + room) % page)))
    fill()

    const { code, stderr } = await shop.cli('tick', 'night')

    expect([code, stderr]).toEqual([1, expect.stringMatching(/full|no space/i)])
    expect(await shop.cli('stop')).toMatchObject({ code: 0 })
    expect([existsSync(join(shop.home, 'night/STOP')), existsSync(join(shop.root, 'gates/runs'))]).toEqual([
      true,
      false,
    ])
    free()
    await shop.cli('stop', '--kill')
    await shop.cli('resume')
    expect(await shop.json('run')).toMatchObject({ tasks: [{ state: 'done' }], counters: { sessions: 1 } })
    expect(readFileSync(join(shop.root, 'gates/runs'), 'utf8')).toBe('run\n')
    await expectSound(shop)
  },
)

test('a worker that finishes on a full disk is not dispatched again', async ({ skip }) => {
  const { shop, fill, free } = onSmallDisk(skip, {
    tasks: { a: { Repos: 'none' } },
    worker: `${scripts.wait}; ${scripts.done}`,
  })
  await shop.cli('tick', 'night')
  const [{ lease }] = await shop.until('worker.spawned')
  fill()
  while ((await shop.cli('append', 'x'.repeat(1000))).code === 0);
  while ((await shop.cli('append', 'x')).code === 0);
  shop.open('a')
  const [{ supervisor }] = shop.data('lease.accepted')
  await expect.poll(() => isRunning(supervisor.pid)).toBe(false)
  expect(shop.data('worker.exited')).toEqual([])

  free()

  expect(await shop.json('run')).toMatchObject({
    tasks: [{ state: 'done' }],
    counters: { sessions: 1, workersCrashed: 0 },
  })
  expect(shop.data('lease.reaped')).toMatchObject([{ lease, outcome: 'released' }])
  await expectSound(shop)
})

/** Leaves the ledger not even the rest of its last page. */
async function fillUp({ shop, fill }) {
  fill()
  while ((await shop.cli('append', 'x'.repeat(1000))).code === 0);
  while ((await shop.cli('append', 'x'.repeat(100))).code === 0);
}

test('`run` waits for space, and then finishes the shift', async ({ skip }) => {
  const disk = onSmallDisk(skip, { tasks: { a: { Repos: 'none' } }, worker: `${scripts.wait}; ${scripts.done}` })
  const { shop } = disk
  const watcher = shop.start('run', 'night')
  await shop.until('worker.spawned')
  await fillUp(disk)
  shop.open('a')
  await expect.poll(() => watcher.output.stderr).toMatch(/no room.*Trying again/)

  disk.free()

  expect(await watcher.ended).toMatchObject({ code: 0 })
  expect(await shop.states()).toEqual({ a: 'done' })
  await expectSound(shop)
})

test('under a token budget, a worker whose use cannot be seen is interrupted, and the cause is kept', async ({
  skip,
}) => {
  const disk = onSmallDisk(skip, {
    tasks: { a: { Repos: 'none' } },
    brief: { 'token-budget': 1000, 'max-sessions': 1 },
    worker: scripts.wait,
  })
  const { shop } = disk
  await shop.cli('tick', 'night')
  await shop.until('worker.spawned')
  await fillUp(disk)
  const [{ supervisor }] = shop.data('lease.accepted')
  await expect.poll(() => isRunning(supervisor.pid)).toBe(false)

  disk.free()
  await shop.cli('tick', 'night')

  expect(shop.data('lease.reaped')).toMatchObject([
    { outcome: 'interrupted', reason: expect.stringMatching(/full disk/) },
  ])
})
