const KiB = 1024
const MiB = 1024 * KiB

export const second = 1000
export const minute = 60 * second
export const hour = 60 * minute

/** Every bound on input and on repetition. docs/reference/limits.md explains them to users. */
export const limits = {
  ledgerLineBytes: MiB,
  /** How long an append waits for another process to let go of the ledger. */
  ledgerLockMs: 30 * second,
  /** How long PostgreSQL may take to accept a connection, or to answer a statement. */
  storeReplyMs: 15 * second,
  /** How long a command tries again when PostgreSQL stops answering, and when it has not answered yet. */
  storeOutageMs: 20 * second,
  storeFirstContactMs: 2 * second,
  /** The name of a ledger in PostgreSQL. */
  streamChars: 255,
  /** The default of `host_timeout`. */
  hostTimeoutMs: 10 * minute,
  /** Races that a transaction may lose before it decides with other writers held off. */
  lostRaces: 2,
  /** How much a ledger grows before its snapshot is written again. */
  snapshotEveryBytes: 64 * KiB,
  /** A brief up to its first `## `; the digest that follows it is not counted. */
  briefBytes: 256 * KiB,
  /** A whole record, digest included, or any other file read from the Mind. */
  recordBytes: 64 * MiB,
  taskBytes: 256 * KiB,
  configBytes: 256 * KiB,
  /** Problems in a configuration that one refusal lists. */
  configProblems: 100,
  tasksPerMind: 50_000,
  /** A page of events over HTTP ends at whichever of these it meets first. */
  pageEvents: 20_000,
  pageBytes: 8 * MiB,
  requestBytes: 256 * KiB,
  /** How long a client may take to send a request, or to take what is sent to it. */
  slowClientMs: 20 * second,
  /** How long a night that the service has proposed may still be granted. */
  proposalMs: 30 * minute,
  connections: 1000,
  outboxLineBytes: 64 * KiB,
  outboxLines: 10_000,
  outboxLinesAtOnce: 250,
  /** A session's output file that passes the first loses its middle. The second is kept of its start. */
  outputBytes: 32 * MiB,
  outputStartBytes: MiB,
  /** A longer line of an agent's output stays in its file, but is not read. */
  outputLineBytes: 8 * MiB,
  /** The newest tool calls and failures that a transcript keeps. */
  transcriptEntries: 2000,
  denials: 50,
  /** The hosts, and the paths, that are kept of those which the sandbox refused one command. */
  sandboxDenials: 10,
  figureBytes: 4 * MiB,
  packetScriptBytes: MiB,
  hookInputMs: 20 * second,
  /** How long an ACP agent has to exit once its input has ended. */
  acpExitMs: 3 * second,
  /** How often a session of one is told why a call was refused, and to go on. */
  acpRefusalsTold: 20,
  notifyMs: 15 * second,
  heartMs: 2 * minute,
  /** An older report of Heart's is stale. */
  heartAgeMs: 24 * hour,
  /** How much of a program's output one event keeps. */
  outputChars: 4000,
  /** How much of a diff a reviewer's prompt holds, and how many of its findings the evidence lists. */
  reviewDiffChars: 100_000,
  findings: 100,
  /** Skipped backlog tasks that a recorded plan lists one by one; the rest are counted. */
  plannedTasks: 1000,
  /** Earlier shifts whose ledgers a plan consults. Older work is known from the Mind's folders. */
  shiftsRemembered: 30,
  // safeguard: cap: deaths of a task
  deathsPerTask: 2,
  refusedSpawns: 3,
  /** The outages in a row that a resumed session may meet before a new one is started. */
  resumedOutages: 3,
  /** How far back the files of a resumed session's subagents are looked for. */
  resumedDays: 31,
  repairsPerTask: 2,
  /** The files, or hunks, that one list in an event names. */
  listedFiles: 200,
  /** How much of a test run's output is searched for its failures. */
  runOutputChars: MiB,
  /** For undoing all the hunks of one change, and how often that is begun again after giving way. */
  hunksMs: 10 * minute,
  hunkTries: 3,
  /** Checks of one commit of a base that give no verdict. */
  baseCheckTries: 3,
  /** The most failing tests whose names a run records. */
  namedFailures: 100,
  /** The check of a base by `doctor`. */
  doctorCheckMs: 5 * minute,
  updatesPerChange: 5,
  /** The length of a repo's merge train, for each of `max-workers`. */
  candidatesPerWorker: 2,
  /** The unmerged changes in one chain of a stack, and those that one task may start on. */
  stackDepth: 5,
  stackParents: 8,
  /** Updates of a stacked change from its parents. */
  restacksPerChange: 25,
  /** How long a person’s merge waits for the forge’s checks on a stacked change that it has updated. */
  restackWaitMs: 30 * minute,
  /** The least time between a head's publication and trusting that a forge's green checks are all of them. */
  checksSettleMs: 15 * second,
  failuresPerStep: 3,
  draftsPerShift: 200,
  pushesPerShift: 3,
  manifestBytes: 128 * KiB,
  /** The longest timeout and catch-up window of an automation. */
  runMinutes: 60,
  catchupHours: 168,
  lessons: 20,
  lessonChars: 300,
  playbookChars: 4000,
  /** An automation's runs that its history lists. Older ones stay in the ledger. */
  runsRemembered: 200,
  /** How much of a command's output an output document keeps. */
  resultChars: MiB,
  tickClaimMs: 10 * minute,
  /** After this, a tick of `run` gives way to the next, which reads the brief and the tasks again. */
  tickMs: 10 * second,
  /** How long a process remembers what git has said of a commit. */
  gitAnswerMs: minute,
  /** How long a person’s merge waits for another into the same repo. */
  mergeWaitMs: 30 * second,
  /** How long a write to a Mind on a branch of its own waits for another. */
  mindLockMs: 2 * minute,
  /** How long after a close `clean` keeps what its sessions printed. */
  outputKeptMs: 7 * 24 * hour,
  /** How long `start --detach` waits for its service to listen, and for the last one to end. */
  serviceStartMs: 30 * second,
  /** Tries of a git command that loses a race for a lock or a branch. */
  gitAttempts: 12,
  /** Commits of the base, touching a change’s files, in which a squash or a rebase of it is looked for. */
  landingCandidates: 50,
  /** A larger file is not committed, unless Git LFS tracks it or it was as large before. */
  newFileBytes: 20 * MiB,
  /** A checkout, and then its `setup`. */
  setupMs: hour,
  /** A repo's git hook, or the checkout and `setup` before it. Both together fit in a tick's claim. */
  gitHookMs: 4 * minute,
  signingMs: 15 * second,
  /** One session of `doctor --live`, or its check. */
  trialMs: 15 * minute,
  /** With less room than the first on the home’s disk `doctor` fails; with less than the second it warns. */
  diskNeededBytes: 256 * MiB,
  diskAmpleBytes: 2048 * MiB,
  /** One request to a Gitea, which makes a merge before it answers. */
  giteaReplyMs: 2 * minute,
  /** Pages of one list that are read from a forge. */
  forgePages: 100,
  linearReplyMs: 30 * second,
  issuesPerImport: 200,
  /** Of an imported issue's text, and again of its discussion. Both together fit in a task. */
  issueChars: 36_000,
  /** How often one shift sends a task back for review comments. */
  commentRounds: 3,
  /** What is kept of one comment, of one thread, and of all a pull request’s threads. */
  commentChars: 4000,
  commentsPerThread: 6,
  threadsChars: 100_000,
  githubBodyChars: 65_536,
  /** GitHub takes 256, and a merge’s subject adds the pull request’s number. */
  githubTitleChars: 240,
  queryChars: 1000,
  /** The newest outputs of automations that recall searches. */
  outputsIndexed: 30,
  itemChars: 1000,
  /** What one session, or one run of a step's command, may add to the inbox or the watchlist. */
  itemsAtOnce: 20,
  /** The items that one Mind may have open. */
  openItems: 2000,
  /** How long the command of a person's own signal may take. */
  signalMs: 3 * second,
  /** How long the session-start hook may take in all. */
  sessionStartMs: 5 * second,
  /** How long launchd may take to unload a job. */
  launchdUnloadMs: 30 * second,
} as const
