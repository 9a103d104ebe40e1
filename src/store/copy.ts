import { Failure } from '../failure.js'
import { origin } from './decode.js'
import type { Cursor, Log } from './log.js'

/** Where each log was last seen to end, so that keeping a copy up to date costs only the new lines. */
const ends = new WeakMap<Log, Cursor>()

export async function endOf(log: Log): Promise<Cursor> {
  let end = ends.get(log) ?? origin
  // After a failure, as when a copy was deleted, the next look starts over.
  ends.delete(log)
  for await (const { cursor } of log.batches(end)) end = cursor
  ends.set(log, end)
  return end
}

async function copyAfter(source: Log, target: Log, from: Cursor): Promise<boolean> {
  let end = from
  for await (const batch of source.batches(from)) {
    await source.sync()
    if (batch.events.length > 0 && !(await target.extend(end, batch))) return false
    end = batch.cursor
  }
  return true
}

async function refuseFork(source: Log, target: Log): Promise<void> {
  const end = await endOf(source)
  if (end.seq === 0 || (await target.resume(end))) return
  const cause = `${source.name} and ${target.name} hold different histories, so neither is a copy of the other`
  throw new Failure('ledger-diverged', `${cause}. Nothing was copied. \`shiftledger log\` shows each.`)
}

/**
 * Gives `target` the lines that it lacks, byte for byte, and returns how many. One of the two ledgers must begin with
 * the whole of the other. Any number of processes may copy at once.
 */
export async function copyLedger(source: Log, target: Log): Promise<number> {
  const start = await endOf(target)
  for (let end = start; ; end = await endOf(target)) {
    if (end.seq > 0 && !(await source.resume(end))) return refuseFork(source, target).then(() => 0)
    if (await copyAfter(source, target, end)) return (await endOf(target)).seq - start.seq
  }
}
