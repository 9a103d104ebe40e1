import { join } from 'node:path'
import type { SessionFolder } from '../../adapters/ports/home.js'
import type { Config } from '../../documents/config.js'
import { limits } from '../../limits.js'
import { isDropped } from '../../projections/shift/lookups.js'
import type { Shift } from '../../projections/shift/state.js'
import { isComplete } from '../../projections/shift/task-status.js'
import { discardKeptCheckouts } from '../evidence/checkouts.js'
import { workFolderOf } from '../lease/job.js'
import type { Ports } from '../ports.js'
import { contextsOf, type MindRef, type ShiftContext } from '../shift/context.js'
import { type CleanedBranch, cleanBranches } from './branches.js'

export interface Cleaned {
  dryRun: boolean
  branches: CleanedBranch[]
  folders: string[]
  /** The sessions whose output goes, and its size. */
  sessions: number
  bytes: number
}

/** A task's folder holds a worktree for each repo, and a lease's folder a checkout. */
async function emptyFoldersOf({ home }: Ports, mind: string | undefined, slots: string[]): Promise<string[]> {
  const roots = [...(mind ? [workFolderOf(home, mind)] : []), ...slots.map((slot) => join(home.path, slot, 'leases'))]
  return (await Promise.all(roots.map((root) => home.emptyFolders(root, 2)))).flat()
}

/** What a close leaves no use for. */
export async function cleanAfterClose(context: ShiftContext, config: Config | undefined): Promise<void> {
  const { ports, claim } = context
  await discardKeptCheckouts(context)
  await ports.home.removeFolders(await emptyFoldersOf(ports, claim.mind, [claim.slot]))
  if (!config?.delete_merged_branches || (await ports.home.stopFile(claim.slot))) return
  for (const { branch, kept } of await cleanBranches(ports, claim, config, {
    dryRun: false,
    shifts: limits.shiftsRemembered,
  }))
    if (kept) ports.warn(`${branch} is merged, but stays: ${kept}`)
}

/** The output of a task that is still to be decided may yet be read. */
function oldSessions({ home }: Ports, shifts: Shift[], before: number): SessionFolder[] {
  const latest = new Map(shifts.flatMap(({ tasks }) => [...tasks]))
  const isOver = (id: string): boolean => {
    const task = latest.get(id)
    return !task || isComplete(task) || isDropped(task)
  }
  return shifts
    .filter(({ closed }) => closed && Date.parse(closed.at) <= before)
    .flatMap(({ slot, leases }) =>
      [...leases.values()].flatMap(({ lease, task, end }) =>
        end && isOver(task) ? home.session(slot, 'leases', lease) : [],
      ),
    )
}

/** Frees what a Mind's past shifts have left. It appends nothing, and `age` is in milliseconds. */
export async function clean(
  ports: Ports,
  ref: MindRef,
  { dryRun, age }: { dryRun: boolean; age: number },
): Promise<Cleaned> {
  const config = await ports.mind(ref.mind, ref.config).config()
  const branches = config.delete_merged_branches === false ? [] : await cleanBranches(ports, ref, config, { dryRun })
  const contexts = await contextsOf(ports, ref.mind)
  const closed = contexts.flatMap(({ claim }) => (claim.open ? [] : claim.slot))
  // A worker with no repo may be at work in an empty folder.
  const folders = await emptyFoldersOf(ports, closed.length === contexts.length ? ref.mind : undefined, closed)
  if (!dryRun) await ports.home.removeFolders(folders)
  const shifts = await Promise.all(contexts.map(({ journal }) => journal.state()))
  let [sessions, bytes] = [0, 0]
  for (const session of oldSessions(ports, shifts, ports.clock.now() - age)) {
    const size = await session.outputBytes()
    if (size === 0) continue
    if (!dryRun) await session.removeOutput()
    sessions += 1
    bytes += size
  }
  return { dryRun, branches, folders, sessions, bytes }
}
