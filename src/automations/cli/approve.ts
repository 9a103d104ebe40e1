import { diffArrays } from 'diff'
import type { Handler } from '../../cli/command.js'
import { openDialogue, requirePerson } from '../../cli/dialogue.js'
import { paint } from '../../cli/views/layout.js'
import { isUnguarded } from '../../commands/lease/agents.js'
import { Failure } from '../../failure.js'
import { oneLine, printable } from '../../text/printable.js'
import { automationCommand } from '../../text/shell.js'
import { grantApproval, type Proposal, propose } from '../commands/approve.js'
import { findAutomation } from '../commands/manifests.js'
import { keepPrivate } from '../commands/privacy.js'
import type { FieldChange } from '../rules/approval.js'
import { subjectOf, timerAdvice } from './find.js'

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

async function agrees(): Promise<boolean> {
  const dialogue = openDialogue(process.stderr)
  const answer = await dialogue.ask('Approve this? [y/N]')
  dialogue.close()
  return /^y(?:es)?$/i.test(answer ?? '')
}

export const handler: Handler = async (call) => {
  requirePerson('approve an automation')
  const { ports, mind, slug } = await subjectOf(call)
  const candidate = await findAutomation(ports, mind, slug)
  // It may be written by hand, and this the first look at it.
  await keepPrivate(ports, candidate)
  const proposal = await propose(ports, candidate)
  const { fields, isNews, found } = proposal
  const json = { ok: true, slug, changed: isNews, fields }
  if (!isNews) return { json, text: `${slug} is approved as it stands.` }
  const view = approvalView(proposal)
  if (!call.options.yes) {
    process.stderr.write(`${view}\n\n`)
    const mend = `There is no terminal to ask in. To approve this, run \`${automationCommand('approve', slug)} --yes\`.`
    if (!process.stdin.isTTY) throw new Failure('unconfirmed', mend, { fields })
    if (!(await agrees())) throw new Failure('declined', `${slug} was not approved.`)
  }
  await grantApproval(ports, proposal)
  const advice = found.manifest.schedule ? await timerAdvice(ports, mind) : []
  return {
    json,
    text: [...(call.options.yes ? [view, ''] : []), `Approved ${slug} on this machine.`, ...advice].join('\n'),
  }
}
