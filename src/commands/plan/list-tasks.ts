import type { TaskCatalog } from '../../adapters/ports/mind.js'
import type { Task } from '../../events/task.js'
import { standingsOf, type TaskStanding, type Tone, toneOf } from '../../projections/shift/standing.js'
import { openBlockers } from '../../rules/plan/blockers.js'
import { isSettled, refusePlaceholder, refuseStatus } from '../../rules/plan/eligibility.js'
import { reachContexts } from '../hosts/roster.js'
import type { Ports } from '../ports.js'
import type { MindRef } from '../shift/context.js'

export interface ListedTask extends TaskStanding {
  title: string
  /** In the Mind. Null once it is no longer under draft/ or active/. */
  path: string | null
  /** The shift whose word this is. Null when none has had the task. */
  slot: string | null
}

type Word = Omit<ListedTask, 'id' | 'title' | 'path'> & { title?: string }

const urgency: Tone[] = ['yours', 'bad', 'busy', 'quiet', 'good']

const unrun = (state: 'waiting' | 'skipped' | 'done', reason: string): Word => ({
  state,
  standing: state,
  reason,
  slot: null,
})

/** The last shift that leased a task says where it stands. Of one that none has, only the latest plan is still news. */
async function wordsOfShifts(ports: Ports, ref: MindRef): Promise<Map<string, Word>> {
  const words = new Map<string, Word>()
  const contexts = await reachContexts(ports, ref)
  for (const context of contexts) {
    const shift = await context.journal.state()
    for (const { id, ...standing } of standingsOf(shift)) {
      const title = shift.tasks.get(id)?.document.title
      if (title !== undefined || (context === contexts.at(-1) && !words.has(id)))
        words.set(id, { ...standing, slot: shift.slot, title })
    }
  }
  return words
}

function wordOfFile(task: Task, blockers: string[], { active, complete }: TaskCatalog): Word {
  const held = refuseStatus(task.status) ?? refusePlaceholder(task)
  if (complete.has(task.id)) return unrun('done', 'the Mind has it under complete/')
  if (held && task.status?.startsWith('rejected')) return { ...unrun('skipped', held.reason), standing: 'dropped' }
  if (held) return unrun(isSettled(task.status) ? 'done' : 'skipped', held.reason)
  if (blockers.length > 0) return unrun('waiting', `blocked by ${blockers.join(', ')}`)
  return unrun('waiting', active.has(task.id) ? 'begun in a shift that this home does not have' : 'not started')
}

/** Every task of a Mind and where it stands across its shifts, what needs the person first. It changes nothing. */
export async function listTasks(ports: Ports, ref: MindRef): Promise<ListedTask[]> {
  const mind = ports.mind(ref.mind, ref.config)
  const [catalog, words] = await Promise.all([mind.catalog(await mind.config()), wordsOfShifts(ports, ref)])
  const hasEnded = (id: string) => catalog.complete.has(id) || toneOf[words.get(id)?.standing ?? 'waiting'] === 'good'
  const blockers = openBlockers(catalog.tasks, hasEnded)
  const listed = new Map<string, ListedTask>()
  const add = (id: string, path: string | null, word: Word, title = word.title ?? id): void => {
    if (!listed.has(id)) listed.set(id, { id, ...word, title, path })
  }
  for (const task of catalog.tasks) {
    const word = words.get(task.id) ?? wordOfFile(task, blockers.get(task.id) ?? [], catalog)
    add(task.id, task.path, word, task.title)
  }
  for (const { id, path, reason } of catalog.unreadable)
    if (!/\/readme\.md$/i.test(path)) add(id, path, words.get(id) ?? unrun('skipped', reason))
  for (const [id, word] of words) if (word.title !== undefined) add(id, null, word)
  for (const id of catalog.complete) add(id, null, unrun('done', 'the Mind has it under complete/'))
  const rank = ({ standing }: ListedTask): number => urgency.indexOf(toneOf[standing])
  return [...listed.values()].sort((a, b) => rank(a) - rank(b))
}
