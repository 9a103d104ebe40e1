import { witnessCommandOf } from '../../events/task.js'
import { bullet, code, fence, link, prose } from '../../text/markdown.js'
import { clip, clipStart } from '../../text/printable.js'
import { capital, grouped, plural, shortCommit } from '../../text/wording.js'
import { threadItems } from '../comments/view.js'
import { excerptOf, namesFailure } from '../evidence/excerpt.js'
import { hunkLinesIn } from '../evidence/hunk-lines.js'
import {
  checksOf,
  currentCheck,
  currentStatus,
  currentWitness,
  uncheckedCommits,
  whyStale,
  whyUnwitnessed,
} from '../evidence/lookups.js'
import { factNames, type Proof, placeOf, proofOf, readingOf } from '../evidence/proof.js'
import { whyUnmerged } from '../merge/stack.js'
import { taskCommand } from '../review/commands.js'
import type { Change, Shift, TaskRecord } from '../shift/state.js'
import { crashCause, keptFilesOf } from './evidence.js'

/** What keeps a proof to one screen. The ledger has every word. */
const screen = { lineChars: 400, outputLines: 8, outputChars: 800, decisions: 3, listed: 6, hunkLines: 18 }

const line = (text: string): string => prose(clip(text, screen.lineChars))
const span = (text: string): string => code(clip(text, screen.lineChars))

/** What failed in an output or, where that cannot be told, its end. */
function excerpt(output: string): string {
  if (namesFailure(output)) return fence(failuresOf(output))
  const lines = output.trimEnd().split(/\r\n?|\n/)
  const cut = lines.length - screen.outputLines
  const tail = clipStart(lines.slice(-screen.outputLines).join('\n'), screen.outputChars)
  return fence(cut > 0 ? `… ${plural(cut, 'earlier line')}\n${tail}` : tail)
}

/** Every failure's headline comes before any one's details. */
function failuresOf(output: string): string {
  const lines = excerptOf(output, screen.outputChars).split('\n')
  const details = lines.flatMap((text, index) => (text.startsWith('  ') ? index : []))
  const dropped = details.slice(Math.max(0, screen.outputLines - (lines.length - details.length)))
  return lines.filter((_text, index) => !dropped.includes(index)).join('\n')
}

function withOutput(markdown: string, output: string | undefined): string {
  return output?.trim() ? `${markdown}\n${excerpt(output)}` : markdown
}

function field(label: string, value: string | undefined): string[] {
  if (!value?.trim()) return []
  return [value.trim().includes('\n') ? withOutput(`${label}:`, value) : `${label}: ${line(value)}`]
}

