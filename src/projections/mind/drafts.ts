import { taskIdOf } from '../../events/task.js'
import type { LineOf } from '../../events/worker-line.js'
import { oneLine } from '../../text/printable.js'
import type { Draft, Shift } from '../shift/state.js'
import { type Changes, filesByTask, type MindView, obstacleAt, stageOf } from './view.js'

/** How a task's file is written and read. */
export interface TaskFormat {
  renderProposedDraft(proposal: LineOf<'draft'>, origin: string): string
  withHeader(text: string, key: string, value: string): string
  parseTask(path: string, text: string): { status: string | null }
}

interface Filings extends Changes {
  drafts: { draft: string; path: string }[]
}

interface File {
  path: string
  text: string
}

const verdicts = {
  approved: { Status: 'approved', Unattended: 'ready' },
  rejected: { Status: 'rejected', Unattended: 'never' },
}

/** It tells a draft's own file from another of its name, when a crash has lost the record of filing it. */
function originOf(shift: Shift, draft: Draft): string {
  return oneLine(`draft ${draft.name} from ${draft.task}, in shift ${shift.slot}.`)
}

/** The files that this draft may have become: its name, with or without a number. */
async function namesakes(view: MindView, files: Map<string, string[]>, { name, path }: Draft): Promise<File[]> {
  const isNamesake = (id: string): boolean => id === name || id.replace(/_\d+$/, '') === name
  const paths = [...files].flatMap(([id, paths]) => ((path ? id === taskIdOf(path) : isNamesake(id)) ? paths : []))
  return Promise.all(paths.map(async (path) => ({ path, text: (await view.read(path)) ?? '' })))
}

/** Letter case is ignored, as some file systems do. */
export function freePath(name: string, taken: Set<string>): string {
  let id = name
  for (let number = 2; taken.has(id.toLowerCase()); number++) id = `${name}_${number}`
  taken.add(id.toLowerCase())
  return `draft/proposed/${id}.md`
}

/** The file with the person's decision in it. A status that they wrote by hand stands. */
export function decided(format: TaskFormat, { approved }: Pick<Draft, 'approved'>, { path, text }: File): string {
  if (approved === null || stageOf(path) !== 'draft') return text
  const { status } = format.parseTask(path, text)
  if (status !== 'proposed' && status !== (approved ? 'rejected' : 'approved')) return text
  const headers = Object.entries(approved ? verdicts.approved : verdicts.rejected)
  return headers.reduce((result, [key, value]) => format.withHeader(result, key, value), text)
}

/** Files each new draft under an id that nothing has, and writes decisions into those already filed. */
export async function fileDrafts(
  shift: Shift,
  view: MindView,
  settled: Shift['committed'],
  format: TaskFormat,
): Promise<Filings> {
  const files = filesByTask(view.paths)
  const ids = [...files.keys(), ...filesByTask(view.unpublished).keys(), ...shift.tasks.keys()]
  const taken = new Set(ids.map((id) => id.toLowerCase()))
  const filings: Filings = { edits: [], problems: [], drafts: [] }

  function update(draft: Draft, file: File): void {
    const text = decided(format, draft, file)
    const obstacle = obstacleAt(view, file.path)
    filings.drafts.push({ draft: draft.name, path: file.path })
    if (text === file.text) return
    if (obstacle) filings.problems.push({ task: draft.name, reason: obstacle })
    else filings.edits.push({ path: file.path, text })
  }

  function add(draft: Draft, others: File[]): void {
    const rejected = others.find(({ path, text }) => format.parseTask(path, text).status === 'rejected')
    if (rejected && !draft.approved) {
      const reason = `you rejected ${rejected.path}, so this draft is filed only if you approve it`
      filings.problems.push({ task: draft.name, reason })
      return
    }
    const path = freePath(draft.name, taken)
    const text = format.renderProposedDraft(draft.line, originOf(shift, draft))
    filings.edits.push({ path, text: decided(format, draft, { path, text }) })
    filings.drafts.push({ draft: draft.name, path })
  }

  for (const draft of shift.drafts.values()) {
    const found = await namesakes(view, files, draft)
    const own = found.find(({ path, text }) => path === draft.path || text.includes(originOf(shift, draft)))
    const removedByHand = draft.path !== null && settled !== null
    if (own) update(draft, own)
    else if (draft.approved !== false && !removedByHand) add(draft, found)
  }
  return filings
}
