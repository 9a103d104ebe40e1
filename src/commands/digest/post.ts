import type { NewEvent } from '../../events/vocabulary.js'
import { causeOf } from '../../failure.js'
import { commentOf } from '../../projections/digest/markdown.js'
import type { Shift } from '../../projections/shift/state.js'
import { isSilent } from '../../rules/hosts/presence.js'
import { actorOf } from '../ports.js'
import type { ShiftContext } from '../shift/context.js'
import { isGone } from '../shift/tick-lock.js'

/** A request that failed may still have been carried out, so the marker has the last word. */
async function postOnce(
  { ports: { issues }, mind }: ShiftContext,
  issue: string,
  marker: string,
  body: string,
): Promise<NewEvent> {
  const posted = (url: string): NewEvent => ({ type: 'digest.posted', data: { url } })
  const failed = (error: unknown): NewEvent => ({ type: 'digest.failed', data: causeOf(error) })
  // An issue on GitHub needs no configuration, so a broken one is no reason not to try.
  const { repos } = await mind.config().catch(() => ({ repos: [] }))
  try {
    // safeguard: the marker in the comment
    const earlier = await issues.findComment(repos, issue, marker)
    return posted(earlier ?? (await issues.comment(repos, issue, body)))
  } catch (error) {
    const url = await issues.findComment(repos, issue, marker).catch(() => undefined)
    return url ? posted(url) : failed(error)
  }
}

const pollEvery = 200

/** Another host's post is waited for, so that one whose host dies is made all the same. */
async function awaitOtherPoster({ ports: { host, clock }, journal }: ShiftContext): Promise<Shift> {
  for (;;) {
    const shift = await journal.state()
    const poster = shift.post.intent?.holder.host ?? host
    if (poster === host || !shift.company.present.has(poster) || isSilent(shift, poster, clock.now())) return shift
    await clock.sleep(pollEvery)
  }
}

/** Posts a closed shift's digest on its brief's issue, exactly once however often it is called. */
export async function postDigest(context: ShiftContext): Promise<void> {
  const { ports, journal } = context
  const actor = actorOf(ports, 'orchestrator')
  const shift = await awaitOtherPoster(context)
  const { issue } = shift.brief
  const lost = shift.post.intent
  if (!issue || !shift.closed || shift.post.url) return
  if (lost && !isSilent(shift, lost.holder.host, ports.clock.now()) && !(await isGone(ports, lost.holder))) return
  const holder = await ports.processes.self()
  const reserved = await journal.transact(actor, ({ post }) => {
    if (post.url || post.intent?.seq !== lost?.seq) return []
    const settle: NewEvent[] = lost ? [{ type: 'digest.failed', data: { reason: 'its poster died' } }] : []
    return [...settle, { type: 'digest.reserved', data: { issue, holder } }]
  })
  const intent = reserved.at(-1)
  if (!intent) return
  const latest = journal.lastKnown()
  const marker = `<!-- shiftledger digest ${encodeURIComponent(latest.slot)} ${latest.openedAt} -->`
  const outcome = await postOnce(context, issue, marker, commentOf(latest, marker))
  await journal.transact(actor, ({ post }) => (post.intent?.seq === intent.seq ? [outcome] : []))
}
