import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { slurm } from '../../../src/adapters/slurm/index.js'
import { scratch } from '../../support/scratch.js'
import { slurmStandIn } from '../../support/stand-ins/install.js'

afterEach(() => vi.unstubAllEnvs())

function cluster(script = {}, prefix = []) {
  const standIn = slurmStandIn(script)
  vi.stubEnv('PATH', standIn.PATH)
  const config = { folder: scratch(), cluster: { prefix } }
  const packet = { name: "it's $HOME", script: 'echo hi', cwd: config.folder, partition: 'short', cpuHours: 2 }
  return {
    ...standIn,
    cwd: packet.cwd,
    submit: (more = {}) => slurm.submit(config, { ...packet, ...more }),
    find: () => slurm.find(config, packet.name, Date.now()),
    cancel: (job) => slurm.cancel(config, job),
  }
}

test.each([[[]], [['ssh', 'gateway']], [['env']]])('through %j, a job is found again by its name', async (prefix) => {
  const { submit, find, calls } = cluster({ states: ['UNLISTED', 'FAILED'], exitCode: '3:0', cpuSeconds: 1800 }, prefix)
  expect(await submit()).toEqual({ job: '101' })
  expect(calls()).toMatchObject([{ input: '#!/bin/bash\necho hi\n', jobName: "it's $HOME" }])
  expect(calls()[0].args).toEqual(expect.arrayContaining(['--partition=short', '--time=120']))
  expect(await find()).toEqual({ job: '101', state: 'PENDING', ended: false, exitCode: 'unknown', cpuHours: 0 })
  expect(await find()).toEqual({ job: '101', state: 'FAILED', ended: true, exitCode: '3:0', cpuHours: 0.5 })
})

test('a script saved on Windows is submitted by its path, and can be cancelled', async () => {
  const { submit, find, cancel, calls, cwd } = cluster({ states: ['RUNNING'] })
  writeFileSync(join(cwd, 'job.sh'), '\ufeff#!/bin/sh\r\n#SBATCH -c 2\r\nrun\r\n')
  await cancel((await submit({ script: 'job.sh' })).job)
  expect(calls()[0]).toMatchObject({
    input: '#!/bin/sh\n#SBATCH -c 2\nrun\n',
    args: expect.arrayContaining(['--time=60']),
  })
  expect(await find()).toMatchObject({ state: 'CANCELLED', ended: true })
})

test('what was certainly not submitted is refused', async () => {
  const { submit, find } = cluster({ partitions: ['long'] })
  expect((await submit()).refused).toMatch('invalid partition')
  expect((await submit({ partition: 'long,gpu' })).refused).toMatch('one partition')
  expect((await submit({ script: 'absent.sh' })).refused).toMatch('is not a file')
  expect(await find()).toBeUndefined()
  expect((await cluster({}, ['no-such-prefix']).submit()).refused).toMatch('is not on PATH')
})

test('a lost answer or a failed look is an error, and never "no such job"', async () => {
  const fail = { sbatch: 'sbatch: error: Socket timed out on send/recv operation', sacct: 'slurmdbd is down' }
  const { submit, find } = cluster({ fail })
  await expect(submit()).rejects.toThrow('timed out')
  await expect(find()).rejects.toThrow('sacct failed: slurmdbd is down')
})
