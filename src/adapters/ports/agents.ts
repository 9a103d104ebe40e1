import type { AgentKind } from '../../documents/config/kinds.js'
import type { AgentConfig } from '../../documents/config.js'
import type { Exit, Trouble, Usage } from '../../events/session.js'
import type { AgentNeeds } from './sandbox.js'

export interface Transcript {
  usage: Usage
  turns: number
  toolCalls: { tool: string; input: string; failed: boolean }[]
  failures: string[]
  denials: string[]
  /** The agent's last message. */
  result: string | null
  /** The agent's own verdict on its run; null when it gave none. */
  succeeded: boolean | null
  trouble: Trouble | null
  tooLong?: Exit['tooLong']
  /** The id by which the session can be resumed. An agent that cannot resume gives none. */
  session?: string
}

export type Mask = (text: string) => string

export interface TranscriptReader {
  /** Never throws: a line that it cannot use is ignored. Absent where no line could say anything. */
  read?(line: string): void
  /** Reads on in whatever the agent writes beside its output. Never throws. */
  consult?(): Promise<void>
  transcript(): Transcript
}

export interface AgentVersion {
  /** Undefined when the program would not say. */
  found: string | undefined
  /** The release that `npm run test:real` runs. */
  tested: string
  isTested: boolean
}

/** One kind of coding agent. It gets its prompt on standard input. */
export interface Agent extends AgentKind {
  /**
   * `writable` are folders outside the working one that the agent must be able to write. `session` is one of its own to
   * resume. If it cannot, it should exit before any work, and a new one is started.
   */
  command(config: AgentConfig, writable: string[], session?: string): string[]
  /**
   * Texts pass through `mask` before they are cut, since half a secret would no longer be recognised. `counted` is what
   * a resumed session used in its earlier runs, which the transcript's usage must leave out. `stateFolder` exists
   * if it ran in the sandbox.
   */
  reader(mask?: Mask, counted?: Usage, stateFolder?: string): TranscriptReader
  /** How it runs in the sandbox, which takes the place of its own prompts, and what it needs there. */
  confined?(config: AgentConfig): { config: AgentConfig; needs: AgentNeeds }
  /** What in its settings may hinder some repos' work, with the mend. */
  caveat?(config: AgentConfig): string | undefined
  /** Why the agent could not work tonight, with the mend. It starts no session. */
  diagnose(config: AgentConfig): Promise<string | undefined>
  version?(config: AgentConfig): Promise<AgentVersion>
}
