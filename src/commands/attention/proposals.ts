import { join } from 'node:path'
import type { Mind } from '../../adapters/ports/mind.js'
import { parseTask } from '../../documents/task.js'
import { taskIdOf } from '../../events/task.js'
import type { Residue } from '../../projections/attention/residue.js'
import { type Desk, itemsIn } from '../../projections/attention/state.js'
import { isSettled } from '../../rules/plan/status.js'
import { deriveCached } from '../derive.js'
import type { World } from '../world.js'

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

function draftFiles(world: World, mind: Mind): Promise<Shelved[]> {
  async function read(path: string): Promise<Shelved> {
    try {
      const { title, status } = parseTask(path, (await mind.read(path)) ?? '')
      return { path, title, status }
    } catch {
      // `plan` says why such a file is no task.
      return { path, title: '', status: null }
    }
  }
  const sources = world.files
    .markdownUnder(mind.root, 'draft')
    .map((path) => ({ name: path, stamp: world.files.stamp(join(mind.root, path)), read: () => read(path) }))
  return deriveCached(world, `drafts ${mind.root}`, sources)
}

function idsUnder(world: World, mind: Mind, folder: 'active' | 'complete'): Set<string> {
  return new Set(world.files.markdownUnder(mind.root, folder).map(taskIdOf))
}

/** The tasks that the checkout has as complete, or that a shift completed since it was pulled. */
export function completeIds(world: World, mind: Mind, residues: Residue[]): Set<string> {
  return new Set([...idsUnder(world, mind, 'complete'), ...residues.flatMap(({ complete }) => complete)])
}

/** A status that the person wrote by hand stands. A checkout that was never pulled is behind the ledger. */
export async function proposalsOf(world: World, mind: Mind, desk: Desk, residues: Residue[]): Promise<Proposal[]> {
  const files = new Map((await draftFiles(world, mind)).map((file) => [taskIdOf(file.path), file]))
  const accepted = itemsIn(desk, 'accepted').flatMap(({ id, path, draft }) =>
    path ? { name: taskIdOf(path), path, title: draft?.title ?? '', item: id } : [],
  )
  const known = new Set([
    ...accepted.map(({ name }) => name),
    ...residues.flatMap(({ drafts }) => drafts.map(({ id }) => id)),
  ])
  const others = [...files].flatMap(([name, { path, title, status }]) =>
    !known.has(name) && (status?.startsWith('proposed') || desk.verdicts.has(name))
      ? { name, path, title, item: null }
      : [],
  )
  const found = [...accepted, ...others]
  if (found.length === 0) return []
  const [active, complete] = [idsUnder(world, mind, 'active'), completeIds(world, mind, residues)]
  return found.map((proposal) => {
    const file = files.get(proposal.name)
    const written = file && !file.status?.startsWith('proposed') ? file.status !== 'rejected' : undefined
    const isBegun = active.has(proposal.name) || complete.has(proposal.name)
    const done = complete.has(proposal.name) || isSettled(file?.status ?? null)
    const recorded = desk.verdicts.get(proposal.name)
    return { ...proposal, done, approved: recorded === false ? false : (written ?? recorded ?? (isBegun || null)) }
  })
}
