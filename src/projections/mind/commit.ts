import type { DataOf } from '../../events/vocabulary.js'
import { oneLine } from '../../text/printable.js'
import { plural } from '../../text/wording.js'
import { digestOf } from '../digest/markdown.js'
import type { Shift } from '../shift/state.js'
import { fileDrafts, type TaskFormat } from './drafts.js'
import { recordMerges } from './shadow.js'
import { moveTasks } from './tasks.js'
import { trailerOf } from './trailer.js'
import { besideLedger, type Edit, type MindView, type Problem, rewrite, stageOf, together } from './view.js'

/** A brief's record with its `## Digest` set or, given null, taken out. */
export type WithDigest = (record: string, digest: string | null) => string

/** The brief's record if the digest can go there without getting in the person's way, else beside the ledger. */
export async function digestPathOf(shift: Shift, view: MindView, withDigest: WithDigest): Promise<string> {
  const record = view.unpublished.has(shift.briefPath) ? undefined : await view.read(shift.briefPath)
  // Bytes that are not UTF-8 would not survive a rewrite.
  const isFit = record !== undefined && !withDigest(record, null).includes('\ufffd')
  return isFit ? shift.briefPath : besideLedger(shift.slot, 'md')
}

/** Takes back a digest that the person has not pulled from a record that they have edited, so that they can pull. */
async function withdraw(view: MindView, path: string, withDigest: WithDigest): Promise<Edit[]> {
  const [record, pulled] = [await view.read(path), await view.pulled(path)]
  if (record === undefined || pulled === undefined || record === pulled) return []
  const onlyTheDigest = withDigest(record, null).trimEnd() === withDigest(pulled, null).trimEnd()
  return onlyTheDigest ? [{ path, text: pulled }] : []
}

export async function digestEdits(
  shift: Shift,
  view: MindView,
  digest: { path: string; text: string },
  withDigest: WithDigest,
): Promise<Edit[]> {
  const beside = besideLedger(shift.slot, 'md')
  if (digest.path === beside) {
    const written = await rewrite(view, beside, withDigest('', digest.text))
    return [...written, ...(await withdraw(view, shift.briefPath, withDigest))]
  }
  const record = withDigest((await view.read(digest.path)) ?? '', digest.text)
  return [...(await rewrite(view, digest.path, record)), ...(await rewrite(view, beside, null))]
}

/** The formats of the Mind's documents, which this layer does not know. */
type Formats = TaskFormat & { withDigest: WithDigest }

/** What `mind.committed` says of a commit's content. */
export type Contents = Pick<DataOf<'mind.committed'>, 'head' | 'digest' | 'tasks' | 'drafts' | 'problems'>

interface MindPlan {
  /** False when a commit would add only bookkeeping. */
  due: boolean
  message: string
  /** Every edit but those that are copied from outside the state: the ledger's own text, and the page's figures. */
  edits: Edit[]
  contents: Contents
  /** The shift as it reads once this commit is made, which is what its digest describes. */
  after: Shift
}

/** No word of a worker or a title is in it, since a forge acts on words such as "closes #1". */
function messageOf(shift: Shift, { tasks, drafts, problems }: Contents): string {
  const count = (stage: string): number => tasks.filter(({ path }) => stageOf(path) === stage).length
  const summary = [
    `${plural(count('complete'), 'task')} complete, ${count('active')} active, ${plural(drafts.length, 'draft')}.`,
    ...(problems.length > 0 ? [`${plural(problems.length, 'edit')} could not be made; the digest says why.`] : []),
  ]
  const subject = `Record shift ${oneLine(shift.slot)}${shift.closed ? '' : ' so far'}`
  return [subject, summary.join('\n'), trailerOf({ slot: shift.slot, ...shift.head })].join('\n\n')
}

/** A task is not moved to complete/ while another of its edits cannot be made. */
function holding(shift: Shift, problems: Problem[]): Shift {
  const tasks = new Map(shift.tasks)
  const placed = new Map(shift.committed?.tasks.map(({ task, path }) => [task, stageOf(path)]))
  for (const { task: id } of problems) {
    const task = tasks.get(id)
    if (task && placed.get(id) !== 'complete') tasks.set(id, { ...task, result: null })
  }
  return { ...shift, tasks }
}

/** What a commit of a shift does to the Mind's tip, whose `Ledger-Head` for that shift is at `cursor`, or 0. */
export async function planCommit(shift: Shift, view: MindView, cursor: number, formats: Formats): Promise<MindPlan> {
  const settled = shift.committed?.head.seq === cursor ? shift.committed : null
  const rows = await recordMerges(shift, view)
  const moves = await moveTasks(holding(shift, rows.problems), view, settled)
  const filings = await fileDrafts(shift, view, settled, formats)
  const { edits, problems } = together(moves, filings, rows)
  const path = await digestPathOf(shift, view, formats.withDigest)
  const contents = { head: shift.head, digest: path, tasks: moves.tasks, drafts: filings.drafts, problems }

  const unmade = { commit: '', branch: '', advice: null, seq: shift.head.seq, at: shift.at }
  const after = { ...shift, committed: { ...contents, ...unmade }, commitFailure: null }
  const digest = await digestEdits(shift, view, { path, text: digestOf(after) }, formats.withDigest)
  const wasStuck = !settled || settled.problems.length > 0
  const isMended = settled !== null && problems.length < settled.problems.length
  const due =
    shift.news > cursor ||
    shift.commitFailure !== null ||
    moves.edits.length > 0 ||
    (wasStuck && edits.length > 0) ||
    isMended ||
    (settled !== null && settled.digest !== path)
  return { due, message: messageOf(shift, contents), edits: [...edits, ...digest], contents, after }
}

/** What a commit whose record was lost is seen to hold: a planned path that the tip lacks was not part of it. */
export function foundContents({ contents }: MindPlan, view: MindView, shift: Shift): Omit<Contents, 'head'> {
  const paths = new Set(view.paths)
  const beside = besideLedger(shift.slot, 'md')
  return {
    digest: paths.has(beside) ? beside : shift.briefPath,
    tasks: contents.tasks.filter(({ path }) => paths.has(path)),
    drafts: contents.drafts.filter(({ path }) => paths.has(path)),
    problems: contents.problems,
  }
}
