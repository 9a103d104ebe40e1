import { hour, limits, minute, second } from '../../src/limits.js'
import { grouped, plural } from '../../src/text/wording.js'
import { withTable } from './with-table.js'

type Name = keyof typeof limits

/** The type asks for every limit, so one that is added does not compile until it has its row. */
const rows: Record<Name, [what: string, pastIt: string]> = {
  briefBytes: ['A brief, up to its first `## `', 'The brief is refused.'],
  recordBytes: ['A brief, with its digest', 'The file is refused unread.'],
  taskBytes: ['A task', 'That task is skipped, with why.'],
  tasksPerMind: ['Tasks in draft/ and active/', 'The Mind is refused before any task is read.'],
  configBytes: ['The configuration', 'It is refused unread.'],
  configProblems: ['Problems listed for a configuration', 'The rest show once those are mended.'],
  plannedTasks: ['Skipped backlog tasks in a recorded plan', 'The rest are counted.'],
  shiftsRemembered: ['Earlier shifts that a plan consults', 'Older work is known from the Mind’s folders.'],

  setupMs: ['A checkout, and then its `setup`', 'It is ended, and fails.'],
  outboxLineBytes: ['An outbox line', 'The line is rejected, and the rejection recorded.'],
  outboxLines: ['Lines in one outbox', 'Only `done` is still read. `report` fails, and the change needs you.'],
  outboxLinesAtOnce: ['Outbox lines in one read', 'The next read has the rest.'],
  outputBytes: ['Each of a session’s two output files', 'Its middle is removed, once read. The last 8 MiB stay.'],
  outputStartBytes: ['The start that stays of such a file', 'A line marks the gap.'],
  outputLineBytes: ['A line of an agent’s output', 'It stays in the output file, but is not read.'],
  outputChars: ['A program’s output in one event', 'It is cut.'],
  transcriptEntries: ['Tool calls, and failures, in a transcript', 'The oldest are dropped.'],
  denials: ['Denied tool calls recorded for a session', 'The rest stay in the output file.'],
  hookInputMs: ['The wait for a tool call to check', 'The call is refused.'],
  figureBytes: ['A proof’s figure', 'It is not kept.'],
  packetScriptBytes: ['A cluster job’s script file', 'The job is refused.'],
  draftsPerShift: ['Drafts proposed in a shift', 'Further ones are refused.'],
  pushesPerShift: ['Alerts in a shift', 'No more are sent.'],
  notifyMs: ['One delivery of a notification', 'It counts as failed.'],

  deathsPerTask: ['Crashes of one task', 'At the last, the task is abandoned.'],
  refusedSpawns: ['Refused starts of one task on one host', 'The task rests before it is tried again.'],
  repairsPerTask: ['Repairs of one task', 'The task is handed to you.'],
  listedFiles: ['Guarded files, old tests or hunks listed for a change', 'The rest are judged, but not listed.'],
  runOutputChars: ['A test run’s output that is searched for failures', 'Its end is searched.'],
  reviewDiffChars: ['The diff in a reviewer’s prompt', 'It is given the git command for the rest.'],
  findings: ['Findings listed for one review', 'The rest are only in the ledger.'],
  hunksMs: ['Undoing the hunks of one change', 'The rest are reported as not reached.'],
  hunkTries: ['Starts of that, when other work needs the worker', 'The rest are reported as not reached.'],
  candidatesPerWorker: ['Changes in a merge train, for each of `max-workers`', 'The rest wait in line.'],
  updatesPerChange: ['Updates of one change from its base', 'The change is handed to you.'],
  checksSettleMs: ['The least wait for more of a forge’s checks to report', 'A longer `timing.grace` applies instead.'],
  failuresPerStep: ['Failures of one step towards a merge, if known to be permanent', 'The change is handed to you.'],
  heartMs: ['Heart’s command', 'It is ended, and Heart is unreadable.'],
  heartAgeMs: ['The age of Heart’s report', 'It is stale.'],
  mindLockMs: ['A write’s wait for another to a Mind on its own branch', 'It fails, and is tried again.'],
  serviceStartMs: ['The wait of `start --detach` for its service', 'It names the log. The shift stays granted.'],
  mergeWaitMs: ['Your `merge`’s wait for another into the same repo', 'It is refused.'],
  gitAttempts: ['Tries of a write that loses a race for a lock or a branch', 'The write fails.'],
  newFileBytes: ['A new file that Git LFS does not track', 'It is left out or, if it was committed, the task is held.'],
  landingCandidates: ['Commits searched for a change’s squash or rebase', 'Git alone does not see it as merged.'],
  githubTitleChars: ['A pull request’s title', 'It is cut.'],
  githubBodyChars: ['A pull request’s body, or a comment', 'Its middle is cut.'],

  manifestBytes: ['An automation’s manifest', 'It is listed as broken.'],
  runMinutes: ['A manifest’s `timeout_minutes`', 'It is listed as broken.'],
  catchupHours: ['A manifest’s `catchup_hours`', 'It is listed as broken.'],
  lessonChars: ['A lesson', 'It is cut.'],
  lessons: ['Lessons of one automation', 'The oldest is dropped.'],
  playbookChars: ['A playbook', 'It is cut.'],
  runsRemembered: ['Runs in an automation’s history', 'Older ones stay in the home ledger.'],
  resultChars: ['A command’s result in an output document', 'Its end is kept.'],
  launchdUnloadMs: ['The wait for launchd to unload the old timer', '`timer install` fails.'],

  itemChars: ['An item of the inbox', 'A worker’s is cut, and yours refused.'],
  itemsAtOnce: [
    'Items from one session, or entries from one `discover`',
    'Items are counted; entries wait for the next.',
  ],
  openItems: ['Open items of one Mind', 'Nothing is added to the inbox; sessions stay unseen.'],
  signalMs: ['The command of a signal of your own', 'It is ended.'],
  sessionStartMs: ['The session-start hook', 'It gives up, and says so.'],
  queryChars: ['A query to `recall`', 'It is refused.'],
  outputsIndexed: ['Outputs of automations that `recall` searches', 'Older ones are not searched.'],

  requestBytes: ['The body of a request to `serve`', 'It is refused with 413.'],
  pageEvents: ['Events in one page', 'The next page has the rest.'],
  pageBytes: ['The size of one page of events', 'The next page has the rest.'],
  slowClientMs: ['A client that neither sends nor reads', 'It is cut off.'],
  connections: ['Connections to `serve`', 'Further ones are closed at once.'],

  ledgerLineBytes: ['A ledger line', 'The append is refused.'],
  ledgerLockMs: ['The wait for a ledger’s lock', 'The append fails.'],
  lostRaces: ['Races that one decision loses', 'It is made with other writers held off.'],
  snapshotEveryBytes: ['A small ledger’s growth since its snapshot', 'The snapshot is written again.'],
  tickMs: ['A tick of `run` or `serve`', 'It ends after its step, and the next begins at once.'],
  gitAnswerMs: ['What a process remembers of a commit', 'Git is asked again.'],
  tickClaimMs: ['A tick’s hold on its shift', 'Another tick may take over.'],
  streamChars: ['A ledger’s name in PostgreSQL', 'The address is refused.'],
  storeReplyMs: ['One reply from PostgreSQL', 'The connection counts as lost.'],
  storeFirstContactMs: ['Tries to reach a PostgreSQL that has not answered yet', 'The command fails.'],
  storeOutageMs: ['Tries to reach a PostgreSQL that has stopped answering', 'The command fails.'],
  hostTimeoutMs: ['A host’s silence, unless `host_timeout` is set', 'Other hosts take its tasks.'],
  diskAmpleBytes: ['Ample room on the home’s disk', 'With less, `doctor` warns.'],
  trialMs: ['A session of `doctor --live`', 'It is ended, and the check fails.'],
  diskNeededBytes: ['The least room on the home’s disk', 'With less, `doctor` fails.'],
}

function duration(ms: number): string {
  if (ms >= hour) return plural(ms / hour, 'hour')
  return ms >= minute ? plural(ms / minute, 'minute') : plural(ms / second, 'second')
}

/** A limit's name ends in its unit. */
function figureOf(name: Name): string {
  const limit = limits[name]
  if (name.endsWith('Bytes')) return limit >= 2 ** 20 ? `${grouped(limit / 2 ** 20)} MiB` : `${limit / 2 ** 10} KiB`
  if (name.endsWith('Chars')) return plural(limit, 'character')
  return name.endsWith('Ms') ? duration(limit) : grouped(limit)
}

export function limitsPage(): Promise<string> {
  const table = Object.entries(rows).map(([name, [what, pastIt]]) => [what, figureOf(name as Name), pastIt])
  return withTable('docs/reference/limits.md', [['What', 'Limit', 'Past it'], ...table])
}