/** A search by file name, since the prompt moves from draft/ to active/ to complete/ and keeps only that. */
function promptOf({ brief }: Shift, task: TaskRecord): string {
  const name = code(`${task.id}.md`)
  const repo = brief.issue?.match(/^(?:https:\/\/github\.com\/)?([\w.-]+\/[\w.-]+)(?:\/issues\/|#)\d/)?.[1]
  if (!repo) return name
  const query = new URLSearchParams({ type: 'code', q: `repo:${repo} path:"/${task.id}.md"` })
  return link(name, `https://github.com/search?${query}`)
}

function proofLines({ proof, summary, workLease }: TaskRecord, image: string | undefined): string[] {
  if (!proof) return summary ? [`Its last word: ${line(summary)}`] : []
  const ran = proof.witness ? ` ${span(proof.witness.replace(/^`([^`]+)`$/, '$1'))}` : ''
  return [
    ...(proof.lease === workLease ? [] : ['This is from an earlier attempt; the last filed no proof.']),
    ...field('Claim', proof.claim),
    ...field('Before', proof.before),
    ...field('After', proof.after),
    ...(proof.figure ? [`Figure: ${span(proof.figure)}${image ? ` ${image}` : ''}`] : []),
    ...(ran || proof.output?.trim() ? [withOutput(`Its own run:${ran}`, proof.output)] : []),
    ...field('Not checked', proof.notChecked),
  ]
}

function claims(task: TaskRecord, image: string | undefined): string[] {
  const earlier = task.decisions.length - screen.decisions
  return [
    ...proofLines(task, image),
    ...(earlier > 0 ? [`${plural(earlier, 'earlier decision')} not shown here`] : []),
    ...task.decisions.slice(-screen.decisions).map((text) => `Decided: ${line(text)}`),
    ...(task.question ? [`Asks:\n${fence(clip(task.question, screen.outputChars * 2))}`] : []),
  ]
}

function witnessLine(shift: Shift, task: TaskRecord): string {
  if (task.document.witness === null) return 'Witness: the task names none'
  const command = witnessCommandOf(task.document)
  const witness = command ? span(command) : line(task.document.witness)
  const verdict = currentWitness(task)
  if (!verdict) {
    const why = whyUnwitnessed(task)
    return `Witness **not run**${why ? ` on this commit (${line(why)})` : ''}: ${witness}`
  }
  const agent = shift.leases.get(verdict.lease)?.agent
  const on = verdict.heads.map(({ head }) => code(shortCommit(head))).join(', ')
  const by = agent ? `, judged by ${line(agent.model ?? agent.name)} in a session of its own` : ''
  const found = `Witness **${verdict.passed ? 'passed' : 'failed'}**${on && ` on ${on}`}${by}`
  const counts = verdict.passed && verdict.tests
  if (!counts) return withOutput(`${found}: ${witness}`, verdict.output)
  const skipped = counts.skipped > 0 ? `, ${grouped(counts.skipped)} skipped` : ''
  return `${found}: ${witness} (${plural(counts.passed, 'test')}${skipped})`
}

function checksLine(task: TaskRecord, change: Change): string {
  const found = checksOf(task, change)
  const checks = found === 'green' && uncheckedCommits(task, change).length > 0 ? 'stale' : found
  const { detail = '', conflicts = [] } = currentStatus(change) ?? {}
  const state = checks === 'none' ? (change.checkedBy === 'nobody' ? 'none configured' : 'none reported') : checks
  const conflict = conflicts.length > 0 ? `; it conflicts in ${line(conflicts.join(', '))}` : ''
  const text = `Checks in ${line(change.repo)}: **${state}**${detail && ` (${line(detail)})`}${conflict}`
  return withOutput(text, checks === 'red' ? currentCheck(task, change)?.output : undefined)
}

function changeLine({ repo, branch, base, files, insertions, deletions, pullRequest, merge }: Change): string {
  const undo = merge?.reverted
  return [
    `${line(repo)}: ${plural(files, 'file')}, +${insertions} −${deletions}, on ${code(branch)}`,
    pullRequest && link(`pull request ${pullRequest.number}`, pullRequest.url),
    merge && `merged into ${code(base)} as ${code(shortCommit(merge.commit))}`,
    undo?.commit && `reverted by ${code(shortCommit(undo.commit))}`,
    undo?.pullRequest && `revert in ${link(`pull request ${undo.pullRequest.number}`, undo.pullRequest.url)}`,
  ]
    .filter(Boolean)
    .join(', ')
}

function changeLines(shift: Shift, task: TaskRecord, changes: Change[]): string[] {
  const why = changes.some((change) => !change.merge) && whyUnmerged(shift, task)
  const hasMerge = changes.some(({ merge }) => merge && !merge.reverted)
  return [
    ...changes.map(changeLine),
    ...(why ? [`Not merged: ${line(why)}`] : []),
    ...(hasMerge ? [`Revert: ${code(taskCommand(shift, 'revert', task.id))}`] : []),
  ]
}

function part(title: string, lines: string[]): string {
  return `**${title}**\n\n${lines.map(bullet).join('\n')}`
}

function filledPart(title: string, lines: string[]): string[] {
  return lines.length > 0 ? [part(title, lines)] : []
}

function unfinishedPart(shift: Shift, task: TaskRecord): string {
  const { end, exit } = shift.leases.get(task.workLease ?? '') ?? {}
  const kept = keptFilesOf(task)
  return part(task.result ? 'Its latest session is unfinished' : 'Unfinished, so nothing was checked', [
    ...(end?.outcome === 'dead' ? [withOutput(`It crashed: ${line(crashCause(end.reason))}`, exit?.output)] : []),
    ...(kept ? [prose(capital(kept))] : []),
    `What it did: ${code(taskCommand(shift, 'session', task.id))}`,
  ])
}

function outcomeParts(shift: Shift, task: TaskRecord, { facts }: Proof, isPublic: boolean): string[] {
  if (!task.result) return [unfinishedPart(shift, task)]
  const { changes } = task.result
  // Where there are facts, the proof's summary has said why.
  const stale = whyStale(task) && (facts.length > 0 ? 'For fresh evidence' : whyStale(task))
  const lastEnd = shift.leases.get(task.workLease ?? '')?.end?.outcome
  return [
    ...(lastEnd === 'released' ? [] : [unfinishedPart(shift, task)]),
    part('Checked independently', [
      witnessLine(shift, task),
      ...changes.map((change) => checksLine(task, change)),
      ...(stale ? [`${line(stale)}: ${code(taskCommand(shift, 'recheck', task.id))}`] : []),
      ...facts.flatMap(({ kind, detail }) => (detail ? `${factNames[kind]}: ${line(detail)}` : [])),
    ]),
    ...filledPart('The change', changeLines(shift, task, changes)),
    ...(task.result.leftOut ?? []).flatMap(({ folder, files, count }) =>
      listPart(
        `Left out, and kept in ${isPublic ? 'its worktree' : span(folder)}`,
        files.map(({ path, why }) => `${span(path)}: ${line(why)}`),
        count,
      ),
    ),
  ]
}

function listPart(title: string, items: string[], count = items.length): string[] {
  const shown = items.slice(0, screen.listed)
  const more = count > shown.length ? [`… and ${grouped(count - shown.length)} more`] : []
  return count > 0 ? [part(title, [...shown, ...more])] : []
}

function unvouchedPart(proof: Proof, diffs: { diff: string }[]): string[] {
  const [reading, { hunks }] = [readingOf(proof), proof]
  if (!reading || !hunks) return []
  const [shown, linesOf] = [hunks.unvouched.slice(0, screen.listed), hunkLinesIn(diffs)]
  const each = Math.floor(screen.hunkLines / shown.length)
  const items = shown.map((hunk) => {
    const lines = linesOf(hunk).map((text) => clip(text, screen.lineChars))
    const more = lines.length > each ? [`… ${plural(lines.length - each, 'more line')}`] : []
    const place = span(placeOf(hunk)) + (hunk.lines > 1 ? ` (${plural(hunk.lines, 'line')})` : '')
    return lines.length > 0 ? `${place}\n${fence([...lines.slice(0, each), ...more].join('\n'))}` : place
  })
  return listPart(`${capital(reading)}, which no test vouches for`, items, hunks.counts.unvouched)
}

/** What the evidence leaves to the person, and the proof in a sentence. */
function leadParts(proof: Proof, diffs: { diff: string }[]): string[] {
  const guarded = proof.guarded.map(({ path, why }) => `${span(path)}: ${line(why)}`)
  return [
    ...unvouchedPart(proof, diffs),
    ...listPart('It changes old tests', proof.oldTests.map(span)),
    ...listPart('It changes guarded files', guarded),
    ...listPart('The reviewer objects', proof.findings.map(line)),
    ...(proof.facts.length > 0 ? [`**Proof:** ${line(proof.summary)}.`] : []),
  ]
}

/** A forge acts on `Closes` at the first merge, which would be too soon for a task of several repos. */
function issuePart({ document: { importedFrom }, result }: TaskRecord, isPublic: boolean): string[] {
  if (!importedFrom) return []
  if (!isPublic || result?.changes.length !== 1) return [`For the issue ${importedFrom}`]
  // Gitea closes only what is named in short, which on another server would be another issue.
  const [, server, slug, number] = /^(.+\/)([^/]+\/[^/]+)\/issues\/(\d+)$/.exec(importedFrom) ?? []
  const isBeside = server && result.changes[0]?.pullRequest?.url.startsWith(server)
  return [`Closes ${isBeside ? `${slug}#${number}` : importedFrom}`]
}

interface Attachments {
  /** Its figure, as Markdown. */
  image?: string
  /** With these, the lines to read are quoted. */
  diffs?: { diff: string }[]
  /** For a pull request, whose readers have no use for this machine's folders. */
  isPublic?: boolean
}

/** One screen of Markdown about a task: what to read first, then the worker's word apart from what others found. */
export function proofMarkdownOf(
  shift: Shift,
  task: TaskRecord,
  { image, diffs = [], isPublic = false }: Attachments = {},
): string {
  const [proof, threads] = [proofOf(shift, task), threadItems(task)]
  return [
    `#### ${line(task.document.title.trim() || task.id)}`,
    `Task ${promptOf(shift, task)}, tier ${task.document.tier}.`,
    ...issuePart(task, isPublic),
    ...(isPublic ? [] : field('You had said', task.returned?.remark ?? undefined)),
    ...leadParts(proof, diffs),
    ...filledPart('The worker says', claims(task, image)),
    ...(isPublic ? [] : listPart('Review comments', threads.items, threads.count)),
    ...outcomeParts(shift, task, proof, isPublic),
  ].join('\n\n')
}
