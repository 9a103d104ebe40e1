import { limits } from '../../limits.js'
import { clip, oneLine } from '../../text/printable.js'
import type { Evidence } from '../events.js'
import type { Session } from '../projections/sessions.js'

export type Finding = Pick<Evidence, 'kind' | 'text'>

const bullet = /^\s*(?:[-*+•]|\d{1,3}[.)])\s+/
const nothing = /^(?:none|nothing|n\/?a|nil|no|-+)(?: (?:else|known|of note|that i know of))?$|^$/i
const labels: [Finding['kind'], RegExp][] = [
  ['unchecked', /^(?:not checked|not tested|unchecked|untested)$/i],
  ['idea', /^(?:(?:reported )?ideas?|suggestions?|follow[- ]?ups?)$/i],
  ['failure', /^(?:failed|failures?)$/i],
]

function kindOf(label: string): Finding['kind'] | undefined {
  return labels.find(([, pattern]) => pattern.test(label.replace(/[*_:#]/g, '').trim()))?.[0]
}

/** `Not checked: Windows paths`, as a finding of that kind. */
function labelledIn(line: string): Finding | undefined {
  const [, label = '', text = ''] = /^([^:]{1,24}):[*_\s]*(\S.*)$/.exec(line) ?? []
  const kind = kindOf(label)
  return kind && { kind, text }
}

/** One line from a person or a command. Without a label it is an idea. */
export function findingIn(line: string): Finding {
  return labelledIn(oneLine(line)) ?? { kind: 'idea', text: oneLine(line) }
}

/** What a report labels, line by line or in the list under a heading. */
function findingsInReport(report: string): Finding[] {
  let section: Finding['kind'] | undefined
  return report.split(/\r\n?|\n/).flatMap((written): Finding | [] => {
    const line = oneLine(written.replace(bullet, '').replace(/\\(?=[*_[\]<~$`])/g, ''))
    const isListed = bullet.test(written)
    if (line !== '' && !isListed && !/^\s/.test(written)) section = kindOf(line)
    return labelledIn(line) ?? (section && isListed ? { kind: section, text: line } : [])
  })
}

/** Commas part a list of short things, but not the clauses of a sentence. */
function gapsIn(notChecked: string): string[] {
  return notChecked
    .split(/[\r\n]+/)
    .flatMap((line) => line.replace(bullet, '').split(/;|(?<=[a-z]{3}[.!])\s+(?=[A-Z])/))
    .flatMap((sentence) => {
      const parts = sentence.split(/,\s+(?:(?:and|or)\s+)?/)
      return parts.every((part) => part.trim().split(/\s+/).length <= 4 && !/^\s*I\b|[()]/.test(part))
        ? parts
        : sentence
    })
    .map((gap) =>
      oneLine(gap).replace(/^(?:I )?(?:did ?n[o']t|could ?n[o']t|have ?n[o']t) (?:check|test|try|verify)\w* /i, ''),
    )
}

/** The line of an output that names the fault says more than the exit status does, and recurs with it. */
function causeOf({ reason, output }: Session['failures'][number]): string {
  const lines = output
    .split(/\r\n?|\n/)
    .map(oneLine)
    .filter(Boolean)
  const fault =
    lines.findLast((line) => /(?:error|exception|fatal|panic)\w*(?: ?\[?\w*\]?)?:/i.test(line)) ??
    lines.find((line) => /\b(?:fail(?:ed|s)?|not ok|denied|refused|not found|no such|cannot|timed out)\b/i.test(line))
  return fault ?? (lines.length === 0 ? reason : `${reason}; last, ${lines.at(-1)}`)
}

/** The built-in `reflect`: a session's ideas, what it left unchecked, and how it failed. */
export function findingsOf(session: Session): Finding[] {
  const said: Finding[] = [
    ...session.ideas.map((text): Finding => ({ kind: 'idea', text })),
    ...session.notChecked.map((text): Finding => ({ kind: 'unchecked', text })),
    ...findingsInReport(session.text),
  ]
  return [
    ...session.failures.map((failure): Finding => ({ kind: 'failure', text: causeOf(failure) })),
    ...said.flatMap(({ kind, text }) =>
      (kind === 'unchecked' ? gapsIn(text) : [text]).map((it) => ({ kind, text: it })),
    ),
  ]
}

/** Findings with where they came from: each once, on one bounded line, and none that says "none". */
export function evidenceFrom({ origin, voice, repos, outputs }: Session, findings: Finding[]): Evidence[] {
  const tidy = findings.map(({ kind, text }) => ({
    kind,
    text: clip(oneLine(text).replace(/\.$/, ''), limits.itemChars),
  }))
  const distinct = new Map(tidy.map((finding) => [finding.text.toLowerCase(), finding]))
  return [...distinct.values()]
    .filter(({ text }) => !nothing.test(text))
    .map((finding) => ({ ...finding, origin, voice, repos, outputs }))
}
