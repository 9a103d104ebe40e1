import prettyMs from 'pretty-ms'
import type { Usage } from '../../events/session.js'
import { bullet, prose, table } from '../../text/markdown.js'
import { printable } from '../../text/printable.js'
import { plural, shortTime } from '../../text/wording.js'
import type { Run } from './state.js'

/** The end of a run's id, which is the random part. */
export function shortRun(run: string): string {
  return run.slice(-6).toLowerCase()
}

export function costOf({ costUsd, tokens }: Usage): string {
  const parts = [costUsd !== null && `$${costUsd.toFixed(2)}`, tokens !== null && plural(tokens, 'token')]
  return parts.filter(Boolean).join(', ') || '-'
}

export function durationOf({ startedAt, endedAt, setting }: Run): string {
  if (!endedAt || !setting) return '-'
  return prettyMs(Math.max(0, Date.parse(endedAt) - Date.parse(startedAt)), { secondsDecimalDigits: 0 })
}

export function causeOf({ fire }: Run): string {
  if (!fire) return 'by hand'
  return `due ${shortTime(fire.due)}${fire.first === fire.due ? '' : `, and every fire since ${shortTime(fire.first)}`}`
}

export function documentPath({ slug, run, startedAt }: Run, outputDir: string): string {
  return `${outputDir}/${slug}/${startedAt.slice(0, 19).replaceAll(':', '')}Z-${shortRun(run)}.md`
}

/** Each machine has its own, so that two that share an automation never edit one file. */
export function historyPath(slug: string, outputDir: string, host: string): string {
  return `${outputDir}/${slug}/history-${host}.md`
}

export interface Yield {
  /** The agent's own Markdown. */
  result: string
  /** What it said through its outbox, and what it was not allowed to do. */
  remarks: string[]
}

export function renderOutput(run: Run, { result, remarks }: Yield): string {
  const facts = [
    `Status: ${run.status}${run.status === 'ok' ? '' : `, ${prose(run.reason)}`}`,
    `Started: ${shortTime(run.startedAt)} (${causeOf(run)})`,
    `Took: ${durationOf(run)}`,
    `Cost: ${costOf(run.usage).replace(/^-$/, 'not measured')}`,
    `Run: ${run.run}`,
    ...remarks.map(prose),
  ]
  return `${[`# ${prose(run.title)}`, printable(result).trim(), '---', facts.map(bullet).join('\n')].filter(Boolean).join('\n\n')}\n`
}

/** `runs` are oldest first. Documents in `folder`, where the history stands, are linked. */
export function renderHistory(slug: string, folder: string, runs: Run[]): string {
  const rows = runs.toReversed().map((run) => {
    const [started, document] = [shortTime(run.startedAt), run.document ?? '']
    const when = document.startsWith(folder) ? `[${started}](${document.slice(folder.length)})` : started
    return [when, run.status, causeOf(run), durationOf(run), costOf(run.usage), prose(run.reason)]
  })
  const header = ['Started', 'Status', 'Cause', 'Took', 'Cost', 'Result']
  return [
    `# Runs of ${prose(slug)}`,
    '',
    'Drawn from the ledger after every run.',
    '',
    ...table(header, rows),
    '',
  ].join('\n')
}
