import { agendaOf } from '../../projections/digest/agenda.js'
import { sectionsOf } from '../../projections/digest/sections.js'
import type { Shift } from '../../projections/shift/state.js'
import { clip, oneLine } from '../../text/printable.js'
import { commandLine } from '../../text/shell.js'
import { capital, plural } from '../../text/wording.js'
import { columns, paint, wrapped } from './layout.js'
import { localTimes } from './local-time.js'
import { plainText } from './proof.js'

const findingsShown = 5

/** The digest on one screen. In a terminal, the proofs would scroll the decisions out of sight. */
export function digestView(shift: Shift, width: number): string {
  const sections = new Map(sectionsOf(shift).map((section) => [section.name, section]))
  const linesOf = (name: 'findings' | 'counters'): string[] =>
    sections.get(name)?.entries.map((entry) => oneLine(localTimes(entry).replace(/^- /, ''))) ?? []
  const [opening = ''] = sections.get('agenda')?.head.split('\n') ?? []
  const rows = agendaOf(shift).map(({ next, task, what }) => [
    paint.bold(capital(next)),
    oneLine(localTimes(task === null ? what : `${task}: ${what}`)),
  ])
  const findings = linesOf('findings').map((text) =>
    `  ${wrapped(plainText(clip(text, 2 * width)), width - 2)}`.replaceAll('\n', '\n  '),
  )
  const more = findings.length - findingsShown
  const whole = `\`${commandLine('digest', shift.slot, '--full')}\` has every command and proof`
  return [
    wrapped(plainText(localTimes(opening)), width),
    ...(rows.length > 0 ? columns(rows, width) : ['Nothing needs you.']),
    ...(findings.length > 0 ? [paint.bold('Worth knowing'), ...findings.slice(0, findingsShown)] : []),
    ...(more > 0 ? [`  and ${plural(more, 'more thing')}`] : []),
    wrapped(linesOf('counters').map(plainText).join(' · '), width),
    wrapped(`\`${commandLine('review')}\` takes you through these. ${whole}.`, width),
  ].join('\n')
}
