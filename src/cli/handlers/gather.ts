import { json } from 'node:stream/consumers'
import { runControls } from '../../adapters/evidence/controls.js'
import { runHunks } from '../../adapters/evidence/hunks.js'
import { inspectChange } from '../../adapters/git/inspect.js'
import { secretMasker } from '../../adapters/secrets.js'
import type { GatherPlan } from '../../commands/evidence/job.js'
import type { ControlResult } from '../../events/evidence.js'
import { limits } from '../../limits.js'
import { summarizeRun } from '../../projections/evidence/run.js'
import type { Handler } from '../command.js'
import { termination } from '../signals.js'

async function* gather(what: string | undefined, plan: GatherPlan, signal: AbortSignal): AsyncGenerator<ControlResult> {
  const files = await inspectChange(plan.cwd, plan, plan)
  const mask = secretMasker(process.env)
  if (what === 'controls') {
    for await (const { kind, passed, output } of runControls({ ...plan, ...files }, signal)) {
      // One that was cut short is run again, where one that is unknown goes to the person.
      if (!signal.aborted) yield { kind, passed, ...summarizeRun(mask(output), passed === false) }
    }
    return
  }
  for await (const { total, unvouched, unreached } of runHunks(
    { ...plan, ...files, limitMs: limits.hunksMs },
    signal,
  )) {
    const listed = {
      unvouched: unvouched.slice(0, limits.listedFiles),
      unreached: unreached.slice(0, limits.listedFiles),
    }
    const counts = { unvouched: unvouched.length, unreached: unreached.length }
    yield { kind: 'hunks', passed: null, output: '', hunks: { total, ...listed, counts } }
  }
}

export const handler: Handler = async (call) => {
  const plan = (await json(process.stdin)) as GatherPlan
  for await (const result of gather(call.args[0], plan, termination()))
    process.stdout.write(`${JSON.stringify(result)}\n`)
  return { json: undefined, text: '' }
}
