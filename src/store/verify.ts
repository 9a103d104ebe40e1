import { setTimeout as sleep } from 'node:timers/promises'
import type { Head } from '../events/values.js'
import { Failure } from '../failure.js'
import { origin } from './decode.js'
import type { Cursor, Log } from './log.js'

export interface Verification {
  ok: boolean
  /** How many lines are sound, from the first on. */
  events: number
  /** The last of them. */
  head: Head
  line?: number
  reason?: string
}

interface Fault {
  line: number
  reason: string
}

/** Time enough for a write that was seen halfway to end. */
const writeMs = 100

/**
 * Checks every line against its schema and the chain, in constant memory. A chain cannot show that its newest
 * lines were removed, or that all were written anew; `anchors`, heads that were noted elsewhere, can.
 */
export async function verifyLedger(log: Log, anchors: Head[] = []): Promise<Verification> {
  let { cursor, fault, torn } = await walk(log, origin, anchors)
  if (torn) {
    await sleep(writeMs)
    const later = await walk(log, cursor, anchors)
    torn = later.torn && later.cursor.seq === cursor.seq
    cursor = later.cursor
    fault = later.fault
  }
  // The head may be noted as an anchor, which a power cut must not take back.
  await log.sync()
  fault ??= missingAnchor(cursor, anchors) ?? (torn ? tornTail(cursor) : undefined)
  return { ok: !fault, events: cursor.seq, head: { seq: cursor.seq, hash: cursor.hash }, ...fault }
}

async function walk(
  log: Log,
  from: Cursor,
  anchors: Head[],
): Promise<{ cursor: Cursor; fault?: Fault; torn?: boolean }> {
  let cursor = from
  try {
    for await (const batch of log.batches(from)) {
      const fault = rewrittenAnchor([cursor, ...batch.events], anchors)
      cursor = batch.cursor
      if (fault) return { cursor, fault }
      if (batch.torn) return { cursor, torn: true }
    }
    return { cursor }
  } catch (error) {
    if (!(error instanceof Failure && error.code === 'ledger-damaged')) throw error
    return { cursor, fault: { line: Number(error.details.line), reason: String(error.details.reason) } }
  }
}

function rewrittenAnchor(lines: [Head, ...Head[]], anchors: Head[]): Fault | undefined {
  const anchor = anchors.find(({ seq, hash }) => (lines[seq - lines[0].seq]?.hash ?? hash) !== hash)
  const cause = 'this line or an earlier one was rewritten'
  return anchor && { line: anchor.seq, reason: `its hash is not the ${anchor.hash} that was noted for it: ${cause}` }
}

function missingAnchor(head: Head, anchors: Head[]): Fault | undefined {
  const newest = anchors.reduce((seq, anchor) => Math.max(seq, anchor.seq), 0)
  if (newest <= head.seq) return undefined
  const reason = `the ledger ends at line ${head.seq}, but once reached line ${newest}: its newest lines were removed`
  return { line: head.seq + 1, reason }
}

function tornTail(head: Head): Fault {
  return { line: head.seq + 1, reason: 'the last line is torn, as after a crash; the next append sets it aside' }
}
