import { join } from 'node:path'
import type { Mind, MindCommit, MindTree } from '../../adapters/ports/mind.js'
import { deriveCached } from '../../commands/derive.js'
import type { Ports } from '../../commands/ports.js'
import type { Outcome } from '../../commands/review/request.js'
import { withHeader } from '../../documents/task/edit.js'
import { parseTask } from '../../documents/task.js'
import { renderProposedDraft } from '../../documents/templates/proposal.js'
import { taskIdOf } from '../../events/task.js'
import { Failure } from '../../failure.js'
import { decided } from '../../projections/mind/drafts.js'
import { filesByTask, obstacleAt } from '../../projections/mind/view.js'
import { isSettled } from '../../rules/plan/eligibility.js'
import { plural } from '../../text/wording.js'
import type { ShiftSummary } from '../projections/shift-summary.js'
import { type InboxState, itemsIn } from '../projections/state.js'
import { amendInbox } from './inbox.js'

/** A proposed draft that no shift of this home filed: an accepted candidate, another home's, or one written by hand. */
export interface Proposal {
  name: string
  path: string
  title: string
  /** The item of the inbox that it came from. */
  item: number | null
  approved: boolean | null
  done: boolean
}

/** A task's file in the person's checkout. */
interface Shelved {
  path: string
  title: string
  status: string | null
}

function draftFiles(ports: Ports, mind: Mind): Promise<Shelved[]> {
  async function read(path: string): Promise<Shelved> {
    try {
      const { title, status } = parseTask(path, (await mind.read(path)) ?? '')
      return { path, title, status }
    } catch {
      // `plan` says why such a file is no task.
      return { path, title: '', status: null }
    }
  }
  const sources = ports.files
    .markdownUnder(mind.root, 'draft')
    .map((path) => ({ name: path, stamp: ports.files.stamp(join(mind.root, path)), read: () => read(path) }))
  return deriveCached(ports, `drafts ${mind.root}`, sources)
}

function idsUnder(ports: Ports, mind: Mind, folder: 'active' | 'complete'): Set<string> {
  return new Set(ports.files.markdownUnder(mind.root, folder).map(taskIdOf))
}

/** The tasks that the checkout has as complete, or that a shift completed since it was pulled. */
export function completeIds(ports: Ports, mind: Mind, summaries: ShiftSummary[]): Set<string> {
  return new Set([...idsUnder(ports, mind, 'complete'), ...summaries.flatMap(({ complete }) => complete)])
}

/** A status that the person wrote by hand stands. A checkout that was never pulled is behind the ledger. */
export async function proposalsOf(
  ports: Ports,
  mind: Mind,
  inboxState: InboxState,
  summaries: ShiftSummary[],
): Promise<Proposal[]> {
  const files = new Map((await draftFiles(ports, mind)).map((file) => [taskIdOf(file.path), file]))
  const accepted = itemsIn(inboxState, 'accepted').flatMap(({ id, path, draft }) =>
    path ? { name: taskIdOf(path), path, title: draft?.title ?? '', item: id } : [],
  )
  const known = new Set([
    ...accepted.map(({ name }) => name),
    ...summaries.flatMap(({ drafts }) => drafts.map(({ id }) => id)),
  ])
  const others = [...files].flatMap(([name, { path, title, status }]) =>
    !known.has(name) && (status?.startsWith('proposed') || inboxState.verdicts.has(name))
      ? { name, path, title, item: null }
      : [],
  )
  const found = [...accepted, ...others]
  if (found.length === 0) return []
  const [active, complete] = [idsUnder(ports, mind, 'active'), completeIds(ports, mind, summaries)]
  return found.map((proposal) => {
    const file = files.get(proposal.name)
    const written = file && !file.status?.startsWith('proposed') ? file.status !== 'rejected' : undefined
    const isBegun = active.has(proposal.name) || complete.has(proposal.name)
    const done = complete.has(proposal.name) || isSettled(file?.status ?? null)
    const recorded = inboxState.verdicts.get(proposal.name)
    return { ...proposal, done, approved: recorded === false ? false : (written ?? recorded ?? (isBegun || null)) }
  })
}

const format = { parseTask, renderProposedDraft, withHeader }

/** A draft that is gone from the Mind can still be rejected, which ends the reminders of it. */
async function editsFor(tree: MindTree, name: string, approved: boolean): Promise<MindCommit['edits']> {
  const refuse = (reason: string): Failure =>
    new Failure('draft-unwritable', `Cannot ${approved ? 'approve' : 'reject'} ${name}: ${reason}.`)
  const [path] = filesByTask([...tree.paths, ...tree.unpublished]).get(name) ?? []
  if (path === undefined && approved) throw refuse('the Mind no longer has it')
  if (path === undefined) return []
  const obstacle = obstacleAt(tree, path)
  if (obstacle) throw refuse(obstacle)
  const text = (await tree.read(path)) ?? ''
  const edited = decided(format, { approved }, { path, text })
  return edited === text ? [] : [{ path, text: edited }]
}

/** Writes the verdict into the drafts, with one commit. It is recorded afterwards, so a repeat finishes a crashed one. */
export async function decideProposals(ports: Ports, mind: Mind, names: string[], approved: boolean): Promise<Outcome> {
  const written = await mind.write(await mind.config(), async (tree) => {
    const edits = (await Promise.all(names.map((name) => editsFor(tree, name, approved)))).flat()
    const message = `${approved ? 'Approve' : 'Reject'} ${plural(edits.length, 'draft')}`
    return edits.length > 0 ? { message, edits } : undefined
  })
  if (written.outcome === 'rejected') throw new Failure('mind-rejected', `The Mind was not written: ${written.reason}`)
  await amendInbox(ports, mind, ({ verdicts }) =>
    names
      .filter((draft) => verdicts.get(draft) !== approved)
      .map((draft) => ({ type: 'proposal.decided', data: { mind: mind.root, draft, approved } })),
  )
  const lines = [`${approved ? 'Approved' : 'Rejected'} ${names.join(', ')}.`, written.advice]
  return { changed: written.outcome === 'committed', message: lines.filter(Boolean).join('\n') }
}
