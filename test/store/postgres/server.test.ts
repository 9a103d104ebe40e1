import { expect, onTestFinished, test, vi } from 'vitest'
import { openLedger } from '../../../src/index.js'
import { openLog } from '../../../src/store/open.js'
import { sql } from '../../support/postgres.js'
import { proxyTo } from '../../support/postgres-proxy.js'
import { withOwnPostgres } from '../../support/with-postgres.js'
import { note, readAll, textsOf } from '../ledgers.js'

function open(location) {
  const log = openLog(location)
  onTestFinished(() => log.close())
  return log
}

withOwnPostgres('a ledger on a PostgreSQL server', (server) => {
  async function proxied() {
    const [store, proxy] = [await server.database(), await proxyTo(server)]
    const log = open(`${proxy.address(store)}#s`)
    await log.append([note('first')])
    return { store, proxy, log }
  }

  test('reading makes no table, and writers that come at once make them once', async () => {
    const store = await server.database()
    expect(await readAll(open(`${store}#s`))).toEqual([])
    expect(await sql(store, `SELECT FROM pg_namespace WHERE nspname = 'shiftledger'`)).toEqual([])
    const ledgers = await Promise.all([1, 2, 3].map((n) => openLedger(`${store}&application_name=n${n}#a%2Fb`)))
    await Promise.all(ledgers.map((ledger) => ledger.append([note('a')]).finally(ledger.close)))
    expect(await sql(store, 'SELECT version FROM shiftledger.versions')).toEqual([{ version: 1 }])
    expect(await sql(store, 'SELECT stream, max(seq)::int FROM shiftledger.lines GROUP BY 1')).toEqual([
      { stream: 'a/b', max: 3 },
    ])
  })

  test('the database refuses to change or remove a line', async () => {
    const { store, log } = await proxied()
    for (const change of [`UPDATE % SET line = ''`, 'DELETE FROM %', 'TRUNCATE %']) {
      await expect(sql(store, change.replace('%', 'shiftledger.lines'))).rejects.toThrow('append-only')
    }
    expect(await textsOf(log)).toEqual(['first'])
  })

  test('an append is one round trip', async () => {
    const { proxy, log } = await proxied()
    const before = proxy.sent
    for (const text of 'abc') await log.append([note(text)])
    expect(proxy.sent - before).toBe(3)
  })

  test.each(['loseReplyTo', 'loseRequest'])('%s an append, and it is there once', async (fault) => {
    const { proxy, log } = await proxied()
    proxy[fault]('doubtful')
    const events = await log.append([note('doubtful'), note('too')], { expect: 1 })
    expect([proxy.lost, await textsOf(log)]).toEqual([1, ['first', 'doubtful', 'too']])
    expect(events).toEqual(await readAll(log, { after: 1 }))
  })

  test.each(['loseReplyTo', 'loseRequest'])('%s a COMMIT, and the decision is made and kept once', async (fault) => {
    const { proxy, log } = await proxied()
    const decide = vi.fn(() => ({ events: [note('alone')], at: log.now() }))
    proxy[fault]('COMMIT')
    expect(await log.appendAlone({ seq: 0, hash: '0'.repeat(64), offset: 0 }, decide)).toMatchObject([{ seq: 2 }])
    expect([proxy.lost, decide.mock.calls.length, await textsOf(log)]).toEqual([1, 1, ['first', 'alone']])
  })

  test('a writer rides out a restart, and a watcher hears of what came during and after it', async () => {
    const location = `${await server.database()}#s`
    const [writer, watcher] = [open(location), open(location)]
    let heard = 0
    watcher.watch(() => void watcher.head().then(({ seq }) => (heard = seq)))
    await writer.append([note('before')])
    await expect.poll(() => heard).toBe(1)
    await server.stop()
    const during = writer.append([note('during')])
    await server.start()
    await during
    await expect.poll(() => heard).toBe(2)
    await writer.append([note('after')])
    await expect.poll(() => heard).toBe(3)
  })

  test('a host whose clock is wrong goes by the database’s', async () => {
    const { log } = await proxied()
    const realNow = Date.now
    const skewed = vi.spyOn(Date, 'now').mockImplementation(() => realNow() - 3_600_000)
    onTestFinished(() => skewed.mockRestore())
    await log.head()
    const [{ at }] = await log.append([note('a')])
    expect(Math.abs(Date.parse(at) - realNow())).toBeLessThan(60_000)
  })

  test('a writer notices a database that has lost its lines', async () => {
    const { store, log } = await proxied()
    await sql(store, 'SET session_replication_role = replica; DELETE FROM shiftledger.lines')
    await expect(log.append([note('b')])).rejects.toThrow(/:1: .*no longer has it/)
  })

  test('tables of a later version, and an encoding that would lose text, are refused', async () => {
    const { store } = await proxied()
    await sql(store, 'INSERT INTO shiftledger.versions VALUES (2)')
    await expect(open(`${store}#s`).head()).rejects.toThrow(/version 2.*Upgrade/)
    const latin = await server.database(`ENCODING 'LATIN1' TEMPLATE template0`)
    await expect(open(`${latin}#s`).append([note('a')])).rejects.toThrow(/LATIN1.*createdb/)
  })

  test.each([
    ['postgres://postgres:hunter2@/absent?host=FOLDER#s', 'store-refused', /"absent" does not exist.*createdb/],
    ['postgres://nobody@/postgres?host=FOLDER&password=hunter2#s', 'store-refused', /Check the user/],
    ['postgres://postgres:hunter2@/postgres?host=FOLDER/none#s', 'store-unreachable', /does not answer/],
    ['postgres://postgres:hunter2@/postgres?host=FOLDER', 'invalid-address', /end it with #SLOT/],
    ['postgres://postgres:a#hunter2@/postgres?host=FOLDER', 'invalid-address', /percent-encoded/],
    ['postgres://postgres:a/hunter2@/postgres?host=FOLDER#s', 'invalid-address', /percent-encoded/],
  ])('%s fails clearly, and keeps its password', async (address, code, message) => {
    const append = async () => open(address.replace('FOLDER', server.folder)).append([note('a')])
    const failure = await append().catch((error) => error)
    expect(failure).toMatchObject({ code, message: expect.stringMatching(message) })
    expect(failure.message + JSON.stringify(failure)).not.toContain('hunter2')
  })
})
