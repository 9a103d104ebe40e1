import type { NewEvent } from '../../events/vocabulary.js'
import { causeOf } from '../../failure.js'
import { commentOf } from '../../projections/digest/markdown.js'
import type { Shift } from '../../projections/shift/state.js'
import { isSilent } from '../../rules/hosts/presence.js'
import type { Handle } from '../handle.js'
import { actorOf, type World } from '../world.js'
import { isGone } from './turn.js'

/** A request that failed may still have been carried out, so the marker has the last word. */
async function postOnce({ tracker }: World, issue: string, marker: string, body: string): Promise<NewEvent> {
  const posted = (url: string): NewEvent => ({ type: 'digest.posted', data: { url } })
  const failed = (error: unknown): NewEvent => ({ type: 'digest.failed', data: causeOf(error) })
  try {
    // safeguard: the marker in the comment
    const earlier = await tracker.findComment(issue, marker)
    return posted(earlier ?? (await tracker.comment(issue, body)))
  } catch (error) {
    const url = await tracker.findComment(issue, marker).catch(() => undefined)
    return url ? posted(url) : failed(error)
  }
}

const lookEvery = 200

/** Another host's post is waited for, so that one whose host dies is made all the same. */
async function awaitOtherPoster({ world: { host, clock }, journal }: Handle): Promise<Shift> {
  for (;;) {
    const shift = await journal.state()
    const poster = shift.post.intent?.holder.host ?? host
    if (poster === host || !shift.company.present.has(poster) || isSilent(shift, poster, clock.now())) return shift
    await clock.sleep(lookEvery)
  }
}

/** Posts a closed shift's digest on its brief's issue, exactly once however often it is called. */
export async function postDigest(handle: Handle): Promise<void> {
  const { world, journal } = handle
  const actor = actorOf(world, 'orchestrator')
  const shift = await awaitOtherPoster(handle)
  const { issue } = shift.brief
  const lost = shift.post.intent
  if (!issue || !shift.closed || shift.post.url) return
  if (lost && !isSilent(shift, lost.holder.host, world.clock.now()) && !(await isGone(world, lost.holder))) return
  const holder = await world.processes.self()
  const reserved = await journal.transact(actor, ({ post }) => {
    if (post.url || post.intent?.seq !== lost?.seq) return []
    const settle: NewEvent[] = lost ? [{ type: 'digest.failed', data: { reason: 'its poster died' } }] : []
    return [...settle, { type: 'digest.reserved', data: { issue, holder } }]
  })
  const intent = reserved.at(-1)
  if (!intent) return
  const latest = journal.lastKnown()
  const marker = `<!-- shiftledger digest ${encodeURIComponent(latest.slot)} ${latest.openedAt} -->`
  const outcome = await postOnce(world, issue, marker, commentOf(latest, marker))
  await journal.transact(actor, ({ post }) => (post.intent?.seq === intent.seq ? [outcome] : []))
}
