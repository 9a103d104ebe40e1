import type { Call, Handler, Reply } from '../../cli/command.js'
import { mindContextFor } from '../../cli/find/mind.js'
import { shiftContext } from '../../cli/find/shift.js'
import { ignoreOptions, textOption } from '../../cli/options.js'
import { columns, paint } from '../../cli/views/layout.js'
import { quoted } from '../../documents/spelling.js'
import { Failure } from '../../failure.js'
import { oneLine } from '../../text/printable.js'
import type { ChainOptions, ChainResult } from '../commands/chain.js'
import { idle, postRelease, postWork } from '../commands/chains.js'

const tints = { ran: paint.green, empty: paint.dim, off: paint.dim, failed: paint.red }

function optionsOf({ options }: Call): ChainOptions {
  return { dryRun: options.dryRun === true, force: options.force === true }
}

function replyOf(result: ChainResult): Reply {
  const { chain, dryRun, skipped, steps } = result
  const ok = steps.every(({ outcome }) => outcome !== 'failed')
  const rows = steps.map(({ step, outcome, detail }) => [
    step,
    tints[outcome](dryRun && outcome === 'ran' ? 'due' : outcome),
    detail,
  ])
  const lines = skipped
    ? [oneLine(`${chain} ${dryRun ? 'would' : 'did'} not run: ${skipped.reason}.`)]
    : [dryRun ? `${chain}, as a dry run; nothing was changed:` : `${chain}:`, ...columns(rows)]
  return { json: { ok, ...result }, text: lines.join('\n'), exitCode: ok ? 0 : 1 }
}

export const idling: Handler = async (call) => replyOf(await idle(await mindContextFor(call), optionsOf(call)))

export const phase: Handler = async (call) => {
  const [name = ''] = call.args
  if (name === 'post-release') {
    ignoreOptions(call, ['shift'], 'post-release is about the whole Mind')
    return replyOf(await postRelease(await mindContextFor(call), optionsOf(call)))
  }
  if (name !== 'post-work')
    throw new Failure('usage', `The phase must be post-work or post-release, not ${quoted(name)}.`)
  const slot = textOption(call, 'shift') && (await shiftContext(call)).claim.slot
  return replyOf(await postWork(await mindContextFor(call), slot, optionsOf(call)))
}
