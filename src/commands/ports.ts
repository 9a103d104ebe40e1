import type { Agent } from '../adapters/ports/agents.js'
import type { Cache, Files } from '../adapters/ports/files.js'
import type { Home } from '../adapters/ports/home.js'
import type { Issues } from '../adapters/ports/issues.js'
import type { Mind } from '../adapters/ports/mind.js'
import type { Processes } from '../adapters/ports/processes.js'
import type { Forge, Repo, Withdraw, Worktrees } from '../adapters/ports/repos.js'
import type { Clock, Cluster, Notify, ReadHeart } from '../adapters/ports/services.js'
import type { Timers } from '../adapters/ports/timers.js'
import type { Ran, RunOptions } from '../adapters/run.js'
import type { AttentionSources } from '../attention/adapters/port.js'
import type { AutomationFiles } from '../automations/adapters/files.js'
import type { AgentConfig } from '../documents/config.js'
import type { Projection } from '../projections/projection.js'
import type { Journal } from '../store/log.js'

/** Everything outside that a command may touch. The simulator supplies another. */
export interface Ports {
  /** This home's lasting name among the hosts that share a ledger. */
  host: string
  clock: Clock
  newId(): string
  /** Replaces the secrets in a text. */
  mask(text: string): string
  /** For what went wrong without stopping the command. */
  warn(message: string): void
  home: Home
  /** The same journal each time, for a ledger's path or postgres:// address and a projection. */
  journal<State>(ledger: string, projection: Projection<State>): Journal<State>
  /** `$SHIFTLEDGER_STORE`, which beats the configuration's `store`. */
  store: string | undefined
  /** `config` is a file to read in place of the Mind's own. */
  mind(root: string, config: string | null): Mind
  automationFiles(root: string): AutomationFiles
  processes: Processes
  agent(kind: AgentConfig['kind']): Agent
  worktrees: Worktrees
  forge(repo: Repo): Omit<Forge, 'summary'>
  withdraw: Withdraw
  issues: Issues
  notify: Notify
  readHeart: ReadHeart
  cluster: Cluster
  timers(): Promise<Timers>
  cache: Cache
  files: Files
  /** Runs a short-lived program. It never throws. */
  exec(command: string[], options: RunOptions): Promise<Ran>
  attention: AttentionSources
}

type Part = 'watcher' | 'supervisor' | 'closeout' | 'orchestrator' | 'dispatcher' | 'person'

/** An event's `actor`. */
export function actorOf(ports: Ports, part: Part): string {
  return `${part}@${ports.host}`
}
