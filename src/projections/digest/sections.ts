import { bullet, code, prose, table } from '../../text/markdown.js'
import { clip } from '../../text/printable.js'
import { commandLine } from '../../text/shell.js'
import { capital, clauses, grouped, plural, shortTime } from '../../text/wording.js'
import { actualMinutes, capsOf, countersOf, type Meter } from '../shift/counters.js'
import { isDropped } from '../shift/lookups.js'
import { standingsOf, type TaskStanding } from '../shift/standing.js'
import type { Shift, TaskRecord } from '../shift/state.js'
import { planOf } from '../shift/task-status.js'
import { type AgendaItem, agendaOf } from './agenda.js'
import { costOfMerged, costWords } from './cost.js'
import { crashesOf } from './evidence.js'
import { findingsOf } from './findings.js'
import { proofMarkdownOf } from './proof-markdown.js'

/** A part of the digest. It stays valid Markdown when entries are dropped from its end. */
export interface Section {
  name: 'agenda' | 'findings' | 'brief' | 'backlog' | 'proofs' | 'counters' | 'skipped'
  head: string
  entries: string[]
}

/** The Markdown image of a task's figure, where the digest can show one. */
type ImageOf = (task: TaskRecord) => string | undefined

const lineChars = 600
const namesPerLine = 40

const line = (text: string): string => prose(clip(text, lineChars))
const about = (task: string | null, text: string): string =>
  task === null ? line(capital(text)) : `${code(task)}: ${line(text)}`

function listSection(name: Section['name'], title: string, items: string[]): Section {
  return { name, head: `### ${title}\n`, entries: items.map(bullet) }
}

function headline(shift: Shift, agenda: AgendaItem[], statuses: TaskStanding[]): string {
  const slot = `Shift ${code(shift.slot)}`
  if (shift.closed) return `${slot} closed at ${shortTime(shift.closed.at)}: ${line(shift.closed.reason)}`
  const listed = new Set(agenda.map((item) => item.task))
  const underWay = statuses.filter(
    ({ id, state, standing }) => state !== 'skipped' && standing !== 'dropped' && !listed.has(id),
  ).length
  const rest = underWay > 0 ? `, with ${plural(underWay, 'task')} running or waiting` : ''
  return `${slot} is ${shift.stop ? 'stopped' : 'open'}${rest}. It ends at ${shortTime(shift.brief.reviewAt)}`
}

/** Such as "2 merged, 1 failing". */
function tallyOf(statuses: TaskStanding[]): string {
  const begun = statuses.filter(({ state }) => state !== 'skipped').map(({ standing }) => standing)
  const counts = [...new Set(begun)].map(
    (standing) => `${grouped(begun.filter((it) => it === standing).length)} ${standing}`,
  )
  return begun.length > 1 ? ` Of ${plural(begun.length, 'task')}: ${counts.join(', ')}.` : ''
}

function agendaSection(shift: Shift, agenda: AgendaItem[], statuses: TaskStanding[]): Section {
  const opening = headline(shift, agenda, statuses).replace(/\.?$/, '.') + (shift.closed ? tallyOf(statuses) : '')
  if (agenda.length === 0) return { name: 'agenda', head: `${opening}\n`, entries: ['Nothing needs you.'] }
  const rows = agenda.map(({ next, task, what, command }) => [
    `**${capital(next)}**`,
    about(task, what),
    command ? `${next === 'done' ? 'To undo: ' : ''}${code(command)}` : '',
  ])
  const [header, rule, ...entries] = table(['Next', 'What', 'Command'], rows)
  return { name: 'agenda', head: `${opening}\n\n${header}\n${rule}`, entries }
}

/** Who worked on a task, unless that was the shift's usual worker alone. */
function workersOf({ leases }: Shift, { id, document }: TaskRecord): string | undefined {
  const agents = [...leases.values()].flatMap(
    ({ task, role, agent }) => (task === id && role === 'work' && agent) || [],
  )
  if (!agents.some(({ insteadOf }) => insteadOf ?? document.agent)) return undefined
  const names = agents.map(({ name, insteadOf }) => (insteadOf ? `${name} while ${insteadOf} was paused` : name))
  return line(`by ${[...new Set(names)].join(', then ')}`)
}

