import { hash } from 'node:crypto'
import { dirname, join } from 'node:path'
import { agentOfKind } from '../adapters/agents/index.js'
import { openCache } from '../adapters/cache.js'
import { systemClock } from '../adapters/clock.js'
import { withdrawPull } from '../adapters/forges/github-queue.js'
import { forgeOf } from '../adapters/forges/index.js'
import { worktreesOf } from '../adapters/git/worktrees.js'
import { readHeart } from '../adapters/heart.js'
import { hostName, openHome } from '../adapters/home/index.js'
import { issues } from '../adapters/issues/index.js'
import { files } from '../adapters/mind/files.js'
import { openMindReader } from '../adapters/mind/reader.js'
import { openMindWriter } from '../adapters/mind/writer.js'
import { notify } from '../adapters/notifiers/index.js'
import { openProcesses } from '../adapters/processes/index.js'
import { run } from '../adapters/run.js'
import { secretMasker } from '../adapters/secrets.js'
import { slurm } from '../adapters/slurm/index.js'
import { openTimers } from '../adapters/timers/index.js'
import { hookFailures } from '../attention/adapters/hook-failures.js'
import { skillsIn } from '../attention/adapters/skills.js'
import { openAutomationFiles } from '../automations/adapters/files.js'
import { maskEvent } from '../events/mask.js'
import type { Projection } from '../projections/projection.js'
import { openJournal } from '../store/journal.js'
import type { Journal, Log } from '../store/log.js'
import { newId, openLog } from '../store/open.js'
import { isAddress } from '../store/postgres/address.js'
import type { Ports } from './ports.js'

export interface RealPorts extends Ports {
  close(): Promise<void>
}

function remembered<Value>(values: Map<string, Value>, key: string, make: () => Value): Value {
  const value = values.get(key) ?? make()
  values.set(key, value)
  return value
}

/** Snapshots are kept only in the home: reading a ledger elsewhere leaves nothing beside it. */
function snapshotOf(home: string, ledger: string, projection: string): string | undefined {
  if (isAddress(ledger)) return join(home, '_snapshots', `${hash('sha256', ledger).slice(0, 16)}.${projection}`)
  return ledger.startsWith(`${home}/`) ? join(dirname(ledger), `${projection}.snapshot`) : undefined
}

/** This machine, around one home. */
export function openPorts(home: string, warn: Ports['warn']): RealPorts {
  const mask = secretMasker(process.env)
  const logs = new Map<string, Log>()
  const journals = new Map<string, unknown>()
  const warned = new Set<string>()
  // Hosts judge each other's events, so all go by the clock of the database that they share.
  let timekeeper: Pick<Log, 'now'> = systemClock
  let host: string | undefined
  let processes: Ports['processes'] | undefined

  function journal<State>(ledger: string, projection: Projection<State>): Journal<State> {
    const log = remembered(logs, ledger, () => openLog(ledger))
    const snapshot = snapshotOf(home, log.name, projection.name)
    if (isAddress(ledger)) timekeeper = log
    const open = (): Journal<State> =>
      openJournal(log, projection, { snapshot, prepare: (event) => maskEvent(event, mask) })
    return remembered(journals, `${projection.name} ${ledger}`, open) as Journal<State>
  }

  /** A Mind is read again at every turn of a service. */
  function warnOnce(message: string): void {
    if (!warned.has(message)) warn(message)
    warned.add(message)
  }

  return {
    // Naming the host writes to the home, which a command that only reads should not create.
    get host() {
      host ??= hostName(home)
      return host
    },
    get processes() {
      processes ??= openProcesses(this.host, home)
      return processes
    },
    clock: { ...systemClock, now: () => timekeeper.now() },
    newId,
    mask,
    warn,
    home: openHome(home),
    journal,
    store: process.env.SHIFTLEDGER_STORE || undefined,
    mind: (root, config) => ({ ...openMindReader(root, config, warnOnce), ...openMindWriter(root, warnOnce) }),
    automationFiles: openAutomationFiles,
    agent: agentOfKind,
    worktrees: worktreesOf(home),
    forge: forgeOf,
    withdraw: withdrawPull,
    issues,
    notify,
    readHeart,
    cluster: slurm,
    cache: openCache(home),
    files,
    exec: run,
    attention: { skills: skillsIn, hookFailures: () => hookFailures(home) },
    timers: async () => openTimers(home),
    async close() {
      await Promise.all([...logs.values()].map((log) => log.close()))
    },
  }
}
