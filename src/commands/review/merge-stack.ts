import type { Config } from '../../documents/config.js'
import type { Heads } from '../../events/lease.js'
import { Failure } from '../../failure.js'
import { limits, second } from '../../limits.js'
import { tasksUnder } from '../../projections/merge/stack.js'
import { isMerged } from '../../projections/shift/lookups.js'
import { followUpdates, refuseInStack } from '../../rules/review/merge-stack.js'
import { shiftWith } from '../merge/stack.js'
import type { ShiftContext } from '../shift/context.js'
import { mergeRechecked } from './merge-rechecked.js'
import { mergeTask, taskNow } from './merge-task.js'
import { type Outcome, pollTask, reapEnded, request } from './request.js'

interface StackMerge {
  /** The heads of the named task that were read. */
  heads?: Heads | undefined
  /** Neither stale evidence nor a fault lower down stops it. */
  anyway?: boolean | undefined
  /** With it, stale evidence is gathered again. Without, it is refused. */
  interruption?: () => AbortSignal
}

interface Member {
  context: ShiftContext
  id: string
  heads: Heads
}

async function memberOf(context: ShiftContext, config: Config, id: string, reviewed?: Heads): Promise<Member> {
  await reapEnded(context, id)
  const heads = reviewed ?? (await context.journal.copy((shift) => taskNow(shift, id).result?.heads ?? []))
  await pollTask(context, config, id)
  return { context, id, heads }
}

/** The task and all that is unmerged under it, lowest first, each in the shift that has it. */
async function membersOf(context: ShiftContext, id: string, reviewed?: Heads): Promise<Member[]> {
  const config = await context.mind.config()
  const top = await memberOf(context, config, id, reviewed)
  const members: Member[] = []
  for (const lower of await context.journal.copy((shift) => tasksUnder(shift, taskNow(shift, id))))
    members.push(await memberOf((await shiftWith(context, lower)) ?? context, config, lower))
  return [...members, top]
}

/** A watcher that sees a parent land begins at once to check its child. */
async function awaitWatcher({ context, id }: Member): Promise<void> {
  const isChecking = () =>
    context.journal.copy((shift) => taskNow(shift, id)).then((it) => it.phase === 'finished' && it.lease)
  for (let waited = 0; waited < limits.restackWaitMs && (await isChecking()); waited += second) {
    if (waited === 0) context.ports.warn(`Waiting for the watcher, which is checking ${id}.`)
    await context.ports.clock.sleep(second)
    await reapEnded(context, id)
  }
}

async function mergeMember(member: Member, { anyway, interruption }: StackMerge): Promise<Outcome> {
  const { context, id } = member
  await awaitWatcher(member)
  const heads = followUpdates(taskNow(await context.journal.state(), id), member.heads)
  if (anyway || !interruption) return mergeTask(context, id, heads, anyway)
  return mergeRechecked(context, id, interruption, heads)
}

/**
 * A person's merge of a task and of all that is under it, each as its own change. Nothing merges unless all could,
 * as far as can be known beforehand. What has merged stays merged, and a repeat goes on from there.
 */
export async function mergeStack(context: ShiftContext, id: string, options: StackMerge = {}): Promise<Outcome> {
  const members = await membersOf(context, id, options.heads)
  for (const member of members) {
    const isTrusted = options.anyway === true || member.id === id
    const what = member.id === id ? `merge ${id}` : `merge ${member.id}, which is under ${id}`
    await awaitWatcher(member)
    await request(member.context, what, (shift) => refuseInStack(shift, member.id, member.heads, isTrusted) ?? [])
  }
  const outcomes: Outcome[] = []
  const said = (...more: string[]): string => [...outcomes.map(({ message }) => message), ...more].join('\n')
  for (const member of members) {
    const outcome = await mergeMember(member, options).catch((error) => {
      throw error instanceof Failure ? new Failure(error.code, said(error.message)) : error
    })
    outcomes.push(outcome)
    if (member.id !== id && !isMerged(taskNow(await member.context.journal.state(), member.id)))
      return { changed: true, message: said(`Once it has merged, run this again for the rest, up to ${id}.`) }
  }
  return { changed: outcomes.some(({ changed }) => changed), message: said() }
}
