import type { Mind } from '../../adapters/ports/mind.js'
import { inboxNow, shiftSummariesOf } from '../../attention/commands/context.js'
import { proposalsOf } from '../../attention/commands/proposals.js'
import { quoted } from '../../documents/spelling.js'
import { taskIdOf } from '../../events/task.js'
import { Failure } from '../../failure.js'
import type { Draft } from '../../projections/shift/state.js'
import type { Ports } from '../ports.js'
import type { ShiftContext } from '../shift/context.js'

/** `slot` and `task` are null for one that no shift within reach filed. */
export type ListedDraft = Omit<Draft, 'task'> & { slot: string | null; task: string | null }

export async function draftsOf(contexts: ShiftContext[]): Promise<ListedDraft[]> {
  const shifts = await Promise.all(contexts.map(({ journal }) => journal.state()))
  return shifts.flatMap(({ slot, drafts }) => [...drafts.values()].map((draft) => ({ ...draft, slot })))
}

/** Accepted candidates, and whatever else the Mind has as proposed beyond those that are `listed` already. */
export async function otherDrafts(ports: Ports, mind: Mind, listed: ListedDraft[]): Promise<ListedDraft[]> {
  const proposals = await proposalsOf(ports, mind, await inboxNow(ports, mind), await shiftSummariesOf(ports, mind))
  const known = new Set(listed.map(({ path }) => path && taskIdOf(path)))
  return proposals.flatMap(({ name, path, title, approved }) =>
    known.has(name) ? [] : { name, path, approved, slot: null, task: null, line: { kind: 'draft', title } },
  )
}

/** The accepted candidates that wait for a verdict, each as the checkout has it, else as it was filed. */
export async function waitingCandidates(ports: Ports, mind: Mind): Promise<{ name: string; text: string }[]> {
  const inboxState = await inboxNow(ports, mind)
  const proposals = await proposalsOf(ports, mind, inboxState, await shiftSummariesOf(ports, mind))
  return Promise.all(
    proposals.flatMap(({ name, path, item, approved }) =>
      item === null || approved !== null
        ? []
        : mind.read(path).then((text) => ({ name, text: text ?? inboxState.items.get(item)?.draft?.text ?? '' })),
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