function workSections(shift: Shift, statuses: TaskStanding[]): Section[] {
  const plan = planOf(shift)
  const lines = (source: TaskRecord['source']) =>
    statuses.flatMap(({ id, state, standing, reason }) => {
      const task = shift.tasks.get(id)
      if (state === 'skipped' || (task ?? plan.get(id))?.source !== source) return []
      if (!task) return about(id, `waiting (${reason})`)
      const progress = clauses(
        standing,
        task.dropped?.text && line(task.dropped.text),
        workersOf(shift, task),
        crashesOf(task),
      )
      return `${code(id)}: ${line(task.document.title)} (${progress})${source === 'backlog' ? `. Why: ${line(task.reason)}` : ''}`
    })
  const goals = shift.brief.goals.map((goal) => `Goal: ${line(goal.replace(/^\d+[.)] /, ''))}`)
  return [
    listSection('brief', 'Tasks in the brief', [...goals, ...lines('named')]),
    listSection('backlog', 'Backlog picks', lines('backlog')),
  ]
}

function proofSection(shift: Shift, agenda: AgendaItem[], imageOf?: ImageOf): Section {
  const ids = new Set([...agenda.map((item) => item.task), ...shift.tasks.keys()])
  const tasks = [...ids].flatMap((id) => shift.tasks.get(id ?? '') ?? []).filter((task) => !isDropped(task))
  const entries = tasks.map((task) => `\n${proofMarkdownOf(shift, task, { image: imageOf?.(task) })}`)
  return { name: 'proofs', head: '### Proofs', entries }
}

const outOf = (used: number, { limit }: Meter): string =>
  grouped(used) + (limit === null ? '' : ` of ${grouped(limit)}`)

const some = (name: string, count: number): string | false => count > 0 && `${name}: ${grouped(count)}`

function counterSection(shift: Shift): Section {
  const counters = countersOf(shift)
  const caps = capsOf(shift)
  const actual = actualMinutes(shift)
  const tokens = counters.tokens === null ? 'not measured' : outOf(counters.tokens, caps.tokens)
  const others = clauses(
    some('alerts', counters.pushes),
    some('drafts filed', counters.draftsFiled),
    some('cluster jobs', counters.packetsSent),
  )
  return listSection('counters', 'Counters', [
    clauses(
      `Merges: ${counters.merges}`,
      `unattended: ${outOf(counters.glanceAutoMerges, caps.merges)}`,
      some('reverts', counters.reverts),
    ),
    clauses(`Sessions: ${outOf(counters.sessions, caps.sessions)}`, some('workers crashed', counters.workersCrashed)),
    `Tokens: ${tokens}; cost: ${costWords(shift)}`,
    ...costOfMerged(shift),
    ...(others ? [capital(others)] : []),
    `Review minutes: ${grouped(counters.reviewMinutesPlanned)} planned${actual === null ? '' : `, ${grouped(actual)} taken`}`,
  ])
}

/** Tasks that share a reason share a line, since a backlog may hold hundreds. */
function skippedSection(shift: Shift, statuses: TaskStanding[]): Section {
  const lines: { reason: string; names: string[] }[] = []
  const lastByReason = new Map<string, string[]>()
  for (const { id, reason } of statuses.filter(({ state }) => state === 'skipped')) {
    const known = lastByReason.get(reason)
    const names = known && known.length < namesPerLine ? known : []
    if (names !== known) lines.push({ reason, names })
    names.push(code(id))
    lastByReason.set(reason, names)
  }
  const unlisted = Math.max(0, ...[...shift.hosts.values()].map((host) => host.unlisted))
  const plan = code(commandLine('plan', shift.briefPath))
  return listSection('skipped', 'Skipped', [
    ...lines.map(({ reason, names }) => `${names.join(', ')}: ${line(reason)}`),
    ...(unlisted > 0 ? [`${plural(unlisted, 'other draft')}, not reached by the brief; ${plan} says why`] : []),
  ])
}

/** The digest's parts in reading order. None depends on the ledger's head, a tick or the Mind's layout. */
export function sectionsOf(shift: Shift, imageOf?: ImageOf): Section[] {
  const agenda = agendaOf(shift)
  const statuses = standingsOf(shift)
  const findings = findingsOf(shift).map(({ task, text }) => about(task, text))
  return [
    agendaSection(shift, agenda, statuses),
    listSection('findings', 'Worth knowing', findings),
    ...workSections(shift, statuses),
    counterSection(shift),
    skippedSection(
      shift,
      statuses.filter(({ id }) => !agenda.some(({ task }) => task === id)),
    ),
    proofSection(shift, agenda, imageOf),
  ]
}

export function markdownOf(sections: Section[]): string {
  const filled = sections.filter((section) => section.entries.length > 0)
  return `${filled.map(({ head, entries }) => [head, ...entries].join('\n')).join('\n\n')}\n`
}
