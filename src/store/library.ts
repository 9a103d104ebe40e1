import { resolve } from 'node:path'
import { Failure } from '../failure.js'
import type { Projection } from '../projections/projection.js'
import { openJournal } from './journal.js'
import type { Ledger, Log } from './log.js'
import { openLog } from './open.js'
import { isAddress } from './postgres/address.js'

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
