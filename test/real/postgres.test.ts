// PostgreSQL as it is usually hosted: behind a pooler, or only over TLS.
import { chownSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { openLog } from '../../src/store/open.js'
import { parseAddress } from '../../src/store/postgres/address.js'
import { openDatabase } from '../../src/store/postgres/database.js'
import { note } from '../store/ledgers.js'
import { sql, startPostgres } from '../support/postgres.js'
import { workshop } from '../support/workshop.js'
import { freePort } from './ports.js'

let server: Awaited<ReturnType<typeof startPostgres>>

/** Neither server runs as root, and each wants its files to be its own. */
function ownerOf(folder) {
  const { uid, gid } = statSync(folder)
  return { uid, gid }
}

function write(name, text) {
  const [path, { uid, gid }] = [join(server.folder, name), ownerOf(server.folder)]
  writeFileSync(path, text, { mode: 0o600 })
  chownSync(path, uid, gid)
  return path
}

function open(store) {
  const log = openLog(`${store}#s`)
  onTestFinished(() => log.close())
  return log
}

async function expectRefusal(store, code, message) {
  const failure = await open(store)
    .append([note('a')])
    .catch((error) => error)
  expect(failure).toMatchObject({ code, message: expect.stringMatching(message) })
  expect(failure.message).not.toContain('hunter2')
}

describe('PgBouncer in session mode', () => {
  let [pooler, port] = []
  const pooled = (database = 'ledgers', password = 'hunter2') =>
    `postgres://postgres:${password}@127.0.0.1:${port}/${database}`

  beforeAll(async () => {
    ;[server, port] = [await startPostgres(), await freePort()]
    const settings = write(
      'pgbouncer.ini',
      `[databases]
ledgers = host=${server.folder} dbname=postgres
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
pool_mode = session
auth_type = scram-sha-256
auth_file = ${write('users', '"postgres" "hunter2"\n')}
`,
    )
    pooler = execa('pgbouncer', [settings], { ...ownerOf(server.folder), cwd: server.folder, reject: false })
    const ended = pooler.then(({ message }) => Promise.reject(new Error(`It needs the package pgbouncer. ${message}`)))
    while (!(await Promise.race([ended, sql(pooled(), 'SELECT').catch(() => false)])));
  })
  afterAll(async () => {
    pooler.kill('SIGKILL')
    await server.remove()
  })

  test('a whole shift runs through it, and audits clean', async () => {
    const shop = workshop({ env: { SHIFTLEDGER_STORE: pooled() }, remotes: true })
    expect(await shop.json('run', 'night')).toMatchObject({ state: 'closed', tasks: [{ state: 'done' }] })
    expect(await shop.json('audit', `${pooled()}#night`)).toMatchObject({ ok: true })
  })

  test('a watcher hears of an append', async () => {
    const [writer, watcher] = [open(pooled()), open(pooled())]
    let heard = 0
    watcher.watch(() => heard++)
    await expect.poll(() => heard).toBe(1)
    await writer.append([note('a')])
    await expect.poll(() => heard).toBe(2)
  })

  test('the session has our settings, whatever the server’s defaults', async () => {
    await sql(pooled(), 'ALTER SYSTEM SET synchronous_commit = off')
    await sql(pooled(), 'SELECT pg_reload_conf()')
    const database = openDatabase(parseAddress(`${pooled()}#s`))
    onTestFinished(database.release)
    const text = `SELECT current_setting('synchronous_commit') AS durable, current_setting('lock_timeout') AS wait`
    const [{ durable, wait }] = await database.use((query) => query({ text }))
    expect([durable, wait === '0']).toEqual(['on', false])
  })

  test.each([
    ['a wrong password', () => pooled('ledgers', 'hunter22'), /Check the user and the password/],
    ['an unknown database', () => pooled('absent'), /no such database.*\[databases\]/],
    ['an option that it does not know', () => `${pooled()}?options=-c%20work_mem%3D5MB`, /cannot pass that on/],
    ['TLS that it does not offer', () => `${pooled()}?sslmode=verify-full`, /Turn TLS on/],
  ])('%s is named, and is no outage', (_case, store, message) => expectRefusal(store(), 'store-refused', message))
})

describe('a server that takes only TLS', () => {
  let certificate: string
  const at = (host, query = '', user = 'postgres') => `postgres://${user}:hunter2@${host}/postgres${query}`
  const trusting = (file) => `?sslmode=verify-full&sslrootcert=${file}`

  beforeAll(async () => {
    server = await startPostgres()
    const key = write('server.key', '')
    certificate = write('server.crt', '')
    const subject = ['-subj', '/CN=localhost', '-addext', 'subjectAltName=DNS:localhost']
    await execa('openssl', [
      'req',
      '-x509',
      '-newkey',
      'rsa:2048',
      '-nodes',
      ...subject,
      '-keyout',
      key,
      '-out',
      certificate,
    ])
    await server.stop()
    await server.start({
      listen_addresses: '127.0.0.1',
      ssl: 'on',
      ssl_key_file: key,
      ssl_cert_file: certificate,
      hba_file: write('hba.conf', 'local all all trust\nhostssl all postgres 127.0.0.1/32 trust\n'),
    })
  })
  afterAll(() => server.remove())

  test('it works once its certificate is trusted', async () => {
    expect(await open(at('localhost', trusting(certificate))).append([note('a')])).toMatchObject([{ seq: 1 }])
  })

  test.each([
    ['no sslmode', () => at('localhost'), /no unencrypted connection.*sslmode=verify-full/],
    ['a certificate that is not trusted', () => at('localhost', '?sslmode=verify-full'), /self.signed.*sslrootcert/],
    ['a user whom it does not admit', () => at('localhost', trusting(certificate), 'ann'), /Allow this user/],
  ])('%s is named', (_case, store, message) => expectRefusal(store(), 'store-refused', message))

  test.each(['absent.crt', '.'])('the sslrootcert "%s" is a mistake in the address, and no outage', (name) =>
    expectRefusal(
      at('localhost', trusting(join(server.folder, name))),
      'invalid-address',
      /cannot be read.*sslrootcert/,
    ),
  )
})
