import { hash } from 'node:crypto'
import { basename, join } from 'node:path'
import { committerEnv } from '../../adapters/environment.js'
import { sessionFiles } from '../../adapters/home/session-files.js'
import type { Repo } from '../../adapters/ports/repos.js'
import type { Confinement } from '../../adapters/ports/sandbox.js'
import { privateFolderOf } from '../../adapters/sandbox/folders.js'
import type { AgentConfig, Config } from '../../documents/config.js'
import type { Checkout } from '../../events/lease.js'
import type { Timing } from '../../events/values.js'
import { Failure, messageOf } from '../../failure.js'
import type { Lease } from '../../projections/shift/state.js'
import type { Ports } from '../ports.js'
import type { ShiftContext } from '../shift/context.js'
import { confineAgent, confinementIn, type Place } from './sandbox.js'

/** What a supervisor needs beyond the ledger, so that it never reads the configuration. */
export interface Job extends Place {
  kind: AgentConfig['kind']
  command: string[]
  /** What the command runs under. `shiftledger gather` has none, and confines each command that it runs. */
  confinement?: Confinement | undefined
  timing: Timing
}

/** An agent may write its session's own folder, and the whole of each checkout, wherever in one it starts. */
export function agentJob(
  ports: Ports,
  config: Config,
  agent: AgentConfig,
  place: Place,
  folder: string,
  session?: string,
): Job {
  const others = place.repos
    .filter(({ folder }, index) => index > 0 || folder)
    .map(({ name }) => join(place.workspace, name))
  // A task's workers share their state, so that one can resume another's session. Nobody else's is kept or shared.
  const state = place.isTasksOwn ? join(privateFolderOf(place.workspace), agent.kind) : sessionFiles(folder).agentState
  const { config: inside, confinement } = confineAgent(ports, agent, confinementIn(place), state)
  const command = ports.agent(agent.kind).command(inside, [folder, ...others], session)
  return { kind: agent.kind, command, confinement, ...place, timing: config.timing }
}

/** Where a session starts: at the project in its first checkout, if it has one. */
export function startOf([first]: Checkout[] = []): string | undefined {
  return first && join(first.path, first.folder ?? '')
}

/** A test run may well be silent for long. */
export function commandJob({ timing }: Config, command: string[], place: Place): Job {
  return {
    kind: 'command',
    command,
    confinement: confinementIn(place),
    ...place,
    timing: { ...timing, stall: timing.timeout },
  }
}

export function environmentOf(
  claim: { slot: string; mind: string },
  lease: Pick<Lease, 'task' | 'lease' | 'role' | 'gathers'>,
  job: Job,
  checkouts: Checkout[],
): Record<string, string> {
  const mindWorktree = checkouts[job.repos.findIndex((repo) => repo.isMind)]
  return {
    SHIFTLEDGER_TASK: lease.task,
    SHIFTLEDGER_LEASE: lease.lease,
    SHIFTLEDGER_ROLE: lease.gathers ?? lease.role,
    SHIFTLEDGER_SLOT: claim.slot,
    SHIFTLEDGER_MIND: claim.mind,
    ...(mindWorktree && { SHIFTLEDGER_MIND_WORKTREE: mindWorktree.path }),
    ...committerEnv(lease.lease),
  }
}

/** Where a Mind's tasks have their folders. */
export function workFolderOf(home: Ports['home'], mind: string): string {
  return join(home.path, '_work', `${basename(mind)}-${hash('sha256', mind).slice(0, 6)}`)
}

/** A task's worktrees outlive the shift, so that the next one can go on in them. */
export function workspaceOf({ ports, claim }: ShiftContext, task: string): string {
  return join(workFolderOf(ports.home, claim.mind), task)
}

export async function repoNamed({ ports, claim }: ShiftContext, config: Config, name: string): Promise<Repo> {
  const repo = await ports.worktrees.find(config, claim.mind, name)
  if (repo) return repo
  throw new Failure('no-repo', `The repo ${name} is neither configured nor beside the Mind. Add it under \`repos\`.`)
}

/** A witness's or a check's checkouts hold nobody's work. */
export async function discardCheckouts(ports: Ports, lease: Lease, job: Job): Promise<void> {
  if (lease.role === 'work') return
  for (const repo of job.repos) {
    await ports.worktrees.discard(repo, `${job.workspace}/${repo.name}`).catch((error) => ports.warn(messageOf(error)))
  }
}
