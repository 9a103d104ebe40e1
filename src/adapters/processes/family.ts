import { hash } from 'node:crypto'
import { setTimeout as delay } from 'node:timers/promises'
import type { ProcessId } from '../../events/values.js'
import { hasCode } from '../../failure.js'
import { second } from '../../limits.js'
import type { Liveness } from '../ports/processes.js'
import type { ProcessTable, Row } from './table.js'

/** Signals a process or, given its negative, a group. Whether that had an effect is for the next look to say. */
export function signal(pid: number, name: NodeJS.Signals): void {
  // To the kernel, 0 means our own group, and -1 everything that we may signal.
  if (pid === 0 || pid === -1) return
  try {
    process.kill(pid, name)
  } catch (error) {
    if (!hasCode(error, 'ESRCH', 'EPERM')) throw error
  }
}

/** The process that a family descends from. */
export type Ancestor = Pick<ProcessId, 'pid' | 'start'>

const variable = 'SHIFTLEDGER_MARKS'
const petabyteInKiB = 2 ** 40

/** A number that all of a process's descendants inherit, however they detach. It follows from what the ledger records. */
export function markOf({ pid, start }: Ancestor): number {
  return petabyteInKiB + Number.parseInt(hash('sha256', `${pid} ${start}`).slice(0, 10), 16)
}

/**
 * Shell commands that take on `$mark`. A program may clear or overwrite its environment, so on Linux the mark is also
 * the limit on resident memory, which that kernel hands down and shows, but does not enforce.
 */
export const takeMark = [
  `export ${variable}="$${variable}:$mark"`,
  ...(process.platform === 'linux' ? ['ulimit -S -m "$mark" 2>/dev/null'] : []),
].join('; ')

/** Hands a mark down from a process that did not start behind a gate, by its environment alone. */
export function handDown(mark: number): void {
  process.env[variable] = `${process.env[variable] ?? ''}:${mark}`
}

/** Whether a process's environment, or its limits as Linux lists them, hold a mark. */
export function showsMark(text: string, mark: number): boolean {
  return new RegExp(`${variable}=[\\d:]*:${mark}|Max resident set +${mark * 1024} `).test(text)
}

/** Only a process that is stuck in the kernel, or is another user's, outlasts this after SIGKILL. */
const dyingTime = 5 * second

const identityOf = ({ pid, start }: Ancestor): string => `${pid} ${start}`

/** These processes, their children and the groups that they lead, and so on down. */
function withDescendants(roots: Row[], rows: Row[]): Row[] {
  const family = new Set(roots)
  for (const { pid } of family) for (const row of rows) if (row.parent === pid || row.group === pid) family.add(row)
  return [...family]
}

/** Each call lists the living members. One that was seen stays a member when the parent that gave it away has ended. */
function watchFamily(table: ProcessTable, ancestor: Ancestor, ownsGroup: boolean): () => Promise<Row[]> {
  const seen = new Set([identityOf(ancestor)])
  let group = ownsGroup ? ancestor.pid : undefined
  return async () => {
    const all = await table.all(ancestor)
    const rows = all.filter(({ pid }) => pid !== process.pid)
    // A shell puts the rest of the caller's pipeline in the caller's group.
    const isCallersGroup = all.some(({ pid, group }) => pid === process.pid && group === ancestor.pid)
    const roots = rows.filter((row) => row.marked || row.group === group || seen.has(identityOf(row)))
    const members = withDescendants(roots, rows)
    for (const member of members) seen.add(identityOf(member))
    // A group's number is free for reuse as soon as it is empty.
    group = isCallersGroup ? undefined : members.find((member) => member.group === ancestor.pid)?.group
    // In a container with no init, zombies stay for ever.
    return members.filter(({ zombie }) => !zombie)
  }
}

/** Whether anything that this process has started still runs. */
export async function hasDescendants(table: ProcessTable): Promise<boolean> {
  const self = await table.find(process.pid)
  return !self || (await watchFamily(table, self, false)()).length > 0
}

/** Looks at the members, and does `act` to them, until none is left or the time is up. */
async function endsWithin(living: () => Promise<Row[]>, ms: number, act?: (member: Row) => void): Promise<boolean> {
  const deadline = performance.now() + ms
  for (let pause = 2; ; pause = Math.min(pause * 2, 100)) {
    const members = await living()
    if (members.length === 0) return true
    if (act) members.forEach(act)
    if (performance.now() >= deadline) return false
    await delay(pause)
  }
}

/**
 * Ends a process and all that descend from it, except the caller, and says whether any is left. Once it has ended,
 * only a caller that saw this just now, and so `ownsGroup`, knows that the group of its number is not a stranger's.
 */
export async function endFamily(
  table: ProcessTable,
  ancestor: Ancestor,
  killAfter: number,
  ownsGroup: boolean,
): Promise<Liveness> {
  const living = watchFamily(table, ancestor, ownsGroup)
  try {
    for (const { pid } of await living()) {
      signal(pid, 'SIGTERM')
      // A suspended member could not act on it.
      signal(pid, 'SIGCONT')
    }
    if (await endsWithin(living, killAfter)) return 'gone'
    return (await endsWithin(living, dyingTime, ({ pid }) => signal(pid, 'SIGKILL'))) ? 'gone' : 'alive'
  } catch {
    return 'unknown'
  }
}
