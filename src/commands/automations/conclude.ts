import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Mind } from '../../adapters/ports/mind.js'
import { messageOf } from '../../failure.js'
import { documentPath, historyPath, renderHistory, renderOutput } from '../../projections/automations/documents.js'
import { type AutomationRef, findRun, type Run } from '../../projections/automations/state.js'
import { isoTime } from '../../projections/text.js'
import { failed, type Verdict } from '../../rules/automations/verdict.js'
import type { Finished } from '../sessions/read-session.js'
import type { World } from '../world.js'
import { automationsOf, recordNow } from './journal.js'
import { guardOutput } from './privacy.js'
import { type RunResult, resultOf } from './result.js'
import { runFolder } from './runs.js'

/** What the manifest said of notifying when the run began. It is kept in the run's folder, for whoever ends the run. */
export interface Announcement {
  notify: boolean
  /** In place of the result's opening sentence, unless empty. */
  text: string
}

/** A run, and who is recording its end. */
export interface Closing {
  world: World
  mind: Mind
  run: Run
  actor: string
}

async function writeOutput({ world, mind, run }: Closing, result: RunResult): Promise<string | null> {
  if (!run.setting) return null
  const path = documentPath(run, run.setting.outputDir)
  const text = renderOutput({ ...run, ...result, endedAt: isoTime(world.clock.now()) }, result)
  await guardOutput(world, mind, run.slug)
  await world.automationFiles(run.mind).edit(path, () => text)
  return path
}

/** Draws an automation's history beside its outputs. `guardOutput` must have seen to that folder. */
export async function writeHistory(world: World, ref: AutomationRef): Promise<void> {
  const { approval, runs } = await recordNow(world, ref)
  if (!approval) return
  const { outputDir } = approval.terms
  const text = renderHistory(ref.slug, `${outputDir}/${ref.slug}/`, runs)
  await world.automationFiles(ref.mind).edit(historyPath(ref.slug, outputDir, world.host), () => text)
}

/** `run.ended` is the intent: only its one writer gets here, and a notification cut short is not sent again. */
async function announce(
  { world, mind, run, actor }: Closing,
  { status, reason }: Verdict,
  document: string | null,
): Promise<void> {
  const job = (await runFolder(world, run.run)
    .job()
    .catch(() => undefined)) as Announcement | undefined
  const killed = findRun(automationsOf(world).lastKnown(), run)?.killed
  if (job?.notify === false || killed || (await world.home.stopFile())) return
  const isOk = status === 'ok'
  const deliveries = await world.notify(await mind.config(), {
    title: run.title,
    text: world.mask(isOk ? job?.text || reason : `Failed: ${reason}`),
    urgent: !isOk,
    ...(document && { link: pathToFileURL(join(run.mind, document)).href }),
  })
  if (deliveries.length === 0) return
  const data = { mind: run.mind, slug: run.slug, run: run.run, deliveries }
  await automationsOf(world).transact(actor, () => [{ type: 'run.notified', data }])
}

/** Ends a live run: its document, its status, its history, its notification. `outcome` may be why it never started. */
export async function conclude(closing: Closing, outcome: Finished | Verdict): Promise<void> {
  const { world, run, actor } = closing
  const result =
    'exit' in outcome ? await resultOf(world, run, outcome) : { ...outcome, result: '', remarks: [], usage: run.usage }
  const written = await writeOutput(closing, result).then(
    (document) => ({ ...result, document }),
    (error) => {
      const verdict =
        result.status === 'ok' && failed(`its result is only in ${runFolder(world, run.run).path}: ${messageOf(error)}`)
      return { ...result, ...verdict, document: null }
    },
  )
  const { status, reason, usage, document } = written
  const data = { mind: run.mind, slug: run.slug, run: run.run, status, reason, usage, document }
  const ended = await automationsOf(world).transact(actor, ({ live }) =>
    live?.run === run.run ? [{ type: 'run.ended', data }] : [],
  )
  if (ended.length === 0) return
  const warn = (error: unknown): void => world.warn(messageOf(error))
  if (document) await writeHistory(world, run).catch(warn)
  await announce(closing, written, document).catch(warn)
}
