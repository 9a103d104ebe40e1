import { runByHand } from '../../../commands/automations/by-hand.js'
import { killable, killRun } from '../../../commands/automations/kill.js'
import { superviseNext } from '../../../commands/automations/next-run.js'
import { shortRun } from '../../../projections/automations/documents.js'
import type { Run } from '../../../projections/automations/state.js'
import { oneLine, printable, shortTime } from '../../../projections/text.js'
import type { Handler } from '../../command.js'
import { subjectOf } from '../../find/automation.js'
import { warn } from '../../output.js'
import { requirePerson } from '../../person.js'
import { interruption, termination } from '../../signals.js'
import { runLine } from '../../views/automations.js'
import { paint } from '../../views/layout.js'

export const run: Handler = async (call) => {
  requirePerson('start an automation')
  const { world, mind, slug } = await subjectOf(call)
  const onProgress = (live: Run): void => {
    const isOwn = live.supervisor?.pid === process.pid
    warn(isOwn ? `Running ${slug}. Ctrl-C ends it.` : `Waiting for ${live.slug}, since one automation runs at a time.`)
  }
  const ended = await runByHand(world, mind, slug, { signal: interruption(), onProgress })
  const ok = ended.status === 'ok'
  const text =
    ended.output === null
      ? runLine(ended)
      : `${printable(ended.output)}\n${paint.dim(oneLine(`Saved as ${ended.document}`))}`
  return { json: { ok, ...ended }, text, exitCode: ok ? 0 : 1 }
}

export const kill: Handler = async (call) => {
  requirePerson('kill or clear a run')
  const { world, mind, slug } = await subjectOf(call)
  const target = await killable(world, mind, slug)
  const { process: leader, status, startedAt } = target
  const group = leader ? `process group ${leader.pid} on ${leader.host}` : 'no process group yet'
  warn(`Run ${shortRun(target.run)} of ${slug}, started ${shortTime(startedAt)}, has ${group}.`)
  const ended = await killRun(world, mind, target)
  const done = status === 'orphaned' ? `Cleared the orphaned run, so ${slug} may run again.` : 'Ended it.'
  return { json: { ok: true, group: leader?.pid ?? null, ...ended }, text: `${done}\n${runLine(ended)}` }
}

export const supervise: Handler = async (call) => {
  await superviseNext(await call.world(), termination())
  return { json: { ok: true }, text: '' }
}
