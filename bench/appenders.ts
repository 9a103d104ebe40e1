import { closeSync, fdatasyncSync, openSync, writeSync } from 'node:fs'
import { openLedger } from '../dist/index.js'

/** Each appends one event, and returns once it is durable. */
export interface Appender {
  append(): unknown
  close(): unknown
}

export const event = {
  type: 'worker.reported',
  actor: 'supervisor@laptop',
  data: {
    task: 'fix_parser',
    lease: '01K8ZQ4N7V3M5T9XW2R6B0CDEF',
    line: { kind: 'note', text: 'The tokenizer drops the last field when a line ends in a comma.' },
    offset: 1024,
    end: 1115,
  },
} as const

async function openWal(path: string) {
  const { default: Database } = await import('better-sqlite3')
  const database = new Database(path, { timeout: 60_000 })
  database.pragma('journal_mode = WAL')
  return database
}

export async function openEmmett(fileName: string, singleton: boolean) {
  // Emmett asks for WAL mode without waiting for it, and crashes when its first transaction comes sooner.
  const database = await openWal(fileName)
  database.close()
  const { getSQLiteEventStore, sqliteConnection } = await import('@event-driven-io/emmett-sqlite')
  const connection = singleton ? sqliteConnection({ fileName }) : undefined
  const store = getSQLiteEventStore({ fileName, connectionOptions: { singleton, connection } })
  return { store, close: () => connection?.close() }
}

const emmett = (singleton: boolean) => async (path: string) => {
  const { store, close } = await openEmmett(path, singleton)
  return { append: () => store.appendToStream('shift', [event]), close }
}

export const appenders = {
  async ledger(path: string) {
    const ledger = await openLedger(path)
    return { append: () => ledger.append([event]), close: () => ledger.close() }
  },

  /** What the disk allows: no lock, validation or chain. */
  async bare(path: string) {
    const fd = openSync(path, 'a')
    const append = () => {
      writeSync(fd, `${JSON.stringify(event)}\n`)
      fdatasyncSync(fd)
    }
    return { append, close: () => closeSync(fd) }
  },

  async sqlite(path: string) {
    const database = await openWal(path)
    database.pragma('synchronous = FULL')
    database.exec('CREATE TABLE IF NOT EXISTS events (seq INTEGER PRIMARY KEY, event TEXT NOT NULL)')
    const insert = database.prepare('INSERT INTO events (event) VALUES (?)')
    return { append: () => insert.run(JSON.stringify(event)), close: () => database.close() }
  },

  /** As it comes, it connects for each call. */
  emmett: emmett(false),
  emmettOneConnection: emmett(true),
} satisfies Record<string, (path: string) => Promise<Appender>>

export type AppenderName = keyof typeof appenders

export async function appendInTurn({ append }: Appender, count: number): Promise<void> {
  for (let done = 0; done < count; done++) await append()
}
