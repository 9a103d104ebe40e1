import { appendFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { fleet } from '../support/fleet.js'
import { git } from '../support/git.js'
import { withOwnPostgres } from '../support/with-postgres.js'
import { scripts } from '../support/workshop.js'

const ids = Array.from({ length: process.env.SOAK_KILLS ? 100 : 30 }, (_, index) => `t${index}`)
const merging = ['t0', 't1']
const headerOf = (id) =>
  merging.includes(id) ? { Lane: 'local-dev', Consequence: 'glance', Witness: '`true`' } : { Repos: 'none' }

withOwnPostgres('a race between hosts', (server) => {
  test('three watchers share the tasks, one is killed and the server restarts: none is lost or doubled', async () => {
    const team = await fleet(server, {
      tasks: Object.fromEntries(ids.map((id) => [id, headerOf(id)])),
      brief: { lanes: 'any local-dev', 'max-workers': 6, 'max-sessions': 200, 'merge-cap': 1 },
      repo: { check: ['true'] },
      config: { host_timeout: '24s' },
      worker: `echo "$SHIFTLEDGER_TASK" >> "$GATES/ran"; ${scripts.change}`,
    })
    const hosts = ['box', 'gateway', 'laptop'].map((name) => team.host(name))
    appendFileSync(join(hosts[2].mind, 'shiftledger.yaml'), 'lanes: [any]\n')
    const doomed = hosts[2].cli('run', 'night')
    const others = hosts.slice(0, 2).map((host) => host.cli('run', 'night', '--json'))
    const grantsTo = async (name) => (await team.data('lease.granted')).filter(({ host }) => host === name)

    await team.until('lease.reaped', 6)
    await expect.poll(async () => (await grantsTo('laptop')).length).toBeGreaterThan(0)
    doomed.kill('SIGKILL')
    await server.restart()
    expect((await team.data('work.sealed')).length).toBeLessThan(ids.length)

    for (const { exitCode, stdout, stderr } of await Promise.all(others)) {
      expect(exitCode, stderr).toBe(0)
      const { state, tasks, counters } = JSON.parse(stdout)
      expect([state, counters.merges, counters.workersCrashed]).toEqual(['closed', 1, 0])
      expect(tasks.filter((task) => task.state !== 'done' && task.state !== 'merged')).toEqual([])
    }
    expect(readFileSync(join(team.root, 'gates/ran'), 'utf8').trim().split('\n').sort()).toEqual(ids.toSorted())
    expect(await team.host('auditor').json('audit')).toMatchObject({ ok: true, findings: [] })
    expect(team.cursors()).toEqual([...new Set(team.cursors())].sort((a, b) => a - b))
    const filed = (folder) => git(team.mindRemote, 'ls-tree', '-r', '--name-only', 'main', folder).split('\n')
    expect([filed('complete').length, filed('active').length]).toEqual([1, ids.length - 1])
    const copy = readFileSync(join(hosts[0].home, 'night/leases/ledger.jsonl'), 'utf8')
    expect([copy.includes('"shift.closed"'), (await team.lines()).join('').startsWith(copy)]).toEqual([true, true])
  }, 400_000)
})
