import type { Transcript } from '../../adapters/ports/agents.js'
import type { SessionFolder } from '../../adapters/ports/home.js'
import type { AgentConfig } from '../../documents/config.js'
import type { Outcome, Role } from '../../events/lease.js'
import type { Usage } from '../../events/session.js'
import { limits } from '../../limits.js'
import { costOf, tokensOf } from '../../projections/shift/spending.js'
import type { Lease } from '../../projections/shift/state.js'
import { clipStart } from '../../text/printable.js'
import { withShortStacks } from '../../text/stack-trace.js'
import { leaseFolder } from '../lease/record.js'
import { openTranscript } from '../lease/session.js'
import type { Ports } from '../ports.js'
import type { ShiftContext } from '../shift/context.js'

/** What an agent did, with secrets masked. */
export interface Account extends Pick<Transcript, 'usage' | 'turns' | 'toolCalls' | 'failures' | 'denials'> {
  /** The agent's last message, or else the end of what it printed. */
  output: string
}

export interface TaskSession {
  slot: string
  lease: string
  role: Role
  gathers?: Lease['gathers']
  /** Null for a plain command. */
  agent: Lease['agent']
  /** It went on with its agent's earlier session. */
  resumed: boolean
  grantedAt: string
  /** Its program has ended. Under a STOP, its lease stays live all the same. */
  exited: boolean
  /** Null while the lease is live. */
  end: { outcome: Outcome; reason: string; at: string } | null
  /** From the ledger, so it includes what the worker reported, and outlives the transcript. */
  usage: Usage
  folder: string
  transcript: Account | null
}

/** Reads a session's folder, while it runs or afterwards. Null when it holds no output. */
export async function accountOf(
  ports: Ports,
  folder: SessionFolder,
  kind: AgentConfig['kind'],
  counted?: Usage,
): Promise<Account | null> {
  const tail = await folder.tail(4 * limits.outputChars)
  if (!tail) return null
  const { usage, turns, toolCalls, failures, denials, result } = await openTranscript(
    ports,
    folder,
    kind,
    counted,
  )(true)
  // Half-way through a session, the end of the output is only the protocol's own lines.
  const words = result ?? (turns > 0 ? '' : tail)
  return {
    usage,
    turns,
    // The reader masks one text at a time, and a call's input may name its secret in a key.
    toolCalls: toolCalls.map((call) => ({ ...call, input: ports.mask(call.input) })),
    failures,
    denials: denials.map(ports.mask),
    output: clipStart(withShortStacks(ports.mask(words)).trim(), limits.outputChars),
  }
}

async function sessionOf(context: ShiftContext, lease: Lease): Promise<TaskSession> {
  const { role, gathers, agent, granted, end, metered, resumes } = lease
  const folder = leaseFolder(context, lease.lease)
  const account = await accountOf(context.ports, folder, agent?.kind ?? 'command', resumes?.used)
  return {
    slot: context.claim.slot,
    lease: lease.lease,
    role,
    ...(gathers && { gathers }),
    agent,
    resumed: !!resumes,
    grantedAt: granted.at,
    exited: !!lease.exit,
    end: end && { outcome: end.outcome, reason: end.reason, at: end.at },
    usage: { cacheReadTokens: null, ...metered, tokens: tokensOf(lease), costUsd: costOf([lease]) },
    folder: folder.path,
    // The agent's own files may since have grown, by a later run of the same session.
    transcript: account && lease.exit && metered ? { ...account, usage: metered } : account,
  }
}

/** Every lease that a task had in these shifts, in their order. */
export async function sessionsOfTask(contexts: ShiftContext[], task: string): Promise<TaskSession[]> {
  const sessions: TaskSession[] = []
  for (const context of contexts) {
    const leases = [...(await context.journal.state()).leases.values()].filter((lease) => lease.task === task)
    for (const lease of leases) sessions.push(await sessionOf(context, lease))
  }
  return sessions
}
