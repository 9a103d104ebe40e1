import type { Refusal } from '../../events/refusals.js'
import type { LedgerEvent } from '../../events/vocabulary.js'
import { Failure } from '../../failure.js'
import { commandLine } from '../../projections/command-line.js'
import type { Shift } from '../../projections/shift/state.js'
import { capital } from '../../projections/text.js'
import { refuseRevoked } from '../../rules/autonomy.js'
import type { Ruling } from '../../rules/review/ruling.js'
import { propagate } from '../close-out/refresh.js'
import type { Handle } from '../handle.js'
import { knownMind } from '../registry.js'
import { actorOf } from '../world.js'

/** What came of a person's request. */
export interface Outcome {
  /** False for a repeat. */
  changed: boolean
  /** Plain sentences, one a line. Some of the words are a worker's: escape them where they are shown. */
  message: string
}

/** `what` completes "Cannot …". */
export function failureOf(what: string, { code, reason }: Refusal): Failure {
  return new Failure(code, `Cannot ${what}: ${reason}.`)
}

/** Appends what a rule makes of a person's request, or throws its refusal. */
export async function request(handle: Handle, what: string, rule: (shift: Shift) => Ruling): Promise<LedgerEvent[]> {
  let refused: Refusal | undefined
  const events = await handle.journal.transact(actorOf(handle.world, 'person'), (shift) => {
    const ruling = rule(shift)
    refused = 'code' in ruling ? ruling : undefined
    return 'code' in ruling ? [] : ruling
  })
  if (refused) throw failureOf(what, refused)
  return events
}

/**
 * Passes a request on to the Mind and the revocations, and adds what the person should know of that. A repeat does so
 * too, which finishes what a crash cut short.
 */
export async function passOn(handle: Handle, { changed, message }: Outcome): Promise<Outcome> {
  const { world, claim } = handle
  const revoked = async () => (await knownMind(world, claim.mind)).revoked
  const before = (await revoked()).length
  const written = await propagate(handle)
  const revocations = (await revoked()).slice(before).flatMap((it) => refuseRevoked([it], it.rule) ?? [])
  const again = `It is in the ledger; \`${commandLine('commit', claim.slot)}\` tries again.`
  const lines = [
    message,
    ...revocations.map(({ reason }) => `${capital(reason)}.`),
    ...(written.outcome === 'failed' ? [`The Mind was not written: ${written.reason}`, again] : []),
  ]
  return { changed, message: lines.join('\n') }
}
