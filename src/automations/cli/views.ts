import { columns, paint } from '../../cli/views/layout.js'
import { oneLine, printable } from '../../text/printable.js'
import { capital, plural, shortTime } from '../../text/wording.js'
import type { Automation, AutomationDetail } from '../commands/list.js'
import { causeOf, costOf, durationOf, shortRun } from '../projections/output.js'
import type { Run } from '../projections/state.js'
import type { Manifest, Pattern } from '../rules/approval.js'
import type { SharingState } from '../rules/sharing.js'

const runsShown = 10

const sharingWords: Record<SharingState, string> = {
  private: 'private',
  shared: 'shared',
  'shared-but-ignored': paint.yellow('marked shared but ignored'),
  'private-but-publishing': paint.yellow('marked private but publishing (repaired)'),
  'private-but-tracked': paint.red(paint.bold('MARKED PRIVATE BUT TRACKED')),
}

function indented(text: string): string[] {
  return printable(text)
    .split('\n')
    .map((line) => `  ${line}`.trimEnd())
}

function painted(state: Automation['state'] | Run['status']): string {
  if (state === 'ok' || state === 'ready') return paint.green(state)
  if (state === 'running' || state === 'disabled') return state
  return state === 'blocked' || state === 'missed' ? paint.yellow(state) : paint.red(state)
}

/** What a person should see to, each with its mend. */
export function troublesOf({ state, blocked, notices }: Automation): string[] {
  const lost = 'Its run has lost its supervisor. The next pass ends it, and records it as orphaned.'
  const refusal = blocked && (blocked.code === 'broken' ? blocked.reason : capital(blocked.reason))
  return [refusal ?? (state === 'orphaned' ? lost : []), notices].flat(2).map(printable)
}

export function listView(automations: Automation[]): string[] {
  const rows = automations.map(({ slug, state, sharing, when, next, lastRun }) => [
    oneLine(slug),
    painted(state),
    sharing ? sharingWords[sharing] : '-',
    when,
    next ? shortTime(next) : '-',
    lastRun ? `${lastRun.status} ${shortTime(lastRun.startedAt)}` : 'never',
  ])
  const troubles = automations.flatMap((it) =>
    troublesOf(it).map((trouble) => `${paint.bold(oneLine(it.slug))}: ${trouble}`),
  )
  return [
    ...columns([['automation', 'state', 'sharing', 'schedule', 'next', 'last run'], ...rows]),
    ...(troubles.length > 0 ? ['', ...troubles] : []),
  ]
}

export function runLine(run: Run): string {
  const spent = [durationOf(run), costOf(run.usage)].filter((part) => part !== '-')
  const facts = [shortTime(run.startedAt), causeOf(run), ...spent].join(', ')
  const why = run.status === 'ok' || run.reason === '' ? '' : `: ${oneLine(run.reason)}`
  return `${paint.bold(run.slug)} run ${shortRun(run.run)} (${facts}): ${painted(run.status)}${why}`
}

function runsView(runs: Run[]): string[] {
  const rows = runs.slice(0, runsShown).map((run) => {
    const undelivered = run.deliveries.flatMap(({ channel, error }) => (error ? ` (${channel} failed: ${error})` : []))
    const words = oneLine(run.reason + undelivered.join(''))
    return [shortRun(run.run), shortTime(run.startedAt), painted(run.status), durationOf(run), costOf(run.usage), words]
  })
  const earlier = runs.length > runsShown ? ` (the last ${runsShown}; --json has ${runs.length - runsShown} more)` : ''
  return runs.length === 0
    ? ['It has not run on this machine.']
    : [`Runs${earlier}`, ...columns(rows, process.stdout.columns)]
}

function settingsOf(manifest: Manifest, slug: string): string[][] {
  const { agent, model, effort, permissions, pattern } = manifest
  return [
    ['agent', oneLine([agent, model, effort, permissions].filter(Boolean).join(', '))],
    ['limits', `${manifest.timeoutMinutes} min a run, up to ${plural(manifest.catchupHours, 'hour')} late`],
    ['output', oneLine(`${manifest.outputDir}/${slug}/`)],
    ['notify', manifest.notify ? 'on' : 'off'],
    ['learning', manifest.learning ? `on, with ${plural(pattern.lessons.length, 'lesson')}` : 'off'],
  ]
}

export function showView(automation: AutomationDetail): string {
  const { slug, title, path, state, when, next, sharing, approved, approvedAt, manifest, runs } = automation
  const facts = [
    ['state', painted(state)],
    ['schedule', next ? `${when}; next at ${shortTime(next)}` : when],
    ['approved', approved && approvedAt ? shortTime(approvedAt) : 'no'],
    ['sharing', sharing ? sharingWords[sharing] : 'unknown'],
    ...(manifest ? settingsOf(manifest, slug) : []),
  ]
  const texts = Object.entries({ Prompt: manifest?.prompt, 'Output instructions': manifest?.outputInstructions })
  const paragraphs = [
    [`${paint.bold(oneLine(title))} (${oneLine(path)})`, ...columns(facts)],
    troublesOf(automation),
    ...texts.map(([heading, text]) => (text ? [heading, ...indented(text)] : [])),
    runsView(runs),
  ]
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')
}

export function patternView({ playbook, lessons }: Pattern): string[] {
  return [
    ...(playbook === '' ? ['It has no playbook.'] : ['Playbook', ...indented(playbook)]),
    ...(lessons.length === 0 ? ['It has no lessons.'] : ['Lessons, oldest first', ...lessons.map((it) => `  - ${it}`)]),
  ]
}
