import type { Config } from '../../documents/config.js'
import type { Refusal } from '../../events/refusals.js'
import type { LedgerEvent } from '../../events/vocabulary.js'
import { Failure, messageOf } from '../../failure.js'
import type { Shift } from '../../projections/shift/state.js'
import { unmergedOf } from '../../projections/shift/task-status.js'
import type { Ruling } from '../../rules/review/verdicts.js'
import { refuseRevoked } from '../../rules/shift/autonomy.js'
import { commandLine } from '../../text/shell.js'
import { capital } from '../../text/wording.js'
import { reapLeases } from '../lease/reap.js'
import { poll } from '../merge/land.js'
import { propagate } from '../merge/refresh.js'
import { seeStack } from '../merge/stack.js'
import type { Committed } from '../mind/commit.js'
import { actorOf } from '../ports.js'
import { knownMind } from '../registry.js'
import type { ShiftContext } from '../shift/context.js'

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
export async function request(
  context: ShiftContext,
  what: string,
  rule: (shift: Shift) => Ruling,
): Promise<LedgerEvent[]> {
  let refused: Refusal | undefined
  const events = await context.journal.transact(actorOf(context.ports, 'person'), (shift) => {
    const ruling = rule(shift)
    refused = 'code' in ruling ? ruling : undefined
    return 'code' in ruling ? [] : ruling
  })
  if (refused) throw failureOf(what, refused)
  return events
}

/** A person's own command moves the Mind's remote, so their checkout follows, or their next push would be rejected. */
export async function followInCheckout(
  { mind }: ShiftContext,
  { branch, commit, outcome }: Committed,
): Promise<string[]> {
  if (outcome !== 'committed' || !branch || !commit) return []
  const advice = await mind.advanceCheckout(branch, commit).catch(messageOf)
  return advice ? [advice] : []
}

/**
 * Passes a request on to the Mind and the revocations, and adds what the person should know of that. A repeat does so
 * too, which finishes what a crash cut short.
 */
export async function passOn(context: ShiftContext, { changed, message }: Outcome): Promise<Outcome> {
  const { ports, claim } = context
  const revoked = async () => (await knownMind(ports, claim.mind)).revoked
  const before = (await revoked()).length
  const written = await propagate(context)
  const revocations = (await revoked()).slice(before).flatMap((it) => refuseRevoked([it], it.rule) ?? [])
  const again = `It is in the ledger; \`${commandLine('commit', claim.slot)}\` tries again.`
  const lines = [
    message,
    ...revocations.map(({ reason }) => `${capital(reason)}.`),
    ...(written.outcome === 'failed' ? [`The Mind was not written: ${written.reason}`, again] : []),
    ...(await followInCheckout(context, written)),
  ]
  return { changed, message: lines.join('\n') }
}

/** Under a STOP and after the close no tick reaps, so what that has ended would seem to be running still. */
export async function reapEnded(context: ShiftContext, id: string): Promise<void> {
  const task = (await context.journal.state()).tasks.get(id)
  if (task?.lease || task?.rechecker) await reapLeases(context)
}

/** Asks the forge about each of a finished task's changes, since the person may have been there first. */
export async function pollTask(context: ShiftContext, config: Config, id: string): Promise<void> {
  const task = await context.journal.copy(({ tasks }) => tasks.get(id))
  if (task?.phase !== 'finished') return
  await seeStack(context, config, id, 'all')
  for (const { repo, publishedAt } of task.result?.changes ?? []) {
    if (publishedAt) await poll(context, config, { task: id, repo })
  }
}

/** The same, for a command that can do without the answer. */
export async function tryPollTask(context: ShiftContext, id: string): Promise<void> {
  await pollTask(context, await context.mind.config(), id).catch((error) =>
    context.ports.warn(`Could not look at ${id}: ${messageOf(error)}`),
  )
}

/** Before evidence is shown for a change that awaits a merge, since its base may have moved. */
export async function pollUnmerged(context: ShiftContext, id: string): Promise<void> {
  const task = (await context.journal.state()).tasks.get(id)
  if (task && unmergedOf(task).length > 0) await tryPollTask(context, id)
}
