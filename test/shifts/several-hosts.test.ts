import { once } from 'node:events'
import { appendFileSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { clientOf } from '../server/client.js'
import { fleet } from '../support/fleet.js'
import { addHook, writeFiles } from '../support/git.js'
import { sql } from '../support/postgres.js'
import { proxyTo } from '../support/postgres-proxy.js'
import { withPostgres } from '../support/with-postgres.js'
import { briefText, isRunning, scripts, workshop } from '../support/workshop.js'

const plain = { Repos: 'none' }
const waiting = `${scripts.wait}; ${scripts.change}`
const copyIn = ({ home }) => readFileSync(join(home, 'night/leases/ledger.jsonl'), 'utf8')
const pairs = (list, a, b) => list.map((item) => `${item[a]} ${item[b]}`)

withPostgres('several hosts', (server) => {
  test('each takes its lanes, and the shift waits for the one that is late', async () => {
    const team = await fleet(server, {
      inConfig: true,
      tasks: { a: { ...plain, Witness: '`true`' }, g: { ...plain, Lane: 'gpu', 'Blocked-by': 'a' } },
      brief: { lanes: 'any local-dev gpu' },
    })
    const [laptop, box] = [team.host('laptop'), team.host('box')]
    appendFileSync(join(box.mind, 'shiftledger.yaml'), 'lanes: [any, local-dev, gpu]\n')
    // The box's checkout is behind: it has another cap, and an earlier record that was never reviewed.
    appendFileSync(join(box.mind, 'batches/night.md'), '  - merge-cap: 3\n')
    writeFiles(box.mind, { 'batches/earlier.md': briefText({}) })

    const first = laptop.cli('run', 'night')
    await team.until('mind.committed')
    const [late, early] = await Promise.all([box.cli('run', 'night'), first])

    expect([late.exitCode, early.exitCode], late.stderr + early.stderr).toEqual([0, 0])
    expect(late.stderr).toContain('differs from the one in force')
    expect(pairs(await team.data('lease.granted'), 'task', 'host')).toEqual(['a laptop', 'a laptop', 'g box'])
    expect(await team.data('brief.amended')).toEqual([])
  })

  test('a host that is cut off ends its worker before another takes the task, and its late word is fenced', async () => {
    const team = await fleet(server, {
      config: { host_timeout: '12s' },
      worker: `[ $HOST_NAME = box ] || { trap '${scripts.done}; exit' TERM; ${scripts.wait}; }; ${scripts.change}`,
    })
    const proxy = await proxyTo(server)
    const laptop = team.host('laptop', { SHIFTLEDGER_STORE: proxy.address(team.store, 'postgres:hunter2') })
    await laptop.call('tick', 'night')
    const [{ process: worker, folder, lease }] = await team.until('worker.spawned')
    const [{ supervisor }] = await team.data('lease.accepted')
    const running = team.host('box').cli('run', 'night', '--json')

    proxy.cut()
    await expect.poll(() => isRunning(worker.pid)).toBe(false)
    expect(await team.data('host.lost')).toEqual([])
    expect(JSON.parse((await running).stdout)).toMatchObject({ state: 'closed', tasks: [{ state: 'done' }] })
    proxy.mend()
    await expect.poll(() => isRunning(supervisor.pid)).toBe(false)

    expect(existsSync(join(laptop.home, 'night/leases', lease, 'done'))).toBe(true)
    const own = (await team.events()).filter(({ data }) => data.lease === lease)
    expect(own.at(-1).data).toMatchObject({ outcome: 'dead', reason: 'its host, laptop, fell silent' })
    expect((await laptop.call('digest', 'night')).stdout.replaceAll('\\', '')).toContain(`on laptop, in ${folder}`)
    expect(await laptop.json('audit', 'night')).toMatchObject({ ok: true })
    expect((await team.lines()).join('')).not.toContain('hunter2')
  })

  test('a merge that landed as its host died is found by another, and keeps its place under the cap', async () => {
    const team = await fleet(server, {
      tasks: { a: { Consequence: 'glance', Witness: '`true`' } },
      brief: { 'merge-cap': 1 },
      repo: { check: ['true'] },
      config: { host_timeout: '12s' },
    })
    const doomed = team.host('laptop').cli('run', 'night')
    addHook(team.appRemote, 'post-receive', `! grep -q refs/heads/main || kill -9 ${doomed.pid}`)
    await doomed
    expect([(await team.data('merge.reserved')).length, await team.data('merge.landed')]).toEqual([1, []])

    const box = team.host('box')
    expect(await box.json('run', 'night')).toMatchObject({ state: 'closed', counters: { glanceAutoMerges: 1 } })
    expect(await box.json('audit', 'night')).toMatchObject({ ok: true })
  })

  test('a home that never joined can stop, kill, resume and read; a worker is not told the store', async () => {
    const team = await fleet(server, { tasks: { a: plain }, worker: `env > "$GATES/env"; ${waiting}` })
    const [box, desk, phone] = ['box', 'desk', 'phone'].map((name) => team.host(name))
    const running = box.cli('run', 'night', '--json')
    await expect.poll(() => existsSync(join(team.root, 'gates/env'))).toBe(true)

    expect(await desk.json('stop', '--kill')).toMatchObject({ slot: 'night', ended: [], told: ['a'], recorded: true })
    expect(await team.until('worker.exited')).toMatchObject([{ ending: 'stopped' }])
    expect(JSON.parse((await running).stdout).state).toBe('stopped')
    expect(await phone.json('resume')).toMatchObject({ resumed: true })
    expect((await desk.json('status')).state).toBe('open')
    const [stats, { sessions }] = await Promise.all([desk.json('stats'), phone.json('session', 'a')])
    expect([stats.shifts, sessions]).toMatchObject([[{ slot: 'night' }], [{ slot: 'night', transcript: null }]])
    team.open('a')
    expect(await box.json('run', 'night')).toMatchObject({ state: 'closed', counters: { workersCrashed: 0 } })
    expect(await phone.json('verify')).toMatchObject({ ok: true, events: (await team.lines()).length })
    expect(readFileSync(join(team.root, 'gates/env'), 'utf8')).not.toContain('postgres://')
  })

  test('a Mind has one open shift, a slot has one Mind, and the next shift knows the last', async () => {
    const team = await fleet(server, { tasks: { a: { Repos: 'app' } } })
    const [box, laptop] = [team.host('box'), team.host('laptop')]
    const stranger = workshop({ tasks: { other: plain }, env: { SHIFTLEDGER_STORE: team.store } })
    writeFiles(laptop.mind, { 'batches/zenith.md': briefText({ tasks: ['a'] }) })
    await box.call('tick', 'night')

    expect((await laptop.json('tick', 'zenith')).reason).toMatch(/the shift night is open on this Mind/)
    expect((await stranger.cli('tick', 'night')).stderr).toMatch(/the slot night belongs to another Mind/)
    await box.call('run', 'night')
    expect((await laptop.json('tick', 'zenith')).reason).toMatch(/night, has no review-minutes-actual/)
    await box.call('review', 'night', '--minutes', '4')
    expect((await laptop.json('run', 'zenith')).tasks).toMatchObject([
      { reason: expect.stringMatching(/finished in night/) },
    ])
  })

  test('import and export move a shift byte for byte, and import restores a database that lost it', async () => {
    const team = await fleet(server, { tasks: { a: plain }, worker: waiting })
    const box = team.host('box', { SHIFTLEDGER_STORE: '' })
    const stored = team.host('box', { SHIFTLEDGER_HOME: box.home, SHIFTLEDGER_MIND: box.mind })
    const inDatabase = async () => (await team.lines()).join('')
    await box.call('tick', 'night')
    expect((await stored.call('import', 'night')).stderr).toMatch(/cannot move while a session or a test is running/)
    team.open('a')
    await expect.poll(() => copyIn(box)).toContain('worker.exited')
    await box.call('tick', 'night')

    expect((await stored.json('import', 'night')).copied).toBeGreaterThan(0)
    expect([await inDatabase(), (await stored.json('import', 'night')).copied]).toEqual([copyIn(box), 0])
    await sql(team.store, 'DROP SCHEMA shiftledger CASCADE')
    expect((await stored.call('tick', 'night')).stderr).toMatch(/`shiftledger import night` restores/)
    await stored.call('import', 'night')
    expect((await stored.json('run', 'night')).state).toBe('closed')
    expect((await box.call('status', 'night')).stderr).toMatch(/the home's copy/)

    await stored.call('append', 'in the database', 'night')
    expect(await stored.json('export', 'night')).toMatchObject({ copied: 1 })
    const exported = await inDatabase()
    expect(copyIn(box)).toBe(exported)
    await box.call('append', 'in the file', 'night')
    expect([await inDatabase(), (await stored.json('export', 'night')).copied]).toEqual([exported, 0])
    expect(copyIn(box)).toContain('in the file')
  })

  test('a ledger file is exported from one database and imported into another', async () => {
    const team = await fleet(server, { tasks: { a: plain } })
    const [box, file] = [team.host('box'), join(team.root, 'night.jsonl')]
    const desk = team.host('desk', { SHIFTLEDGER_STORE: await server.database() })
    await box.call('run', 'night')

    const { head } = await box.json('export', 'night', file)
    expect(readFileSync(file, 'utf8')).toBe((await team.lines()).join(''))
    expect(await desk.json('import', file)).toMatchObject({ slot: 'night', copied: head.seq, head })
    expect(await desk.json('status', 'night')).toMatchObject({ state: 'closed', head })
  })

  test('a host whose half-saved configuration named the store still reaps', async () => {
    const team = await fleet(server, { inConfig: true, tasks: { a: plain }, worker: waiting })
    const box = team.host('box')
    await box.call('tick', 'night')
    await team.until('worker.spawned')
    writeFiles(box.mind, { 'shiftledger.yaml': 'agents: {' })
    team.open('a')
    await team.until('worker.exited')

    await box.call('tick', 'night')
    expect(await team.data('lease.reaped')).toMatchObject([{ outcome: 'released' }])
    expect(await team.data('brief.suspended')).toMatchObject([{ host: 'box' }])
  })

  test('`serve` lists and streams a shift that another host opened, or joins it and stops it for all', async () => {
    const team = await fleet(server, { tasks: { a: { Repos: 'app' } }, worker: waiting })
    async function serve(host, ...args) {
      const [first] = await once(host.cli('serve', '--port', '0', '--json', ...args).stdout, 'data')
      return clientOf(JSON.parse(first))
    }
    const desk = await serve(team.host('desk'), '--read-only')
    expect(await desk.refusal('status')).toBe('404 no-shift')
    const box = await serve(team.host('box'))
    const [{ lease }] = await team.until('worker.spawned')

    expect(await desk.ok('shifts')).toMatchObject({ current: 'night', shifts: [{ source: 'store' }], upcoming: [] })
    expect(await desk.refusal('output', { lease })).toBe('409 ran-elsewhere')
    const stream = await desk.stream()
    expect(await box.ok('stop', { body: { kill: true } })).toMatchObject({ ended: ['a'], recorded: true })
    expect(await desk.ok('status')).toMatchObject({ state: 'stopped' })
    team.open('a')
    await box.ok('resume')
    await team.until('shift.closed')
    const lines = await team.lines()
    await expect.poll(() => stream.messages.slice(0, lines.length).map(({ data }) => `${data}\n`)).toEqual(lines)
    expect((await desk.ok('diff', { task: 'a' })).diffs[0].diff).toContain('+fixed')
    expect(await desk.ok('audit')).toMatchObject({ ok: true })
  })

  test('help lists export and import, and doctor checks the store, only where one is configured', async () => {
    const team = await fleet(server, { inConfig: true })
    const [box, alone] = [team.host('box'), workshop()]
    const storeCheck = async (host) => (await host.json('doctor')).checks.find(({ name }) => name === 'store')
    expect((await box.call('--help')).stdout).toContain('export, import')
    expect((await alone.cli('--help')).stdout).not.toContain('export')
    expect(await storeCheck(box)).toMatchObject({ status: 'ok' })
    const typo = team.host('typo', { SHIFTLEDGER_STORE: team.store.replace('@/', ':hunter2@/absent') })
    expect(await storeCheck(typo)).toMatchObject({ status: 'failed', message: expect.stringContaining('createdb') })
    expect((await box.call('tick', `${team.store.replace('@', ':hunter2@')}#night`)).stderr).not.toContain('hunter2')
  })
})
