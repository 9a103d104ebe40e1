import { hash } from 'node:crypto'
import { dirname, join } from 'node:path'
import { agentOfKind } from '../adapters/agents/index.js'
import { openAutomationFiles } from '../adapters/automations/files.js'
import { systemClock } from '../adapters/clock.js'
import { hostName, openHome } from '../adapters/home/index.js'
import { openMindReader } from '../adapters/mind/reader.js'
import type { Mind } from '../adapters/ports/mind.js'
import { openProcesses } from '../adapters/processes/index.js'
import { secretMasker } from '../adapters/secrets.js'
import { openSurroundings } from '../adapters/surroundings/index.js'
import { maskEvent } from '../events/mask.js'
import type { Projection } from '../projections/projection.js'
import { openJournal } from '../store/journal.js'
import type { Journal, Log } from '../store/log.js'
import { newId } from '../store/new-id.js'
import { openLog } from '../store/open.js'
import { isAddress } from '../store/postgres/address.js'
import type { World } from './world.js'

export interface RealWorld extends World {
  close(): Promise<void>
}

function remembered<Value>(values: Map<string, Value>, key: string, make: () => Value): Value {
  const value = values.get(key) ?? make()
  values.set(key, value)
  return value
}

type Methods = Record<string, (...args: unknown[]) => unknown>

/** A port whose code is loaded at its first call, since most commands use few of them. Its methods must be async. */
function onDemand<Port extends object>(load: () => Promise<Port>): Port {
  const method =
    (name: string) =>
    async (...args: unknown[]) =>
      ((await load()) as Methods)[name]?.(...args)
  // With a `then`, it would be taken for a promise.
  return new Proxy({} as Port, { get: (_port, name: string) => (name === 'then' ? undefined : method(name)) })
}

function openMind(root: string, config: string | null, warn: World['warn']): Mind {
  const { write, traces, diagnose } = onDemand(async () =>
    (await import('../adapters/mind/writer.js')).openMindWriter(root),
  )
  return { ...openMindReader(root, config, warn), write, traces, diagnose }
}

/** Snapshots are kept only in the home: reading a ledger elsewhere leaves nothing beside it. */
function snapshotOf(home: string, ledger: string, projection: string): string | undefined {
  if (isAddress(ledger)) return join(home, '_snapshots', `${hash('sha256', ledger).slice(0, 16)}.${projection}`)
  return ledger.startsWith(`${home}/`) ? join(dirname(ledger), `${projection}.snapshot`) : undefined
}

/** This machine, around one home. */
export function openWorld(home: string, warn: World['warn']): RealWorld {
  const mask = secretMasker(process.env)
  const logs = new Map<string, Log>()
  const journals = new Map<string, unknown>()
  const warned = new Set<string>()
  // Hosts judge each other's events, so all go by the clock of the database that they share.
  let timekeeper: Pick<Log, 'now'> = systemClock
  let host: string | undefined
  let processes: World['processes'] | undefined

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
    mind: (root, config) => openMind(root, config, warnOnce),
    automationFiles: openAutomationFiles,
    agent: agentOfKind,
    worktrees: onDemand(async () => (await import('../adapters/git/worktrees.js')).worktrees),
    forge: (repo) => onDemand(async () => (await import('../adapters/forges/index.js')).forgeOf(repo)),
    tracker: onDemand(async () => (await import('../adapters/forges/github-tracker.js')).githubTracker),
    notify: async (config, notice) => (await import('../adapters/notifiers/index.js')).notify(config, notice),
    readHeart: async (config) => (await import('../adapters/heart.js')).readHeart(config),
    cluster: onDemand(async () => (await import('../adapters/slurm/index.js')).slurm),
    surroundings: openSurroundings(home),
    timers: async () => (await import('../adapters/timers/index.js')).openTimers(home),
    async close() {
      await Promise.all([...logs.values()].map((log) => log.close()))
    },
  }
}
