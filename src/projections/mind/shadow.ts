import { cell, code, link, prose, table } from '../../text/markdown.js'
import { clauses, shortCommit } from '../../text/wording.js'
import { proofOf } from '../evidence/proof.js'
import type { Merge, Shift } from '../shift/state.js'
import { type Changes, type MindView, obstacleAt } from './view.js'

export const shadowLog = 'autonomy_log.md'

const header = ['Date', 'Task and PR', 'Brief', 'Gates', 'Human action', 'Merge actor', 'Read by human']
const [headerLine = '', ruleLine = ''] = table(header, [])
const [actionColumn, readColumn] = [header.indexOf('Human action'), header.indexOf('Read by human')]
const unread = { action: 'none', read: 'no' }

/** What finds a merge's row again, however the table has been padded or sorted since. */
function keyOf(merge: Merge): string {
  return cell(`${code(merge.task)} as ${code(shortCommit(merge.commit))}`)
}

function gatesOf(shift: Shift, { task, head, reservation }: Merge): string {
  const record = shift.tasks.get(task)
  // The row is written once, before any hunk is tried.
  const facts = record ? proofOf(shift, record).facts.filter(({ kind }) => kind !== 'hunks') : []
  const controls = facts.map(({ short }) => short && prose(short))
  const covered = reservation?.heart?.covered.length ? ', acknowledged' : ''
  const heart = reservation?.heart ? `Heart ${prose(reservation.heart.verdict)}${covered}` : 'no Heart'
  return clauses(
    `tier ${record?.document.tier}`,
    `witness passed on ${code(shortCommit(reservation?.candidate ?? head))}`,
    ...controls,
    'checks green',
    heart,
  )
}

function reviewOf(shift: Shift, merge: Merge): typeof unread {
  if (merge.reverted) return { action: merge.reverted.commit ? 'reverted' : 'revert proposed', read: 'yes' }
  const reviewed = shift.tasks.get(merge.task)?.reviewed
  return reviewed ? { action: reviewed === 'skipped' ? 'none' : reviewed, read: 'yes' } : unread
}

function rowOf(shift: Shift, merge: Merge): string {
  const { action, read } = reviewOf(shift, merge)
  const request = merge.pullRequest && link(`PR ${merge.pullRequest.number}`, merge.pullRequest.url)
  const change = `${keyOf(merge)}, ${cell(request ?? `no PR in ${code(merge.repo)}`)}`
  const cells = [merge.at.slice(0, 10), change, cell(code(shift.slot)), cell(gatesOf(shift, merge))]
  return `| ${[...cells, action, merge.by, read].join(' | ')} |`
}

/** Only the two cells of the review are rewritten, so remarks in the others stay. */
function reviewedRow(row: string, review: typeof unread): string {
  const cells = row.split(/(?<!\\)\|/)
  if (review === unread || cells.length <= header.length + 1) return row
  for (const [column, text] of [[actionColumn, review.action] as const, [readColumn, review.read] as const]) {
    if (!cells[column + 1]?.trim().startsWith(text)) cells[column + 1] = ` ${text} `
  }
  return cells.join('|')
}

function withRow(lines: string[], row: string): string[] {
  const squeezed = (line: string): string => line.replace(/\s/g, '').toLowerCase()
  const start = lines.findLastIndex((line) => squeezed(line).startsWith(squeezed(headerLine)))
  if (start < 0) return [...lines, '', '## Shadow window', '', headerLine, ruleLine, row]
  const end = lines.findIndex((line, index) => index > start && !line.trimStart().startsWith('|'))
  return lines.toSpliced(end < 0 ? lines.length : end, 0, row)
}

function withRows(shift: Shift, merges: Merge[], log: string): string {
  const newline = log.includes('\r\n') ? '\r\n' : '\n'
  const original = log.replace(/\r?\n$/, '').split(newline)
  let lines = [...original]
  for (const merge of merges) {
    const index = lines.findIndex((line) => line.includes(keyOf(merge)))
    const row = lines[index]
    lines = row ? lines.with(index, reviewedRow(row, reviewOf(shift, merge))) : withRow(lines, rowOf(shift, merge))
  }
  return lines.join() === original.join() ? log : lines.join(newline) + newline
}

/** One row in the Shadow window for each merge that no person made. */
export async function recordMerges(shift: Shift, view: MindView): Promise<Changes> {
  const merges = shift.merges.filter(({ by }) => by === 'watcher')
  if (merges.length === 0) return { edits: [], problems: [] }
  const log = (await view.read(shadowLog)) ?? '# Autonomy log\n'
  const text = withRows(shift, merges, log)
  if (text === log) return { edits: [], problems: [] }
  const garbled = log.includes('\ufffd') ? `${shadowLog} is not UTF-8; save it as UTF-8 and push it` : undefined
  const reason = obstacleAt(view, shadowLog) ?? garbled
  if (reason === undefined) return { edits: [{ path: shadowLog, text }], problems: [] }
  const waiting = merges.filter((merge) => withRows(shift, [merge], log) !== log)
  return { edits: [], problems: waiting.map(({ task }) => ({ task, reason, shadowRow: true })) }
}
