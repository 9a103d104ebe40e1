import { causeOf, Failure, messageOf } from '../../failure.js'
import { dueWithdrawals, recordWithdrawal, type UnwantedMerge, unwantedMerges } from '../../rules/merge/withdraw.js'
import { actorOf, type Ports } from '../ports.js'
import type { ShiftContext } from '../shift/context.js'
import { isAbandoned, poll } from './land.js'

async function withdraw(context: ShiftContext, unwanted: UnwantedMerge): Promise<void> {
  const { ports, journal, mind } = context
  const [on, actor] = [{ task: unwanted.intent.task, repo: unwanted.repo }, actorOf(ports, 'closeout')]
  try {
    const outcome = await ports.withdraw(unwanted)
    const { seq } = (await journal.state()).head
    try {
      await poll(context, await mind.config(), on, true)
    } catch (error) {
      // A look needs the configuration and git. Only a merge cannot be recorded without one.
      if (outcome === 'merged')
        throw new Failure('unseen', `it has merged, which is not recorded yet: ${messageOf(error)}`)
    }
    await journal.transact(actor, (shift, now) => recordWithdrawal(shift, unwanted, seq, now))
  } catch (error) {
    await journal.transact(actor, ({ merging }) =>
      merging.has(on.repo) ? [{ type: 'withdrawal.failed', data: { ...on, ...causeOf(error) } }] : [],
    )
  }
}

/** Takes back each merge that a forge may still carry out, and should not. */
export async function withdrawMerges(context: ShiftContext, choose = dueWithdrawals): Promise<void> {
  const { ports, journal } = context
  for (const unwanted of await journal.copy((shift) => choose(shift, ports.clock.now()))) {
    const { intent } = unwanted
    // Whoever is still asking for the merge withdraws it, once the answer has come.
    if (intent.queued || (await isAbandoned(context, intent))) await withdraw(context, unwanted)
  }
}

const unanswered = 'the forge has not answered yet'

function warnOf(ports: Ports, url: string, why: string): string {
  ports.warn(
    `${url} may still merge: ${why}\nTake it out of the merge queue yourself, or run \`shiftledger stop\` to try again.`,
  )
  return url
}

/** Names each pull request that may still merge and should not, and returns their URLs. */
export async function warnOfQueued({ ports, journal }: ShiftContext): Promise<string[]> {
  return unwantedMerges(await journal.state(), ports.clock.now()).map(({ url, intent }) =>
    warnOf(ports, url, intent.withdrawal?.reason ?? unanswered),
  )
}

/** A STOP binds even when the ledger cannot record it. Names and returns the pull requests that may still merge. */
export async function withdrawUnrecorded({ ports, journal }: ShiftContext): Promise<string[]> {
  const queued: string[] = []
  const unwanted = unwantedMerges(journal.lastKnown(), ports.clock.now(), true)
  for (const { url, number, isAnswered } of unwanted.map((it) => ({ ...it, isAnswered: it.intent.queued }))) {
    const why = await ports.withdraw({ url, number }).then(() => (isAnswered ? undefined : unanswered), messageOf)
    if (why !== undefined) queued.push(warnOf(ports, url, why))
  }
  return queued
}
