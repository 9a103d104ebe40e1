import type { StoredEvent } from '../../events/vocabulary.js'
import type { Shift, TaskRecord } from '../shift/state.js'
import { isComplete } from '../shift/task-status.js'
import {
  besideLedger,
  type Changes,
  type Edit,
  filesByTask,
  ledgersFolder,
  type MindView,
  obstacleAt,
  stageOf,
} from './view.js'

interface Moves extends Changes {
  tasks: { task: string; path: string }[]
}

/** Where a task's file is once these edits are made, and why it is not where it belongs. */
interface Move {
  path: string
  edits: Edit[]
  obstacle?: string
}

/** When each task whose worker really started last changed hands: at a spawn, a merge or a revert. */
function turnsOf(shift: Shift): Map<string, string> {
  const turns = new Map<string, string>()
  for (const { role, task, spawnedAt } of shift.leases.values()) {
    if (role === 'work' && spawnedAt) turns.set(task, spawnedAt)
  }
  for (const merge of shift.merges) {
    const { at } = merge.reverted ?? merge
    if (at > (turns.get(merge.task) ?? at)) turns.set(merge.task, at)
  }
  return turns
}

function eventIn(line: string): Partial<StoredEvent> | undefined {
  try {
    return JSON.parse(line)
  } catch {
    return undefined
  }
}

/** The same for the shifts after this one, from the Mind's copies of their ledgers. */
async function laterTurns(slot: string, view: MindView): Promise<Map<unknown, string>> {
  const slotOf = (path: string): string => path.slice(ledgersFolder.length + 1, -'.jsonl'.length)
  const copies = view.paths.filter((path) => path === besideLedger(slotOf(path), 'jsonl') && slotOf(path) > slot)
  const turns = new Map<unknown, string>()
  for (const copy of copies) {
    for (const line of (await view.read(copy))?.split('\n') ?? []) {
      const event = /"type":"(worker\.spawned|merge\.landed|merge\.reverted)"/.test(line) ? eventIn(line) : undefined
      if (event?.at && event.at > (turns.get(event.data?.task) ?? '')) turns.set(event.data?.task, event.at)
    }
  }
  return turns
}

function destinationOf(task: TaskRecord, turn: string): string {
  const folder = isComplete(task) ? `complete/${turn.slice(0, 4)}/${turn.slice(5, 7)}` : 'active'
  return `${folder}/${task.id}.md`
}

async function move(view: MindView, task: TaskRecord, from: string | undefined, to: string): Promise<Move> {
  const source = from ?? task.document.path
  if (from === undefined && source === to && view.unpublished.has(to)) return { path: to, edits: [] }
  const obstacle = obstacleAt(view, to, ...(from ? [from] : []))
  if (obstacle) return { path: source, edits: [], obstacle }
  const written = { path: to, text: (from && (await view.read(from))) ?? task.document.text }
  return { path: to, edits: from ? [{ path: from, text: null }, written] : [written] }
}

/** A task that was written from the ledger, and that the person pushed only afterwards, is there twice. */
async function twinOf(view: MindView, { document }: TaskRecord, path: string, files: string[]): Promise<Edit[]> {
  const twin = document.path
  if (twin === path || !files.includes(twin) || !files.includes(path) || obstacleAt(view, twin)) return []
  return (await view.read(twin)) === (await view.read(path)) ? [{ path: twin, text: null }] : []
}

/** Git takes a folder whose files all moved for a renamed one, and stops the pull of whoever has added to it. */
function placeholders(view: MindView, edits: Edit[]): Edit[] {
  const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1)
  const gone = new Set(edits.filter(({ text }) => text === null).map(({ path }) => path))
  const remaining = [
    ...view.paths.filter((path) => !gone.has(path)),
    ...edits.flatMap((it) => (it.text ? it.path : [])),
  ]
  return [...new Set([...gone].map(folderOf))]
    .filter((folder) => !remaining.some((path) => path.startsWith(folder)))
    .map((folder) => ({ path: `${folder}.gitkeep`, text: '' }))
    .filter(({ path }) => !obstacleAt(view, path))
}

/**
 * Moves each started task's file to the folder of its stage. A stage is applied once, so that what a person or a
 * later shift has done with the file since is left alone. `settled` is the commit that the tip's cursor names.
 */
export async function moveTasks(shift: Shift, view: MindView, settled: Shift['committed']): Promise<Moves> {
  const filesOf = filesByTask(view.paths)
  const placed = new Map(settled?.tasks.map(({ task, path }) => [task, path]))
  const stuck = new Set(settled?.problems.map(({ task }) => task))
  let later: Promise<Map<unknown, string>> | undefined

  async function place(task: TaskRecord, turn: string): Promise<Move> {
    const [files, last, to] = [filesOf.get(task.id) ?? [], placed.get(task.id), destinationOf(task, turn)]
    const arrived = files.find((path) => stageOf(path) === stageOf(to))
    const from = [last, task.document.path, ...files].find((path) => path && files.includes(path))
    if (arrived) return { path: arrived, edits: await twinOf(view, task, arrived, files) }
    if (last && stageOf(last) === stageOf(to) && !stuck.has(task.id)) return { path: last, edits: [] }
    later ??= laterTurns(shift.slot, view)
    if (((await later).get(task.id) ?? '') > turn) return { path: from ?? task.document.path, edits: [] }
    return move(view, task, from, to)
  }

  const moves: Moves = { edits: [], problems: [], tasks: [] }
  for (const [id, turn] of turnsOf(shift)) {
    const task = shift.tasks.get(id)
    if (!task) continue
    const { path, edits, obstacle } = await place(task, turn)
    moves.tasks.push({ task: id, path })
    moves.edits.push(...edits)
    if (obstacle) moves.problems.push({ task: id, reason: obstacle })
  }
  return { ...moves, edits: [...moves.edits, ...placeholders(view, moves.edits)] }
}
