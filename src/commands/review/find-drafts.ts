import type { Mind } from '../../adapters/ports/mind.js'
import { quoted } from '../../documents/spelling.js'
import { taskIdOf } from '../../events/task.js'
import { Failure } from '../../failure.js'
import type { Draft } from '../../projections/shift/state.js'
import { deskNow, residuesOf } from '../attention/desk.js'
import { proposalsOf } from '../attention/proposals.js'
import type { Handle } from '../handle.js'
import type { World } from '../world.js'

/** `slot` and `task` are null for one that no shift within reach filed. */
export type ListedDraft = Omit<Draft, 'task'> & { slot: string | null; task: string | null }

export async function draftsOf(handles: Handle[]): Promise<ListedDraft[]> {
  const shifts = await Promise.all(handles.map(({ journal }) => journal.state()))
  return shifts.flatMap(({ slot, drafts }) => [...drafts.values()].map((draft) => ({ ...draft, slot })))
}

/** Accepted candidates, and whatever else the Mind has as proposed beyond those that are `listed` already. */
export async function otherDrafts(world: World, mind: Mind, listed: ListedDraft[]): Promise<ListedDraft[]> {
  const proposals = await proposalsOf(world, mind, await deskNow(world, mind), await residuesOf(world, mind))
  const known = new Set(listed.map(({ path }) => path && taskIdOf(path)))
  return proposals.flatMap(({ name, path, title, approved }) =>
    known.has(name) ? [] : { name, path, approved, slot: null, task: null, line: { kind: 'draft', title } },
  )
}

/** The accepted candidates that wait for a verdict, each as the checkout has it, else as it was filed. */
export async function waitingCandidates(world: World, mind: Mind): Promise<{ name: string; text: string }[]> {
  const desk = await deskNow(world, mind)
  const proposals = await proposalsOf(world, mind, desk, await residuesOf(world, mind))
  return Promise.all(
    proposals.flatMap(({ name, path, item, approved }) =>
      item === null || approved !== null
        ? []
        : mind.read(path).then((text) => ({ name, text: text ?? desk.items.get(item)?.draft?.text ?? '' })),
    ),
  )
}

/** A draft goes by its name in its shift, or by its file in the Mind. One that is waiting beats one that was judged. */
function draftNamed(drafts: ListedDraft[], written: string): ListedDraft {
  const id = taskIdOf(written)
  const found = drafts.filter(({ name, path }) => name === id || taskIdOf(path ?? '') === id)
  const waiting = found.filter(({ approved }) => approved === null)
  if (waiting.length > 1) {
    const slots = waiting.map(({ slot }) => slot ?? 'the Mind').join(' and ')
    throw new Failure('ambiguous', `${slots} each have a draft ${id}. Say which with --shift.`)
  }
  const draft = waiting[0] ?? found.at(-1)
  if (draft) return draft
  throw new Failure('no-draft', `There is no draft ${quoted(written)}. \`shiftledger drafts\` lists them.`)
}

/** With no name, every draft that is waiting. */
export function draftsNamed(drafts: ListedDraft[], names: string[]): ListedDraft[] {
  if (names.length === 0) return drafts.filter(({ approved }) => approved === null)
  return [...new Set(names.map((name) => draftNamed(drafts, name)))]
}
