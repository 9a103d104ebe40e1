import { oneLine } from '../../text/printable.js'
import { plainLinesOf } from '../line-ends.js'
import { fieldOf } from '../markdown.js'

interface Proposal {
  title: string
  text?: string | undefined
  witness?: string | undefined
  consequence?: string | undefined
  lane?: string | undefined
  repos?: string | undefined
}

/** A task that a worker proposes. Each of its values is one line, and its text stands below the header's end. */
export function renderProposedDraft(proposal: Proposal, origin: string): string {
  const header = Object.entries({
    Status: 'proposed',
    Consequence: proposal.consequence,
    Witness: proposal.witness,
    Lane: proposal.lane,
    Repos: proposal.repos,
    Origin: origin,
  }).flatMap(([key, value = '']) => (oneLine(value) === '' ? [] : [`${key}: ${oneLine(value)}`]))
  // Quoted as well, for whatever else reads tasks with a plain search for `Key:`.
  const body = plainLinesOf((proposal.text ?? proposal.title).replaceAll('\0', '\ufffd')).map((line) =>
    fieldOf(line) && /^[A-Z][\w-]*:/.test(line) ? `> ${line}` : line,
  )
  return [`# ${oneLine(proposal.title) || 'Untitled'}`, '', ...header, '', '## Proposal', '', ...body, ''].join('\n')
}
