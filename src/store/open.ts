import { randomFillSync } from 'node:crypto'
import { resolve } from 'node:path'
import { ulid } from 'ulid'
import { Failure } from '../failure.js'
import type { Projection } from '../projections/projection.js'
import { openFileLog } from './file/log.js'
import { openJournal } from './journal.js'
import type { Ledger, Log, LogOptions } from './log.js'
import { isAddress } from './postgres/address.js'
import { openPostgresLog } from './postgres/log.js'

// ulid asks the system for each of its 16 random characters, which costs more than all the rest of an append.
const pool = Buffer.alloc(4096)
let used = pool.length

function pooledRandom(): number {
  if (used === pool.length) {
    randomFillSync(pool)
    used = 0
  }
  return pool.readUInt8(used++) / 256
}

export const newId = (): string => ulid(undefined, pooledRandom)

/** The ledger at a path or a postgres:// address. Nothing is read, made or locked until it is used. */
export function openLog(location: string, options: Partial<LogOptions> = {}): Log {
  if (isAddress(location)) return openPostgresLog(location, { ...options, newId: options.newId ?? newId })
  return openFileLog(location, { ...options, now: options.now ?? Date.now, newId: options.newId ?? newId })
}

/** Folds nothing. Its snapshot marks how far a long ledger was checked, so the next writer starts from there. */
const checkpoint: Projection<null> = { name: 'checkpoint', initial: () => null, evolve() {} }

function openFile(path: string): Log {
  const beforeWriting = () => openJournal(log, checkpoint, { snapshot: `${path}.checkpoint` }).state()
  const log: Log = openLog(path, { beforeWriting })
  return log
}

/** Opens the ledger at a path, or at `postgres://…/DATABASE#STREAM`. The first append makes it; reading makes nothing. */
export async function openLedger(location: string): Promise<Ledger> {
  if (typeof location !== 'string' || location === '') {
    throw new Failure('invalid-option', `openLedger takes the path of a ledger, not ${JSON.stringify(location)}.`)
  }
  const log = isAddress(location) ? openLog(location) : openFile(resolve(location))
  return {
    append: (events, options) => log.append(events, { expect: options?.expect }),
    read: (options) => log.read(options),
    head: () => log.head(),
    close: () => log.close(),
  }
}
