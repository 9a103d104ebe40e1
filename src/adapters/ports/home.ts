import type { Blocked } from '../../events/sandbox.js'
import type { Exit } from '../../events/session.js'
import type { Suspend } from './processes.js'

/** A line of an outbox, from byte `offset` to `end`. `text` is cut short when the line is `tooLong`. */
export interface OutboxLine {
  offset: number
  end: number
  text: string
  tooLong: boolean
}

/** The folder of one supervised session: a lease's, or an automation run's. */
export interface SessionFolder {
  readonly path: string
  readonly files: Record<
    'prompt' | 'outbox' | 'done' | 'stdout' | 'stderr' | 'supervisorLog' | 'handover' | 'agentState' | 'blocked',
    string
  >
  /** Creates the folder, with the prompt, an empty outbox, and the job for the supervisor. */
  create(job: unknown, prompt: string): Promise<void>
  job(): Promise<unknown>
  /**
   * The next few hundred lines from a byte offset, blank ones left out. An unfinished last line is returned only
   * when `final`, since its writer may still be writing it.
   */
  outbox(offset: number, final: boolean): Promise<OutboxLine[]>
  hasDoneFile(): Promise<boolean>
  /** The first lines of a file that a confined session left in `handover`, the one folder here that it can write. */
  handedOver(name: string): Promise<OutboxLine[]>
  /** What the sandbox refused it. */
  blocked(): Promise<Blocked | undefined>
  /** A number that changes whenever the session prints or reports. */
  activity(): Promise<number>
  /** Each call of the result passes on the whole lines of standard output that are new since the last. */
  follow(onLine: (line: string) => void): (final: boolean) => Promise<void>
  /** Keeps both outputs near their limit, until the result is called. `follow` still passes on every line. */
  boundOutput(suspend: Suspend): () => Promise<void>
  isDiskFull(): Promise<boolean>
  /** The last characters of both outputs, or of one; undefined when there is no output file. */
  tail(chars: number, only?: 'stdout'): Promise<string | undefined>
  /** The size of what it and its supervisor printed, and its removal. The prompt and the outbox stay. */
  outputBytes(): Promise<number>
  removeOutput(): Promise<void>
  /** Copies a proof's figure here, where it outlives the worktree. One that cannot be read is passed over. */
  keepFigure(figure: string, cwd: string): Promise<void>
  figure(figure: string): Promise<Uint8Array | undefined>
  /** For a supervisor that cannot append. It needs no free block. */
  leaveExit(exit: Exit): Promise<void>
  leftExit(): Promise<Exit | undefined>
}

export interface Home {
  readonly path: string
  /** The STOP file that covers a slot, the home's first. Without a slot, only the home's. */
  stopFile(slot?: string): Promise<'home-file' | 'shift-file' | undefined>
  /** Needs no lock and no free block. Without a slot, these act on the home's STOP. */
  placeStop(slot?: string): Promise<void>
  removeStop(slot?: string): Promise<void>
  /** The session folder at these path segments below the home. */
  session(...segments: string[]): SessionFolder
  /** Replaces a projection's file atomically. The path starts at the home. */
  write(path: string, text: string): Promise<void>
  appendText(path: string, text: string): Promise<void>
  /** A folder and those down to `depth` below it that hold no file, innermost first. */
  emptyFolders(folder: string, depth: number): Promise<string[]>
  /** Those of them that are still empty. */
  removeFolders(folders: string[]): Promise<void>
  /** Makes the home if need be, for its owner alone. Throws if it cannot be written. */
  prepare(): Promise<void>
  /** The room on the disk of a home that exists. */
  freeBytes(): Promise<number>
}
