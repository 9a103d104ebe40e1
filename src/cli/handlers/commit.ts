import { propagate } from '../../commands/close-out/refresh.js'
import { postDigest } from '../../commands/shift/post-digest.js'
import { Failure } from '../../failure.js'
import { printable, shortCommit } from '../../projections/text.js'
import type { Handler } from '../command.js'
import { shiftHandle } from '../find/shift.js'

export const handler: Handler = async (call) => {
  const handle = await shiftHandle(call, call.args[0])
  const result = await propagate(handle)
  await postDigest(handle)
  const { post, committed } = await handle.journal.state()
  if (post.failure) handle.world.warn(`The digest was not posted: ${post.failure}`)
  if (result.outcome === 'failed')
    throw new Failure('mind-failed', `The Mind was not written: ${result.reason}`, { ...result })
  const lines = [
    result.outcome === 'committed'
      ? `Committed ${shortCommit(result.commit ?? '')} on ${result.branch}.`
      : 'The Mind is up to date.',
    ...(committed?.problems ?? []).map(({ task, reason }) => `${task}: ${reason}`),
    result.advice ?? '',
  ]
  return { json: { ok: true, ...result }, text: printable(lines.join('\n').trim()) }
}
