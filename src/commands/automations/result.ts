import type { SessionFolder } from '../../adapters/ports/home.js'
import { parseWorkerLine } from '../../documents/worker-line.js'
import type { Usage } from '../../events/session.js'
import { limits } from '../../limits.js'
import type { Yield } from '../../projections/automations/documents.js'
import type { Run } from '../../projections/automations/state.js'
import { sumOfKnown } from '../../projections/counters.js'
import { plural } from '../../projections/text.js'
import { type Verdict, verdictOf } from '../../rules/automations/verdict.js'
import type { Finished } from '../sessions/read-session.js'
import type { World } from '../world.js'
import { runFolder } from './runs.js'

export type RunResult = Verdict & Yield & { usage: Usage }

const remarksShown = 250

async function* linesOf(folder: SessionFolder): AsyncGenerator<string> {
  for (let offset = 0; ; ) {
    const lines = await folder.outbox(offset, true)
    const last = lines.at(-1)
    if (!last) return
    yield* lines.map(({ text }) => text)
    offset = last.end
  }
}

/** A worker's script can serve an automation: its tokens count, and its other lines go into the document. */
async function readOutbox(folder: SessionFolder): Promise<{ tokens: number | null; remarks: string[] }> {
  const [tokens, remarks]: [number[], string[]] = [[], []]
  let count = 0
  for await (const text of linesOf(folder)) {
    if (++count > limits.outboxLines) break
    const read = parseWorkerLine(text)
    if ('line' in read && read.line.kind === 'usage') tokens.push(read.line.tokens)
    else if (remarks.length < remarksShown)
      remarks.push(
        'line' in read ? `Reported ${Object.values(read.line).join(': ')}` : `Refused a report: ${read.reason}`,
      )
  }
  const isWhole = tokens.length + remarks.length === count
  const cut = isWhole ? [] : [`Only ${plural(remarks.length, 'report')} kept here. All are in ${folder.files.outbox}`]
  return { tokens: sumOfKnown(tokens), remarks: [...remarks, ...cut] }
}

/** What a run's session came to, with secrets masked. */
export async function resultOf(world: World, run: Run, { exit, transcript }: Finished): Promise<RunResult> {
  const folder = runFolder(world, run.run)
  const printed = run.setting?.kind === 'command' ? await folder.tail(limits.resultChars, 'stdout') : undefined
  const result = world.mask(transcript.result ?? printed ?? '')
  const { tokens, remarks } = await readOutbox(folder)
  const cut =
    printed?.length === limits.resultChars ? [`Only the end is kept here. More of it is in ${folder.files.stdout}`] : []
  return {
    ...verdictOf(run, exit, transcript.succeeded, result),
    result,
    remarks: [...cut, ...remarks.map(world.mask), ...exit.denials.map((denial) => `Denied: ${denial}`)],
    usage: { ...transcript.usage, tokens: sumOfKnown([transcript.usage.tokens, tokens]) },
  }
}
