import { setTimeout as sleep } from 'node:timers/promises'
import type { ClientBase, ClientConfig, Pool, PoolClient, QueryConfig, QueryResultRow } from 'pg'
import { limits } from '../../limits.js'
import type { Address } from './address.js'
import { explain, isTransient } from './errors.js'
import { install, installedVersion, schemaVersion } from './schema.js'

/** The database's time, as the local clock and a correction that every read renews. */
export interface DatabaseClock {
  now(): number
  /** The database's clock read `at`, at some moment since the local time `asked`. */
  hear(at: number, asked: number): void
}

export function databaseClock(): DatabaseClock {
  let correction = 0
  return {
    now: () => Date.now() + correction,
    // It moves only as far as the reply proves it wrong, so a slow reply does not make the time jump.
    hear(at, asked) {
      correction = Math.min(Math.max(correction, at - Date.now()), at - asked)
    },
  }
}

export type Query = <Row extends QueryResultRow>(statement: QueryConfig) => Promise<Row[]>

/** One database, shared by every ledger that this process has open in it. */
export interface Database {
  clock: DatabaseClock
  /** Runs `work` on one connection, and again on another if that is lost, for a bounded time. */
  use<Result>(work: (query: Query) => Promise<Result>): Promise<Result>
  /** Whether the tables are there. It makes none. */
  hasTables(query: Query): Promise<boolean>
  makeTables(query: Query): Promise<void>
  release(): Promise<void>
}

const retryMs = 100
const shared = new Map<string, { database: Database; users: number }>()

/**
 * Whatever the server's defaults: an append is durable, it sees the head as it is once the lock is held, and a host
 * that falls asleep with a ledger's lock loses it. A pooler would refuse these as parameters of the connection.
 */
const sessionSettings = (): string => `
  SET synchronous_commit = on;
  SET default_transaction_isolation = 'read committed';
  SET lock_timeout = ${limits.storeReplyMs};
  SET idle_in_transaction_session_timeout = ${limits.storeReplyMs / 2}`

export function settingsOf(connection: string): ClientConfig {
  return {
    connectionString: connection,
    fallback_application_name: 'shiftledger',
    keepAlive: true,
    connectionTimeoutMillis: limits.storeReplyMs,
    query_timeout: limits.storeReplyMs,
  }
}

/** If `work` throws, `use` drops the connection, which rolls the transaction back. */
export async function inTransaction<Result>(query: Query, work: () => Promise<Result>): Promise<Result> {
  await query({ text: 'BEGIN' })
  const result = await work()
  await query({ text: 'COMMIT' })
  return result
}

async function openPool(connection: string): Promise<Pool> {
  const { default: pg } = await import('pg')
  // The statement in flight fails with the same error, and an idle connection is replaced.
  const ignore = (): void => undefined
  const onConnect = (client: ClientBase): Promise<unknown> => client.on('error', ignore).query(sessionSettings())
  return new pg.Pool({ ...settingsOf(connection), max: 4, allowExitOnIdle: true, onConnect }).on('error', ignore)
}

async function withClient<Result>(client: PoolClient, work: (query: Query) => Promise<Result>): Promise<Result> {
  try {
    const result = await work(async (statement) => (await client.query(statement)).rows)
    client.release()
    return result
  } catch (error) {
    client.release(true)
    throw error
  }
}

function connect({ connection, database: name }: Address): Database {
  let pool: Promise<Pool> | undefined
  let hasAnswered = false
  let version = 0

  async function use<Result>(work: (query: Query) => Promise<Result>): Promise<Result> {
    pool ??= openPool(connection)
    const started = performance.now()
    for (let tries = 1; ; tries++) {
      try {
        const client = await (await pool).connect()
        hasAnswered = true
        return await withClient(client, work)
      } catch (error) {
        // A server that has answered may be restarting. One that never has is more likely not there.
        const patience = hasAnswered ? limits.storeOutageMs : limits.storeFirstContactMs
        const isSpent = tries > 1 && performance.now() - started > patience
        if (!isTransient(error) || isSpent) throw explain(error, name)
        await sleep(Math.min(tries, 10) * retryMs)
      }
    }
  }

  async function hasTables(query: Query): Promise<boolean> {
    if (version < schemaVersion) version = await installedVersion(query, name)
    return version > 0
  }

  return {
    clock: databaseClock(),
    use,
    hasTables,
    async makeTables(query) {
      if ((await hasTables(query)) && version === schemaVersion) return
      await inTransaction(query, () => install(query, name))
      version = schemaVersion
    },
    async release() {
      const entry = shared.get(connection)
      if (entry && --entry.users > 0) return
      shared.delete(connection)
      const ending = pool
      pool = undefined
      await (await ending)?.end()
    },
  }
}

/** Connects at its first use. Each call is matched by one `release`. */
export function openDatabase(address: Address): Database {
  const entry = shared.get(address.connection) ?? { database: connect(address), users: 0 }
  shared.set(address.connection, entry)
  entry.users++
  return entry.database
}
