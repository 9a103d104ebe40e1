import type { AuditReport } from '../../commands/audit.js'
import type { Verification } from '../../store/verify.js'
import { oneLine, printable } from '../../text/printable.js'
import { plural } from '../../text/wording.js'
import { columns, paint } from './layout.js'

export function verifyView(ledger: string, { ok, events, head, line, reason }: Verification, anchors: number): string {
  if (!ok) return printable(`${ledger}:${line}: ${reason}`)
  const anchored = anchors > 0 ? `\nIt agrees with ${plural(anchors, 'commit')} in the Mind.` : ''
  return `The chain holds: ${plural(events, 'event')}, head ${head.seq}:${head.hash}${anchored}`
}

function verdictView({ ok, events, anchors, findings }: AuditReport): string {
  const scope = `${plural(events, 'event')}${anchors > 0 ? `, checked against ${plural(anchors, 'commit')} in the Mind` : ''}`
  if (ok) return `${paint.green('Clean')}: the chain and every rule hold over ${scope}.`
  const rows = findings.map(({ seq, rule, message }) => [`#${seq}`, rule, oneLine(message)])
  return [`${paint.red(plural(findings.length, 'finding'))} in ${scope}:`, ...columns(rows)].join('\n')
}

export function auditView(report: AuditReport): string {
  const { unconfined } = report
  if (!unconfined) return verdictView(report)
  const tasks = oneLine([...new Set(unconfined.map(({ task }) => task))].join(', '))
  return `${verdictView(report)}\n${plural(unconfined.length, 'run')} had no sandbox, for ${tasks}.`
}
