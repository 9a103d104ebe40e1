import { setTimeout as delay } from 'node:timers/promises'
import { second } from '../../limits.js'
import type { Liveness } from '../ports/processes.js'
import { signal } from './group.js'
import type { Ancestor } from './mark.js'
import type { ProcessTable, Row } from './table.js'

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
    const rows = (await table.all(ancestor)).filter(({ pid }) => pid !== process.pid)
    const roots = rows.filter((row) => row.marked || row.group === group || seen.has(identityOf(row)))
    const members = withDescendants(roots, rows)
    for (const member of members) seen.add(identityOf(member))
    // A group's number is free for reuse as soon as it is empty.
    group = members.find((member) => member.group === ancestor.pid)?.group
    // In a container with no init, zombies stay for ever.
    return members.filter(({ zombie }) => !zombie)
  }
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
