import { join } from 'node:path'
import { readOrEmpty, remove } from '../../adapters/files.js'
import type { Mind } from '../../adapters/ports/mind.js'
import { isIssueReference } from '../../documents/issue-reference.js'
import { nearest } from '../../documents/spelling.js'
import { Failure } from '../../failure.js'
import { refuseStatus } from '../../rules/plan/eligibility.js'
import { oneLine } from '../../text/printable.js'
import { importTasks } from '../plan/import-tasks.js'
import { newTask } from '../plan/new-task.js'
import type { Ports } from '../ports.js'
import type { MindRef } from '../shift/context.js'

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

type Found = Pick<NightTask, 'id' | 'path'> & { isNew: boolean }

/** It waits for a person whatever its witness, since others may have written its text. */
async function imported(ports: Ports, ref: MindRef, issue: string, { witness, repos }: TaskWishes): Promise<Found[]> {
  const request = { references: [issue], repos, witness: witness && `\`${witness}\`` }
  return (await importTasks(ports, ref, request)).flatMap(({ id, path, change }) => {
    if (path !== null && change !== 'closed') return { id, path, isNew: change === 'created' }
    ports.warn(`${issue} is left out, as it is ${change}.`)
    return []
  })
}

async function tasksFor(ports: Ports, ref: MindRef, word: string, wishes: TaskWishes): Promise<Found[]> {
  const [mind, title, { witness, repos }] = [ports.mind(ref.mind, ref.config), oneLine(word), wishes]
  if (title === '') throw new Failure('usage', 'A task needs a title: shiftledger start "Fix the parser" --until 7am.')
  const { tasks, complete } = await mind.catalog(await mind.config())
  const known =
    tasks.find(({ id, path }) => title === id || title.endsWith(path)) ??
    tasks.find((task) => task.title === title && !complete.has(task.id))
  if (known) return [{ ...known, isNew: false }]
  if (isIssueReference(title)) return imported(ports, ref, title, wishes)
  const meant =
    /^\S+_\S+$/.test(title) &&
    nearest(
      title,
      tasks.map(({ id }) => id),
    )
  if (meant)
    throw new Failure(
      'no-task',
      `There is no task ${title}. Did you mean ${meant}? If not, \`shiftledger task new\` writes it.`,
    )
  const proof =
    witness === undefined ? { tier: 'judge' as const } : { tier: 'glance' as const, witness: `\`${witness}\`` }
  return [{ ...(await newTask(mind, { title, repos, ...proof })), isNew: true }]
}

/** Adds the tasks that were asked for to `found`, and writes those that do not exist yet. */
export async function addAskedFor(ports: Ports, ref: MindRef, wishes: TaskWishes, found: NightTask[]): Promise<void> {
  for (const word of wishes.tasks ?? []) {
    for (const { id, path, isNew } of await tasksFor(ports, ref, word, wishes)) {
      if (found.some((task) => task.id === id)) continue
      found.push(
        isNew ? { id, path, origin: 'new', text: readOrEmpty(join(ref.mind, path)) } : { id, path, origin: 'named' },
      )
    }
  }
}

/** Of these ids, the tasks that the Mind still has open. One that a person has sent back is open wherever it was filed. */
export async function stillOpen(mind: Mind, ids: string[], awaited: Set<string>): Promise<NightTask[]> {
  const { tasks, complete } = await mind.catalog(await mind.config())
  const open = new Map(tasks.filter(({ status }) => !refuseStatus(status)).map(({ id, path }) => [id, path]))
  return [...new Set(ids)].flatMap((id) => {
    const path = open.get(id)
    return path !== undefined && (awaited.has(id) || !complete.has(id)) ? { id, path, origin: 'carried over' } : []
  })
}

/** Deletes the new ones, except those that the person has edited since. */
export async function removeNew(root: string, tasks: NightTask[]): Promise<void> {
  for (const { path, text } of tasks) if (readOrEmpty(join(root, path)) === text) await remove(join(root, path))
}
