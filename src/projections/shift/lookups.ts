import type { Refusal } from '../../events/refusals.js'
import type { Change, Host, Lease, Shift, Stamp, TaskRecord } from './state.js'

export function stampOf({ seq, at }: Stamp): Stamp {
  return { seq, at }
}

/** An event's data with its stamp. V8 builds a literal that begins with a spread, and adds to it, many times slower. */
export function stamped<Data extends object>({ data, seq, at }: Stamp & { data: Data }): Data & Stamp {
  return Object.assign({}, data, { seq, at })
}

function newHost(): Host {
  return { settings: null, plan: new Map(), unlisted: 0, suspended: null, claim: null, pauses: new Map() }
}

/** For a fold: the host's record, which begins at its first mention. */
export function getOrAdd(shift: Shift, name: string): Host {
  const host = shift.hosts.get(name) ?? newHost()
  shift.hosts.set(name, host)
  return host
}

export function hostOf(shift: Shift, name: string): Host {
  return shift.hosts.get(name) ?? newHost()
}

/** How long a session on this host has between SIGTERM and SIGKILL. */
export function killAfter(shift: Shift, host: string): number {
  return hostOf(shift, host).settings?.timing.kill ?? 0
}

export function refusalOn(shift: Shift, host: string, task: string): Refusal | undefined {
  return shift.refusals.get(task)?.get(host)
}

/** For a person to read. A rule asks about one host, since another may well take the task. */
export function lastRefusal(shift: Shift, task: string): Refusal | undefined {
  return [...(shift.refusals.get(task)?.values() ?? [])].at(-1)
}

/** `closing` outlasts the close, after which a recheck may yet hold a lease. */
export function isClosing({ closing, closed }: Shift): boolean {
  return !!closing && !closed
}

/** A lease that a person's `recheck` took, and that so needs no grant. */
export function isRecheck({ cause, role }: Lease): boolean {
  return cause === 'person' && role !== 'decompose'
}

/** A recheck keeps its place between leases, or a busy watcher would never leave it one. */
export function busyWorkers(shift: Shift): number {
  const rechecks = [...shift.tasks.values()].filter(({ rechecker }) => rechecker)
  return rechecks.length + liveLeases(shift).filter((lease) => !isRecheck(lease)).length
}

export function liveLeases(shift: Shift): Lease[] {
  return [...shift.live].flatMap((id) => shift.leases.get(id) ?? [])
}

/** No tick reaps under a STOP, so a lease may stay live long after its session has ended. */
export function awaitsReaping(shift: Shift, lease: Lease): boolean {
  return !!shift.stop && !!lease.exit && !lease.end
}

export function runningLeases(shift: Shift): Lease[] {
  return liveLeases(shift).filter((lease) => !awaitsReaping(shift, lease))
}

export function changeOf(shift: Shift, { task, repo }: { task: string; repo: string }): Change | undefined {
  return shift.tasks.get(task)?.result?.changes.find((change) => change.repo === repo)
}

/** A task that was dropped before it ran has a record too, and must still wait for its blockers. */
export function startedTask(shift: Shift, id: string): TaskRecord | undefined {
  const task = shift.tasks.get(id)
  return task?.workLease || task?.result ? task : undefined
}

export function isMerged({ result }: TaskRecord): boolean {
  return !!result?.changes.length && result.changes.every((change) => change.merge && !change.merge.reverted)
}

export function isReverted({ result }: TaskRecord): boolean {
  return result?.changes.some((change) => change.merge?.reverted) ?? false
}

export function isDropped({ dropped }: TaskRecord): boolean {
  return dropped !== undefined
}

const gatherers = { controls: 'run of controls', hunks: 'test of each hunk', review: 'reviewer', base: 'base’s check' }

/** What runs under a lease, in words that follow "its". */
export function runnerOf({ role, gathers }: Pick<Lease, 'role' | 'gathers'>): string {
  return gathers ? gatherers[gathers] : role === 'work' ? 'worker' : role
}
