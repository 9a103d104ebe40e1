import type { ForgeKind } from '../../documents/config/kinds.js'
import type { Config, RepoConfig } from '../../documents/config.js'
import type { Thread } from '../../events/comments.js'
import type { Checkout } from '../../events/lease.js'
import type { ChangeStatus, LeftOut, PullRequest, SealedChange } from '../../events/merge.js'
import type { DataOf } from '../../events/vocabulary.js'
import type { ParentRef } from '../../projections/merge/stack.js'
import type { Classification, EvidenceSettings } from '../../rules/evidence/classify.js'
import type { FinishedWork } from '../../rules/shift/merged-work.js'
import type { Sandbox } from './sandbox.js'

export interface Repo extends RepoConfig {
  /** The repo is the Mind too, so some of its files are not a worker's to change. */
  isMind: boolean
  /** The root of the Mind that uses it. A job that an earlier version wrote has none. */
  mind?: string
  /** The project's subfolder, where commands start. `path`, `copy`, `tests` and `guarded` are then from the top. */
  folder?: string
  /** What its `setup`, `check` and hooks run in. */
  sandbox?: Sandbox
}

/** Throwaway checkouts. A file's path starts at the first or, with none, at the workspace. */
export interface Scratch {
  workspace: string
  checkouts: Checkout[]
  has(file: string): Promise<boolean>
  remove(file: string): Promise<void>
}

export interface Sealed {
  head: string
  change: SealedChange | undefined
  leftOut?: LeftOut
}

export type Built = Pick<DataOf<'candidate.built'>, 'commit' | 'onto' | 'conflicts'>

/** What a stacked task's session starts on. */
export interface Stack {
  parents: (ParentRef & { repo: string })[]
  /** It may also need work that is in the base, and not in its parents. */
  hasMergedBlockers: boolean
}

/** A task's branch whose work is in its base, with the tips that it was seen at. */
export interface MergedBranch {
  branch: string
  local?: string
  remote?: { name: string; tip: string }
  /** Its merged head, where that is no ancestor of the base. */
  squashed?: string
  /** Why it must stay all the same. */
  kept?: string
}

/** Local git. Every method throws a Failure that says what went wrong and how to mend it. */
export interface Worktrees {
  /** The configured repo of that name in any letter case, else the git repo of that name beside the Mind. */
  find(config: Config, mindRoot: string, name: string): Promise<Repo | undefined>
  /**
   * A task's worktrees, one a repo, at FOLDER/REPO on the branch `shiftledger/TASK`. An existing worktree is taken as it
   * is, an existing branch is resumed, and a new one starts from the freshly fetched base. `copy` and `setup` prepare
   * each new one. With no repo it makes the empty folder.
   */
  prepare(folder: string, task: string, repos: Repo[], signal: AbortSignal, stack?: Stack): Promise<Checkout[]>
  /**
   * A prepared, detached checkout at FOLDER/REPO of a commit or, with `merged`, of its merge into the base. With `keep`,
   * one that an earlier such call left there is used, if it can be made as good as new.
   */
  checkOut(
    folder: string,
    repo: Repo,
    commit: string,
    merged: boolean,
    signal: AbortSignal,
    keep?: boolean,
  ): Promise<Checkout>
  /**
   * Commits what a worker left, apart from debris and the `copy` files, and measures the branch. `change` is undefined when the
   * task changed nothing; work that the worker itself got into the base is still a change. Safe to repeat.
   */
  seal(repo: Repo, checkout: Checkout, message: string, parents?: ParentRef[]): Promise<Sealed>
  /** Merges a head onto the freshly fetched base or, with `after`, onto that commit. It moves no ref. */
  buildCandidate(repo: Repo, change: ChangeRef, after?: string): Promise<Built>
  /**
   * Sorts the files that a published head, or else its candidate, changes. `from` is the newest commit of its base, or
   * its parents, that it holds, or what the candidate was built onto.
   */
  inspect(
    repo: Repo,
    change: ChangeRef,
    settings: EvidenceSettings,
  ): Promise<Classification & { from: string; tree?: string }>
  /** Removes a task's worktree if its branch holds everything in it, and says whether it is gone. */
  removeIfClean(repo: Repo, path: string): Promise<boolean>
  /** Removes a checkout made by `checkOut`, whatever is in it. */
  discard(repo: Repo, path: string): Promise<void>
  /** Fetches, and finds the branches that are left of those works which have landed. */
  mergedBranches(repo: Repo, works: FinishedWork[]): Promise<MergedBranch[]>
  /** Here and on the remote, unless it has moved since it was seen. */
  deleteBranch(repo: Repo, branch: MergedBranch): Promise<void>
  /** What a branch changed between two commits, less what it took in from the branch `base`. */
  diff(repo: Repo, from: string, to: string, base: string): Promise<string>
  /** What a branch has changed since its commit `seen`, less what it has taken in from `base`, or up to `onParents`. */
  diffSince(repo: Repo, seen: string, to: string, base: string, onParents?: string): Promise<string>
  /** Lends prepared, detached checkouts of each repo's base in a new folder, and then removes the whole folder. */
  inScratch<Result>(
    folder: string,
    repos: Repo[],
    signal: AbortSignal,
    use: (scratch: Scratch) => Promise<Result>,
  ): Promise<Result>
  /** Prepares a throwaway checkout of the base, in a new folder, and runs `check` there. */
  rehearse(folder: string, repo: Repo, signal: AbortSignal): Promise<Rehearsal>
  /**
   * From the first call for a holder, which is a shift's folder, our git commands in this checkout keep to its remote
   * and hooks as they then were. Returns the settings that have changed since.
   */
  pinSettings(path: string, holder: string): Promise<Omit<DataOf<'repo.reconfigured'>, 'host' | 'path'>[]>
  unpinSettings(path: string, holder: string): Promise<void>
  /** Why this machine's git will not do, with the mend. */
  diagnoseGit(): Promise<string | undefined>
  /** Why a night's work could not be fetched from or published to this repo, with the mend. */
  diagnose(repo: Repo): Promise<string | undefined>
  /** Whether the repo has git hooks, and why they would not run, or would refuse its base or this message. */
  diagnoseHooks(repo: Repo, message: string, signal: AbortSignal): Promise<{ found: boolean; problem?: string }>
}

