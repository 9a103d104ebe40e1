import { Failure } from '../../failure.js'
import { commandLine } from '../../projections/command-line.js'
import { shiftProjection } from '../../projections/shift/projection.js'
import { copyLedger, endOf } from '../../store/copy.js'
import type { Log } from '../../store/log.js'
import { fileLedger, type Handle } from '../handle.js'

const copyOf = ({ world, claim }: Handle): Log => world.journal(fileLedger(world, claim.slot), shiftProjection).log

/** Keeps a shared ledger's lines in the lease directory too, so that an auditor needs no database. */
export async function keepCopy(handle: Handle): Promise<void> {
  if (handle.claim.shared) await copyLedger(handle.journal.log, copyOf(handle))
}

/** A database that was emptied or restored from a backup would have the shift's work done a second time. */
export async function requireWholeLedger(handle: Handle): Promise<void> {
  const { claim, journal } = handle
  // A copy that is itself damaged proves nothing, and `keepCopy` says so.
  const end = claim.shared ? await endOf(copyOf(handle)).catch(() => undefined) : undefined
  if (!end?.seq || (await journal.log.resume(end))) return
  const cause = `${journal.log.name} lacks event ${end.seq} as this home's copy has it`
  const mend = `Check the store's address; if the database lost lines, \`${commandLine('import', claim.slot)}\` restores them.`
  throw new Failure('ledger-diverged', `${cause}. ${mend}`)
}
