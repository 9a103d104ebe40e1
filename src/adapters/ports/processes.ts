import type { ProcessId } from '../../events/values.js'

/** `unknown` when the look failed, or the process is another host's. */
export type Liveness = 'alive' | 'gone' | 'unknown'

export interface Launch {
  command: string[]
  cwd: string
  /** Added to this process's environment, less what would point at another lease, repo or agent session. */
  env: Record<string, string>
  /** Files: the prompt, and where the two outputs go. */
  stdin: string
  stdout: string
  stderr: string
}

/** Does `work` while a program stands still. */
export type Suspend = (work: () => Promise<unknown>) => Promise<unknown>

/** A program in a process group of its own, which has not run yet, and never will if this process dies first. */
export interface Gated {
  id: ProcessId
  open(): void
  suspend: Suspend
  /** Resolves when the group's leader ends. */
  exited: Promise<{ code: number | null; signal: string | null }>
  /** As `endFamily`, for the moment when it exits or must be ended. */
  end(killAfter: number): Promise<Liveness>
}

export interface Processes {
  self(): Promise<ProcessId>
  probe(id: ProcessId): Promise<Liveness>
  /** Throws a Failure, with the mend, unless the program exists and can be run. A relative path starts at `cwd`. */
  require(program: string, cwd: string): Promise<void>
  /** Why no sandbox can start on this machine, with the mend. */
  diagnoseSandbox(): Promise<string | undefined>
  /** Starts `shiftledger ARGS` on this home, detached, so that it outlives this process. */
  detach(args: string[], log: string): Promise<void>
  /** Has a detached supervisor take a lease. */
  supervise(slot: string, lease: string, log: string): Promise<void>
  startGated(launch: Launch): Promise<Gated>
  /** SIGTERM to this one process, if it is still the same one. */
  terminate(id: ProcessId): Promise<void>
  /**
   * SIGTERM to this process and all that descend from it, however they detached, then SIGKILL after `killAfter`. A
   * program that has since got its pid is not signalled. Resolves, in bounded time, to `gone` if none is left.
   */
  endFamily(id: ProcessId, killAfter: number): Promise<Liveness>
  /** The same for whatever this process has started, if it was itself started by `detach` or `supervise`. */
  endDescendants(killAfter: number): Promise<Liveness>
  /** Lets `endDescendants` find what any other process starts from now on. */
  markDescendants(): Promise<void>
}