export type ChangeRef = Pick<SealedChange, 'branch' | 'base' | 'from' | 'head' | 'landed'> & {
  pullRequest: PullRequest | null
  /** The changes that it is stacked on. */
  parents?: ParentRef[]
  /** A person brought it back after saying no, so a closed pull request that holds its head belongs to an earlier round. */
  revived?: boolean
  /** What it was judged as. An unattended merge must give just that commit's files. */
  candidate?: { commit: string; onto: string } | undefined
  /** Its merge, if that is on record. */
  merge?: { commit: string } | null
}

/** A change as it was last seen. With `heedsBase`, any new work on its base is news of it. */
export type Watched = ChangeRef & { seen: (ChangeStatus & { at: string }) | null; heedsBase: boolean }

/** An open pull request has its unresolved `threads`. */
export type Polled = ChangeStatus & { threads?: Thread[] }

/** Where changes are published and merged. A method that throws may or may not have had its effect. */
export interface Forge extends ForgeKind {
  /** Pushes the branch, never by force, and opens its pull request or finds and updates it. Safe to repeat. */
  publish(
    repo: Repo,
    change: ChangeRef,
    description: { title: string; body: string },
  ): Promise<{ remote: string | null; pullRequest: PullRequest | null }>
  /** Replaces the proof in a pull request's body, and nothing that a person wrote. */
  describe?(repo: Repo, pullRequest: PullRequest, proof: string): Promise<void>
  /** Closes a branch's open pull requests unmerged, and returns them. The branch stays. */
  close?(repo: Repo, branch: string): Promise<PullRequest[]>
  /** Read-only. The head that it reports can be checked out afterwards. */
  poll(repo: Repo, change: ChangeRef): Promise<Polled>
  /** Replies to a review comment, unless the forge has our reply to it. Returns its URL; null if the comment is gone. */
  reply?(repo: Repo, pullRequest: PullRequest, comment: string, text: string): Promise<string | null>
  /** Read-only. Those of many changes of which a poll may say something new, found in a few calls. */
  survey(repo: Repo, changes: Watched[]): Promise<Watched[]>
  /** Merges the base, or else the parents that it has yet to follow, into exactly this head, publishes the result, and returns it. */
  update(repo: Repo, change: ChangeRef): Promise<string>
  /**
   * Merges exactly this head. With `upToDate`, it refuses unless the files that land are the head's, or its candidate's. `refused` means that
   * nothing was merged and nothing will be; `queued` that the forge may still merge it. `isStopped` is asked after a repo's
   * hooks, which may have taken minutes.
   */
  merge(
    repo: Repo,
    change: ChangeRef,
    options: { title: string; body?: string; upToDate: boolean; isStopped?: () => Promise<boolean> },
  ): Promise<{ commit: string } | { refused: string; code?: string } | { queued: true }>
  /** Undoes a merge on the base or, where the base is protected, opens a pull request that does. */
  revert(
    repo: Repo,
    change: ChangeRef,
    mergeCommit: string,
  ): Promise<{ commit: string | null; pullRequest: PullRequest | null }>
  /** The branches that open pull requests, anyone's, are to merge into. */
  openBases?(repo: Repo): Promise<string[]>
  /** Why the forge could not be used tonight, with the mend. */
  diagnose(repo: Repo): Promise<string | undefined>
}

/**
 * Takes a pull request out of its merge queue, and stops it from merging by itself. Its URL is all that this needs, so
 * no configuration can stand in the way. Safe to repeat.
 */
export type Withdraw = (pullRequest: PullRequest) => Promise<'withdrawn' | 'merged'>

export interface Rehearsal {
  /** Why the checkout could not be prepared, or could not start `check`. */
  problem?: string
  /** `passed` is null when it did not get to its end. */
  check?: { passed: boolean | null; output: string }
}
