import { Failure } from '../../failure.js'
import { shiftProjection } from '../../projections/shift/fold.js'
import { copyLedger, endOf } from '../../store/copy.js'
import type { Log } from '../../store/log.js'
import { commandLine } from '../../text/shell.js'
import { fileLedger, type ShiftContext } from '../shift/context.js'

const copyOf = ({ ports, claim }: ShiftContext): Log =>
  ports.journal(fileLedger(ports, claim.slot), shiftProjection).log

/** Keeps a shared ledger's lines in the lease directory too, so that an auditor needs no database. */
export async function keepCopy(context: ShiftContext): Promise<void> {
  if (context.claim.shared) await copyLedger(context.journal.log, copyOf(context))
}

/** A database that was emptied or restored from a backup would have the shift's work done a second time. */
export async function requireWholeLedger(context: ShiftContext): Promise<void> {
  const { claim, journal } = context
  // A copy that is itself damaged proves nothing, and `keepCopy` says so.
  const end = claim.shared ? await endOf(copyOf(context)).catch(() => undefined) : undefined
  if (!end?.seq || (await journal.log.resume(end))) return
  const cause = `${journal.log.name} lacks event ${end.seq} as this home's copy has it`
  const mend = `Check the store's address; if the database lost lines, \`${commandLine('import', claim.slot)}\` restores them.`
  throw new Failure('ledger-diverged', `${cause}. ${mend}`)
}
