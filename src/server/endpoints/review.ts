import { reachContexts } from '../../commands/hosts/roster.js'
import { dropTask } from '../../commands/review/drop.js'
import { mergeStack } from '../../commands/review/merge-stack.js'
import { mergeTask } from '../../commands/review/merge-task.js'
import { reviewQueue } from '../../commands/review/queue.js'
import { recheckTask } from '../../commands/review/recheck.js'
import { reinstate } from '../../commands/review/reinstate.js'
import { type Outcome, pollUnmerged } from '../../commands/review/request.js'
import { revertTask } from '../../commands/review/revert-task.js'
import { answerTask, launchTask, retryTask } from '../../commands/review/send-back.js'
import { decideDraft, judgePush, markReviewed, recordMinutes } from '../../commands/review/verdicts.js'
import type { ShiftContext } from '../../commands/shift/context.js'
import { queueOf } from '../../rules/review/queue.js'
import { type Endpoint, endpoint } from '../endpoint.js'
import type { BodyOf, ParamsOf } from '../route.js'
import { type Routes, routes } from '../routes.js'
import { betweenTicks } from '../service.js'
import { contextIn } from '../sources.js'

type Act = Routes[
  | 'answer'
  | 'retry'
  | 'drop'
  | 'launch'
  | 'refresh'
  | 'recheck'
  | 'reinstate'
  | 'merge'
  | 'revert'
  | 'reviewed'
  | 'draft'
  | 'push'
  | 'minutes']

type Given<R extends Act> = ParamsOf<R> & (BodyOf<R> extends object ? BodyOf<R> : unknown)

function act<R extends Act>(
  route: R,
  work: (context: ShiftContext, input: Given<R>, closing: AbortSignal) => Promise<Outcome>,
): Endpoint {
  return endpoint<Act>(route, async (service, { params, body }) => {
    const input = { ...params, ...body } as Given<R>
    const { changed, message } = await betweenTicks(service, async () =>
      work(contextIn(await service.sources.find(params.slot)), input, service.closing),
    )
    return { ok: true, changed, message } as const
  })
}

async function refresh(context: ShiftContext, task: string): Promise<Outcome> {
  const { seq } = (await context.journal.state()).head
  await pollUnmerged(context, task)
  return { changed: (await context.journal.state()).head.seq > seq, message: `${task} was looked at.` }
}

export const reviewEndpoints: Endpoint[] = [
  endpoint(routes.queue, async ({ ports, subject, sources }) => {
    if (subject) return { items: await reviewQueue(await reachContexts(ports, subject)) }
    const [slot = ''] = (await sources.list()).slots
    return { items: queueOf([await (await sources.find(slot)).journal.state()]) }
  }),
  act(routes.answer, (context, { task, text }) => answerTask(context, task, text)),
  act(routes.retry, (context, { task, text }) => retryTask(context, task, text)),
  act(routes.drop, (context, { task, text }) => dropTask(context, task, text)),
  act(routes.launch, (context, { task }) => launchTask(context, task)),
  act(routes.refresh, (context, { task }) => refresh(context, task)),
  act(routes.recheck, (context, { task }, closing) => recheckTask(context, task, closing)),
  act(routes.reinstate, (context, { rule }) => reinstate(context, rule)),
  act(routes.merge, (context, { task, heads, anyway, stack }) =>
    stack ? mergeStack(context, task, { heads, anyway }) : mergeTask(context, task, heads, anyway),
  ),
  act(routes.revert, (context, { task, text }) => revertTask(context, task, text)),
  act(routes.reviewed, (context, { task, action }) => markReviewed(context, task, action)),
  act(routes.draft, (context, { draft, approved }) => decideDraft(context, draft, approved)),
  act(routes.push, (context, { cause, needed }) => judgePush(context, cause, needed)),
  act(routes.minutes, (context, { minutes }) => recordMinutes(context, minutes)),
]
