import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { SessionFolder } from '../../adapters/ports/home.js'
import type { Mind } from '../../adapters/ports/mind.js'
import type { Finished } from '../../commands/lease/session.js'
import type { Ports } from '../../commands/ports.js'
import { parseWorkerLine } from '../../documents/worker-line.js'
import type { Usage } from '../../events/session.js'
import { messageOf } from '../../failure.js'
import { limits } from '../../limits.js'
import { describeBlocked } from '../../projections/digest/sandbox.js'
import { sumOfKnown } from '../../projections/shift/spending.js'
import { isoTime, plural } from '../../text/wording.js'
import { documentPath, historyPath, renderHistory, renderOutput, type Yield } from '../projections/output.js'
import { type AutomationRef, findRun, type Run } from '../projections/state.js'
import { failed, type Verdict, verdictOf } from '../rules/verdict.js'
import { guardOutput } from './privacy.js'
import { automationsOf, recordNow, runFolder } from './runs.js'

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
export async function resultOf(ports: Ports, run: Run, { exit, transcript }: Finished): Promise<RunResult> {
  const folder = runFolder(ports, run.run)
  const printed = run.setting?.kind === 'command' ? await folder.tail(limits.resultChars, 'stdout') : undefined
  const result = ports.mask(transcript.result ?? printed ?? '')
  const { tokens, remarks } = await readOutbox(folder)
  const blocked = describeBlocked(exit.blocked)
  const cut =
    printed?.length === limits.resultChars ? [`Only the end is kept here. More of it is in ${folder.files.stdout}`] : []
  return {
    ...verdictOf(run, exit, transcript.succeeded, result),
    result,
    remarks: [
      ...cut,
      ...remarks.map(ports.mask),
      ...exit.denials.map((denial) => `Denied: ${denial}`),
      ...(blocked ? [ports.mask(`It ${blocked}`)] : []),
    ],
    usage: { ...transcript.usage, tokens: sumOfKnown([transcript.usage.tokens, tokens]) },
  }
}

/** What the manifest said of notifying when the run began. It is kept in the run's folder, for whoever ends the run. */
export interface Announcement {
  notify: boolean
  /** In place of the result's opening sentence, unless empty. */
  text: string
}

/** A run, and who is recording its end. */
export interface Closing {
  ports: Ports
  mind: Mind
  run: Run
  actor: string
}

async function writeOutput({ ports, mind, run }: Closing, result: RunResult): Promise<string | null> {
  if (!run.setting) return null
  const path = documentPath(run, run.setting.outputDir)
  const text = renderOutput({ ...run, ...result, endedAt: isoTime(ports.clock.now()) }, result)
  await guardOutput(ports, mind, run.slug)
  await ports.automationFiles(run.mind).edit(path, () => text)
  return path
}

/** Draws an automation's history beside its outputs. `guardOutput` must have seen to that folder. */
export async function writeHistory(ports: Ports, ref: AutomationRef): Promise<void> {
  const { approval, runs } = await recordNow(ports, ref)
  if (!approval) return
  const { outputDir } = approval.terms
  const text = renderHistory(ref.slug, `${outputDir}/${ref.slug}/`, runs)
  await ports.automationFiles(ref.mind).edit(historyPath(ref.slug, outputDir, ports.host), () => text)
}

/** `run.ended` is the intent: only its one writer gets here, and a notification cut short is not sent again. */
async function announce(
  { ports, mind, run, actor }: Closing,
  { status, reason }: Verdict,
  document: string | null,
): Promise<void> {
  const job = (await runFolder(ports, run.run)
    .job()
    .catch(() => undefined)) as Announcement | undefined
  const killed = findRun(automationsOf(ports).lastKnown(), run)?.killed
  if (job?.notify === false || killed || (await ports.home.stopFile())) return
  const isOk = status === 'ok'
  const deliveries = await ports.notify(await mind.config(), {
    title: run.title,
    text: ports.mask(isOk ? job?.text || reason : `Failed: ${reason}`),
    urgent: !isOk,
    ...(document && { link: pathToFileURL(join(run.mind, document)).href }),
  })
  if (deliveries.length === 0) return
  const data = { mind: run.mind, slug: run.slug, run: run.run, deliveries }
  await automationsOf(ports).transact(actor, () => [{ type: 'run.notified', data }])
}

/** Ends a live run: its document, its status, its history, its notification. `outcome` may be why it never started. */
export async function conclude(closing: Closing, outcome: Finished | Verdict): Promise<void> {
  const { ports, run, actor } = closing
  const result =
    'exit' in outcome ? await resultOf(ports, run, outcome) : { ...outcome, result: '', remarks: [], usage: run.usage }
  const written = await writeOutput(closing, result).then(
    (document) => ({ ...result, document }),
    (error) => {
      const verdict =
        result.status === 'ok' && failed(`its result is only in ${runFolder(ports, run.run).path}: ${messageOf(error)}`)
      return { ...result, ...verdict, document: null }
    },
  )
  const { status, reason, usage, document } = written
  const data = { mind: run.mind, slug: run.slug, run: run.run, status, reason, usage, document }
  const ended = await automationsOf(ports).transact(actor, ({ live }) =>
    live?.run === run.run ? [{ type: 'run.ended', data }] : [],
  )
  if (ended.length === 0) return
  const warn = (error: unknown): void => ports.warn(messageOf(error))
  if (document) await writeHistory(ports, run).catch(warn)
  await announce(closing, written, document).catch(warn)
}
