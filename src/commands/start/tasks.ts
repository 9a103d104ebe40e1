import { join } from 'node:path'
import { readOrEmpty, remove } from '../../adapters/files.js'
import type { Mind } from '../../adapters/ports/mind.js'
import { Failure } from '../../failure.js'
import { refuseStatus } from '../../rules/plan/eligibility.js'
import { oneLine } from '../../text/printable.js'
import { newTask } from '../plan/new-task.js'

export interface NightTask {
  id: string
  /** In the Mind. */
  path: string
  origin: 'new' | 'named' | 'carried over'
  /** Of a new one: what was written. */
  text?: string
}

export interface TaskWishes {
  /** In order: ids of tasks, issues, and titles of new tasks. */
  tasks?: string[]
  /** A shell command that proves each new task, which may then merge unattended. */
  witness?: string
  /** The repos of new tasks. Left out, the only one. */
  repos?: string[]
}

async function taskFor(mind: Mind, word: string, { witness, repos }: TaskWishes): Promise<NightTask> {
  const title = oneLine(word)
  if (title === '') throw new Failure('usage', 'A task needs a title: shiftledger start "Fix the parser" --until 7am.')
  const { tasks, complete } = await mind.catalog(await mind.config())
  const known =
    tasks.find(({ id, path }) => title === id || title.endsWith(path)) ??
    tasks.find((task) => task.title === title && !complete.has(task.id))
  if (known) return { id: known.id, path: known.path, origin: 'named' }
  const proof =
    witness === undefined ? { tier: 'judge' as const } : { tier: 'glance' as const, witness: `\`${witness}\`` }
  const { id, path, file } = await newTask(mind, { title, repos, ...proof })
  return { id, path, origin: 'new', text: readOrEmpty(file) }
}

/** Adds the tasks that were asked for to `found`, and writes those that do not exist yet. */
export async function addAskedFor(mind: Mind, wishes: TaskWishes, found: NightTask[]): Promise<void> {
  for (const word of wishes.tasks ?? []) {
    const task = await taskFor(mind, word, wishes)
    if (!found.some(({ id }) => id === task.id)) found.push(task)
  }
}

/** Of these ids, the tasks that the Mind still has open. */
export async function stillOpen(mind: Mind, ids: string[], awaited: Set<string>): Promise<NightTask[]> {
  const { tasks, complete } = await mind.catalog(await mind.config())
  const open = new Map(tasks.filter(({ status }) => !refuseStatus(status)).map(({ id, path }) => [id, path]))
  return [...new Set([...ids, ...awaited])].flatMap((id) => {
    const path = open.get(id)
    return path !== undefined && (awaited.has(id) || !complete.has(id)) ? { id, path, origin: 'carried over' } : []
  })
}

/** Deletes the new ones, except those that the person has edited since. */
export async function removeNew(root: string, tasks: NightTask[]): Promise<void> {
  for (const { path, text } of tasks) if (readOrEmpty(join(root, path)) === text) await remove(join(root, path))
}
