import type { Task } from '../../events/task.js'
import { digestOf } from '../../projections/digest/markdown.js'
import { taskCommand } from '../../projections/review/commands.js'
import type { Shift, TaskRecord } from '../../projections/shift/state.js'
import { commandLine } from '../../text/shell.js'
import { withoutComments } from './recall-terms.js'

type Kind = 'task' | 'digest' | 'proof' | 'manifest' | 'pattern' | 'output'

/** One thing that recall can find. */
export interface Entry {
  /** Unique within a Mind. */
  id: string
  kind: Kind
  /** 1 for what ranks lower: digests, outputs and disabled automations. */
  level: 1 | 2
  title: string
  text: string
  /** Its file, from the Mind's root. */
  path: string | null
  slot: string | null
  task: string | null
  /** The slug of the automation that it belongs to. */
  automation: string | null
  /** What shows the whole of it, when no file does. */
  command: string | null
}

export function entryOf(kind: Kind, id: string, fields: Pick<Entry, 'title' | 'text'> & Partial<Entry>): Entry {
  const level = kind === 'digest' || kind === 'output' ? 1 : 2
  const nowhere = { path: null, slot: null, task: null, automation: null, command: null }
  return { id: `${kind}:${id}`, kind, level, ...nowhere, ...fields }
}

export function taskEntry({ id, path, title, text }: Task): Entry {
  return entryOf('task', path, { title, text: withoutComments(text), path, task: id })
}

/** The proof's own words, without the labels that every proof shares. */
function proofEntry(shift: Shift, task: TaskRecord): Entry[] {
  const { id, proof, summary, decisions, question, ideas, document } = task
  const unchecked = proof?.notChecked && `Not checked: ${proof.notChecked}`
  const said = [proof?.claim, summary, proof?.before, proof?.after, unchecked, ...decisions, question, ...ideas]
  const text = [...said, proof?.output].filter(Boolean).join('\n')
  const fields = { title: document.title, text, slot: shift.slot, task: id, command: taskCommand(shift, 'explain', id) }
  return text === '' ? [] : [entryOf('proof', `${shift.slot}/${id}`, fields)]
}

export function shiftEntries(shift: Shift): Entry[] {
  if (shift.openedAt === null) return []
  const { slot } = shift
  const digest = { title: `Digest of ${slot}`, text: digestOf(shift), slot, command: commandLine('digest', slot) }
  return [entryOf('digest', slot, digest), ...[...shift.tasks.values()].flatMap((task) => proofEntry(shift, task))]
}
