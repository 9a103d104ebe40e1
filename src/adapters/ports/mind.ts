import type { Config } from '../../documents/config.js'
import type { Task } from '../../events/task.js'
import type { Head } from '../../events/values.js'

export interface TaskCatalog {
  /** The tasks under draft/ and active/ in the person's checkout, by path. */
  tasks: Task[]
  /** Files there that are no task that can run, and why. */
  unreadable: { id: string; path: string; reason: string }[]
  /** The ids under active/ and complete/, in the checkout or on the Mind's branch as it was last fetched. */
  active: Set<string>
  complete: Set<string>
}

/** The person's checkout of the Mind, as it is read. */
export interface MindReader {
  readonly root: string
  /** Throws a Failure that lists every problem with its line. With no file, the defaults. */
  config(): Promise<Config>
  /** A file's text, by its path from the root or an absolute one; undefined when there is none. */
  read(path: string): Promise<string | undefined>
  /** The slots that have a record in batches/, in order. */
  slots(): Promise<string[]>
  catalog(config: Config): Promise<TaskCatalog>
  /** The branch that is checked out, if any. */
  branch(): Promise<string | undefined>
  /** Whether the checkout has left a branch that still exists, for a commit in which the Mind's files differ. */
  hasLeft(branch: string): Promise<boolean>
  /** What every clone of this Mind has in common: its first commit. */
  identity(): Promise<string>
}

/** The Mind's files in one of the places where a person may have had their latest word. */
export interface MindCopy extends Pick<MindReader, 'read'> {
  /** Such as "in the checkout". */
  where: string
  paths: string[]
  /** Of a branch: what people changed there in commits that the checkout lacks. Its other files say nothing new. */
  touched?: string[]
}

/** A commit by which a worker changed the Mind's files. */
export interface WorkerEdit {
  commit: string
  lease: string
  files: string[]
}

/** The tip of the Mind's branch, just fetched. */
export interface MindTree {
  branch: string
  /** The paths of the Mind's own files. */
  paths: string[]
  read(path: string): Promise<string | undefined>
  /** A file as it was when the person last pulled. */
  pulled(path: string): Promise<string | undefined>
  /** The paths at which the person's checkout holds work that the tip lacks, so that a pull would stumble on an edit. */
  unpublished: Set<string>
  /** The newest `Ledger-Head` of a slot. */
  cursor(slot: string): Promise<(Head & { commit: string }) | undefined>
  workerEdits(): Promise<WorkerEdit[]>
}

/** What the Mind's branch shows of a shift. */
export interface Traces {
  /** Every `Ledger-Head` of its slot, oldest first. */
  anchors: (Head & { commit: string })[]
  workerEdits: WorkerEdit[]
}

export interface MindCommit {
  message: string
  /** Null removes the file. */
  edits: { path: string; text: string | null }[]
}

export type MindWrite =
  | { outcome: 'unchanged'; branch: string; advice: string | null }
  | { outcome: 'committed'; branch: string; commit: string; advice: string | null }
  | { outcome: 'rejected'; commit: string; reason: string; code: string }

/** The one way to write to the Mind. */
export interface MindWriter {
  /** Fetches, drafts a commit on the tip and pushes it; drafts again whenever the branch has moved meanwhile. */
  write(config: Config, draft: (tree: MindTree) => Promise<MindCommit | undefined>): Promise<MindWrite>
  /** Brings the person's checkout up to a commit that was pushed to its branch. Returns what is left for them to do. */
  advanceCheckout(branch: string, commit: string): Promise<string | null>
  /**
   * For a Mind on a branch of its own: commits what was edited, takes in what other clones pushed and, with `publish`,
   * pushes. Returns why the remote's branch is not level with it. Any other Mind is its person's to commit and pull.
   */
  sync(publish: boolean): Promise<string | undefined>
  /** Fetches first. */
  traces(config: Config, slot: string): Promise<Traces>
  /** The checkout, and each branch of the Mind that has news for it. Fetches first, and throws if it cannot. */
  copies(config: Config): Promise<MindCopy[]>
  /** Why the Mind's branch could not be written tonight, with the mend. */
  diagnose(config: Config): Promise<string | undefined>
}

export type Mind = MindReader & MindWriter
