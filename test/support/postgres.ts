// A real PostgreSQL server of the caller's own, in a temporary folder and on a unix socket there.

import { type ChildProcess, spawn } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { chownSync, mkdtempSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { execa, execaSync } from 'execa'
import pg from 'pg'
import { postgres } from './needs.js'

/** PostgreSQL and Gitea refuse to run as root. */
export function unprivileged() {
  if (process.getuid() !== 0) return {}
  const [uid, gid] = ['-u', '-g'].map((flag) => Number(execaSync('id', [flag, 'nobody']).stdout))
  return { uid, gid }
}

export async function sql(address, text, values?) {
  const client = new pg.Client(address.replace(/#.*/, ''))
  await client.connect()
  try {
    return (await client.query(text, values)).rows
  } finally {
    await client.end()
  }
}

const addressOf = (folder, database) => `postgres://postgres@/${database}?host=${folder}`

/** A running server, to one who may not stop it. */
export function serverAt(folder) {
  return {
    folder,
    socket: join(folder, '.s.PGSQL.5432'),
    /** The address of a new, empty database. */
    async database(settings = '') {
      const name = `db${randomBytes(6).toString('hex')}`
      await sql(addressOf(folder, 'postgres'), `CREATE DATABASE ${name} ${settings}`)
      return addressOf(folder, name)
    },
  }
}

/** Tests need no `fsync`: they end the server, never the machine. `parent` must be open to all and short. */
export async function startPostgres({ fsync = false, parent = '/tmp' } = {}) {
  const folder = mkdtempSync(join(parent, 'shiftledger-pg-'))
  const [data, owner] = [join(folder, 'data'), unprivileged()]
  if (owner.uid) chownSync(folder, owner.uid, owner.gid)
  const options = { cwd: folder, env: { ...process.env, LC_ALL: 'C' }, ...owner }
  await execa(postgres.path, ['-D', data, '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-sync'], options)
  const settings = ['-D', data, '-k', folder, '-p', '5432', '-c', 'listen_addresses=', '-c', `fsync=${fsync}`]
  let child: ChildProcess
  const abandon = () => child?.kill('SIGQUIT')
  process.on('exit', abandon)

  const server = {
    ...serverAt(folder),
    async start(more = {}) {
      const overrides = Object.entries(more).map(([name, value]) => `--${name}=${value}`)
      child = spawn(join(dirname(postgres.path), 'postgres'), [...settings, ...overrides], {
        ...options,
        stdio: 'ignore',
      })
      while (!(await sql(addressOf(folder, 'postgres'), 'SELECT').catch(() => false))) {
        if (child.exitCode !== null) throw new Error(`PostgreSQL did not start in ${folder}`)
        await sleep(50)
      }
    },
    /** As in a crash: no goodbye to its clients, and recovery at the next start. */
    async stop() {
      if (child.kill('SIGQUIT')) await once(child, 'exit')
    },
    restart: () => server.stop().then(server.start),
    async remove() {
      await server.stop()
      process.off('exit', abandon)
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 })
    },
  }
  await server.start()
  return server
}
