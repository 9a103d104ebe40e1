import type { Config } from '../../documents/config.js'
import type { NewEvent } from '../../events/vocabulary.js'
import { causeOf, Failure } from '../../failure.js'
import { isLost } from '../../projections/hosts/fold.js'
import { reserveReply } from '../../rules/comments/answer.js'
import { repoNamed } from '../lease/job.js'
import { actorOf } from '../ports.js'
import { checkForStop } from '../shift/stop-files.js'
import { isGone, type LockedTick } from '../shift/tick-lock.js'

interface OnComment {
  task: string
  comment: string
}

const failed = (on: OnComment, error: unknown): NewEvent => ({
  type: 'reply.failed',
  data: { ...on, ...causeOf(error) },
})

async function settle({ ports, journal }: LockedTick, on: OnComment, seq: number, outcome: NewEvent): Promise<void> {
  await journal.transact(actorOf(ports, 'closeout'), ({ tasks }) =>
    tasks.get(on.task)?.reviews?.replies.get(on.comment)?.intent?.seq === seq ? [outcome] : [],
  )
}

/** Posts the reply to one comment, exactly once however often it is called. */
export async function postReply(locked: LockedTick, config: Config, on: OnComment): Promise<void> {
  const { ports, journal, tick, self } = locked
  const [intent] = await locked.decide('closeout', (shift, now) => reserveReply(shift, on, { tick, holder: self }, now))
  const reply = await journal.copy(({ tasks }) => tasks.get(on.task)?.reviews?.replies.get(on.comment))
  if (intent?.type !== 'reply.reserved' || !reply) return
  const post = async (): Promise<NewEvent> => {
    const repo = await repoNamed(locked, config, reply.repo)
    if (await checkForStop(locked)) throw new Failure('stopped', 'a STOP came first')
    const url = await ports.forge(repo).reply?.(repo, reply.pullRequest, on.comment, intent.data.text)
    return { type: 'reply.posted', data: { ...on, url: url ?? null } }
  }
  await settle(locked, on, intent.seq, await post().catch((error) => failed(on, error)))
}

/** Frees each reply whose poster is gone. The next try finds it on the forge, if it got there. */
export async function settleLostReplies(locked: LockedTick): Promise<void> {
  const open = await locked.journal.copy((shift) =>
    [...shift.tasks.values()].flatMap(({ id: task, reviews }) =>
      [...(reviews?.replies ?? [])].flatMap(([comment, { intent }]) =>
        intent ? { on: { task, comment }, ...intent, isOver: !intent.tick || isLost(shift, intent.holder.host) } : [],
      ),
    ),
  )
  for (const { on, seq, holder, isOver } of open) {
    if (isOver || (await isGone(locked.ports, holder)))
      await settle(locked, on, seq, failed(on, new Error('its poster died')))
  }
}
