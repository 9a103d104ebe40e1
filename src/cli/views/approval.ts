import { diffArrays } from 'diff'
import type { Proposal } from '../../commands/automations/approve.js'
import { isUnguarded } from '../../commands/sessions/agents.js'
import { oneLine, printable } from '../../projections/text.js'
import type { FieldChange } from '../../rules/automations/approval.js'
import { paint } from './layout.js'

const labelWidth = 15
/** Past this many changed lines, all of the old text is shown, then all of the new. */
const maxEditLength = 2000

/** A model reads characters that no terminal draws, so they are spelled out for the person who approves them. */
function linesOf(text: string | null): string[] {
  const spelledOut = text?.replace(
    /[^\P{C}\n\t]|\p{Default_Ignorable_Code_Point}/gu,
    (it) => `\\u{${it.codePointAt(0)?.toString(16)}}`,
  )
  return spelledOut === undefined ? [] : printable(spelledOut).split('\n')
}

function fieldView({ field, approved, current }: FieldChange, isFirst: boolean): string[] {
  const after = linesOf(current)
  const before = isFirst ? after : linesOf(approved)
  const parts = diffArrays(before, after, { maxEditLength }) ?? [
    { value: before, added: false, removed: true },
    { value: after, added: true, removed: false },
  ]
  const isText = field === 'prompt' || field === 'output instructions'
  const lines = parts.flatMap(({ value, added, removed }) =>
    value.map((line) => {
      const text = `${added ? '+' : removed ? '-' : ' '} ${isText ? '  ' : field.padEnd(labelWidth)}${line}`.trimEnd()
      if (field === 'permissions' && !removed && isUnguarded(line)) {
        return paint.red(paint.bold(`${text}: NOTHING ASKS OR CONFINES IT. It can do whatever you can.`))
      }
      return added ? paint.green(text) : removed ? paint.red(text) : text
    }),
  )
  return isText ? [`  ${field}`, ...lines] : lines
}

/** Every field that the approval covers, with what changed since the last one. */
export function approvalView({ found, fields, isFirst }: Proposal): string {
  const heading = `${paint.bold(oneLine(found.manifest.title))} will run with nobody watching, as you, in ${oneLine(found.mind)}:`
  const schedule = fields.filter(({ field }) => field === 'schedule')
  const ordered = [...schedule, ...fields.filter((field) => !schedule.includes(field))]
  return [heading, ...ordered.flatMap((field) => fieldView(field, isFirst))].join('\n')
}
