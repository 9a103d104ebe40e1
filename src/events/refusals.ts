import * as z from 'zod'
import { identifier, verbatim } from './verbatim.js'

/** Who acts next. `review` is the person's choice, with nothing to mend; a `worker` needs a repair or a retry. */
export type NextActor = 'watcher' | 'worker' | 'review' | 'person' | 'nobody'

export interface RefusalTraits {
  /** Whether a shift stays open for it to pass. A running session may yet give back a place that it holds. */
  transient: boolean | 'while-sessions-run'
  next: NextActor
  sentence: string
}

const lasting = (next: NextActor, sentence: string): RefusalTraits => ({ transient: false, next, sentence })
const transient = (next: NextActor, sentence: string): RefusalTraits => ({ transient: true, next, sentence })
const capped = (sentence: string): RefusalTraits => ({ transient: 'while-sessions-run', next: 'review', sentence })

/** Every refusal, under the first step that gives it. Those of `merge` are in the order of its guards. */
export const refusalsByStep = {
  shift: {
    'bad-brief': lasting('person', 'The brief does not read'),
    'not-yet': transient('watcher', 'It is before `dispatched`'),
    expired: lasting('review', 'It is past `review-at`, or the shift has ended'),
    stopped: transient('watcher', 'A STOP is in force'),
    suspended: transient('watcher', 'The brief or the configuration no longer reads'),
    shadow: lasting('review', 'A shadow shift starts and merges nothing'),
    'shift-open': lasting('person', 'Another shift is open on this Mind'),
    'ran-elsewhere': lasting('person', 'The Mind has this slot’s ledger, from another home'),
    calibration: lasting('person', 'The last shift’s review minutes are not recorded'),
    'no-program': lasting('person', 'An agent’s program is missing'),
    'no-goals': lasting('person', 'The brief has no goals to decompose'),
    busy: lasting('person', 'Something else is at work on it'),
  },
  plan: {
    'not-found': lasting('person', 'No task has this id'),
    unreadable: lasting('person', 'Its file does not read'),
    duplicate: lasting('nobody', 'Another file has its id'),
    copy: lasting('nobody', 'It is a copy of another file'),
    'out-of-scope': lasting('review', 'The brief does not cover it'),
    excluded: lasting('nobody', 'The brief excludes it'),
    'human-required': lasting('review', 'Its `Autonomy` is `human-required`'),
    'not-ready': lasting('review', 'Its `Unattended` is not `ready`'),
    lane: lasting('review', 'The brief does not list its lane'),
    'lane-not-offered': lasting('person', 'This host does not offer its lane'),
    status: lasting('person', 'Its `Status` rules it out'),
    placeholder: lasting('person', 'Its prompt is still the placeholder of `task new`'),
    'issue-closed': lasting('review', 'The issue that it was imported from has been closed'),
    'no-repo': lasting('person', 'Its repo is unknown'),
    complete: lasting('nobody', 'It is complete'),
    dropped: lasting('nobody', 'A person dropped it'),
    'finished-earlier': lasting('review', 'An earlier shift finished it, and it awaits review'),
    'parked-earlier': lasting('person', 'It asked a question in an earlier shift'),
    'started-earlier': lasting('person', 'An earlier shift began it, and the brief does not name it'),
    cycle: lasting('person', 'Its blockers form a cycle'),
    blocked: lasting('person', 'A blocker is open, and this shift will not finish it'),
    'blocked-for-now': transient('watcher', 'Its open blockers are tasks of this shift'),
    'blocked-unknown': transient('watcher', 'The forge could not be asked about a blocker, and is asked again'),
    'review-minutes': lasting('nobody', 'Backlog picks have reached `review-minutes`'),
  },
  lease: {
    leased: transient('watcher', 'A session or a test of it is running'),
    'died-twice': lasting('worker', 'Its worker crashed twice'),
    'spawn-refused': transient('watcher', 'Its session could not start, and is tried again later'),
    'needs-launch': transient('person', 'The dispatch rule is revoked, so it needs your `launch`'),
    'no-agent': lasting('person', 'No such agent is configured'),
    'mute-agent': lasting('person', 'The agent’s permissions would not let it report'),
    'unguarded-agent': lasting('person', 'The agent’s permissions guard nothing'),
    'unknown-cost': lasting('person', 'The brief has a `cost-budget`, and the agent has no `prices`'),
    'max-sessions': capped('Every session is used'),
    'token-budget': capped('Another session would not fit in the budget'),
    'cost-budget': capped('Another session would not fit in the budget of dollars'),
    'max-workers': transient('watcher', 'Every worker is busy'),
    'agent-paused': transient('watcher', 'Its agent is at a limit, logged out or out of reach'),
    'no-allowance': lasting('person', 'The brief allows no cluster job'),
    partition: lasting('person', 'The brief allows another partition'),
    packets: lasting('person', 'The brief’s cluster jobs are used'),
    'cpu-hours': lasting('person', 'The job would pass the brief’s CPU-hours'),
  },
  merge: {
    closed: lasting('worker', 'Its branch or pull request was closed without a merge'),
    'witness-failed': lasting('worker', 'Its witness failed on this commit, twice'),
    'repair-limit': lasting('worker', 'It is still broken after its repairs'),
    conflict: lasting('worker', 'It conflicts with its base'),
    'checks-red': lasting('worker', 'A check failed, or the merge queue ejected it'),
    'hook-refused': lasting('worker', 'A git hook of the repo refused its commit or its push'),
    'base-red': lasting('person', 'It is red only where its base is red'),
    'proves-nothing': lasting('worker', 'It is a bug or a feature, and its witness passes on the old code too'),
    'reviewer-objects': lasting('worker', 'The reviewer has a finding'),
    'needs-human': lasting('review', 'Its tier is `judge`'),
    release: lasting('review', 'It has `Type: release`'),
    'several-repos': lasting('review', 'It changes more than one repo'),
    edited: lasting('review', 'Its file or the brief has become stricter since it started, or is gone'),
    undone: lasting('review', 'A person once reverted, dropped, closed or partly merged its work'),
    unpushed: lasting('person', 'Its local branch has a commit that was never pushed'),
    'decision-taken': lasting(
      'review',
      'Its worker reported a `decision`, in any shift, or its pull request has that label',
    ),
    'changes-requested': lasting('review', 'Someone’s request for changes on its pull request stands'),
    'review-comments': lasting('review', 'A review comment is unanswered, or its worker did not act on it'),
    'guarded-files': lasting('review', 'It changes a file that decides how tests run'),
    'tests-changed': lasting(
      'review',
      'The old tests fail on its code, fewer tests run, or it alters tests that no control runs',
    ),
    flaky: lasting(
      'review',
      'Its witness or check failed, then passed on the same commit, or its repair changed no file',
    ),
    'control-unknown': lasting('review', 'A control could not start, or timed out'),
    'unread-lines': lasting('review', 'Its session sent more lines than an outbox holds, so a decision may be unread'),
    debris: lasting('person', 'Its worker committed build output or a stray link, or left out what may be work'),
    'dropped-history': lasting('person', 'Its own work cannot be parted from commits that its base has dropped'),
    'mind-files': lasting('review', 'It changes a brief, a task or another file of the Mind'),
    'parent-unmerged': lasting('review', 'It is stacked on a change that has not merged, or was dropped or reverted'),
    'no-checks': lasting('review', 'The repo has no `check`, or its forge reports none within `timing.grace`'),
    'merge-cap': lasting('review', 'No place is left'),
    revoked: lasting('review', 'The rule is revoked'),
    'forge-needs-human': lasting(
      'review',
      'A workflow awaits approval, the forge holds it for a review, it is a draft, or someone dequeued it',
    ),
    'forge-rules': transient('watcher', 'The forge’s own rules are not met, such as a required review'),
    behind: lasting('watcher', 'Its base has moved, so it is updated'),
    'update-limit': lasting('worker', 'Its base has moved too often'),
    'not-witnessed': lasting('watcher', 'No witness has passed on this commit'),
    'controls-pending': lasting('watcher', 'Its controls have not run on this commit'),
    'not-reviewed': lasting('watcher', 'The reviewer has not read it'),
    'checks-pending': transient('watcher', 'Its checks have not finished'),
    'checks-settling': transient(
      'watcher',
      'The forge’s checks are green, but the commit is newer than `timing.grace`, or than 15 seconds',
    ),
    heart: lasting('review', 'Heart does not allow it'),
    'in-line': transient('watcher', 'Another change to the repo goes first'),
    'shadow-row': transient('watcher', 'The last merge is not in `autonomy_log.md` yet'),
    unconfirmed: lasting('watcher', 'This tick has not asked the forge yet'),
    'step-failed': lasting('person', 'A step such as a push keeps failing'),
    'not-withdrawn': transient('person', 'It could not be taken out of the forge’s queue'),
    unproven: lasting('review', 'Its worker changed nothing, and it has no witness to show that that is right'),
    'host-lost': lasting('review', 'The host that has its work fell silent'),
  },
  push: {
    'review-due': lasting('nobody', 'The review is due anyway'),
    flood: lasting('nobody', 'The shift has sent all the alerts that it may'),
  },
  review: {
    'no-task': lasting('person', 'The shift has no such task'),
    'not-started': lasting('person', 'The task has not run'),
    'not-finished': lasting('person', 'The task has no finished work'),
    'no-change': lasting('person', 'It changed nothing'),
    'head-moved': lasting('review', 'Its branch has moved since it was shown'),
    'stale-evidence': lasting('review', 'Its base has moved since its evidence was gathered'),
    'merge-refused': lasting('person', 'The forge refused the merge'),
    'other-host': lasting('person', 'Its work is on another host'),
    merged: lasting('person', 'It is merged'),
    'not-merged': lasting('person', 'It is not merged'),
    reverted: lasting('worker', 'Its merge was reverted'),
    'taken-up': lasting('person', 'A later shift has the task'),
    'on-cluster': lasting('watcher', 'It waits for its cluster job'),
    'no-question': lasting('person', 'It has no open question'),
    'no-answer': lasting('person', 'The answer is empty'),
    'not-needed': lasting('nobody', 'It needs no launch'),
    'no-draft': lasting('person', 'The shift has no such draft'),
    'no-push': lasting('person', 'The shift has no such alert'),
    'not-sent': lasting('nobody', 'The alert was never sent'),
    'bad-minutes': lasting('person', 'The minutes are no number of 0 or more'),
  },
  hook: {
    timer: lasting('worker', 'The tool call would arm a timer'),
    publish: lasting('worker', 'It would push or merge'),
    'mind-edit': lasting('worker', 'It would edit the Mind'),
    'memory-edit': lasting('worker', 'It would edit an agent’s own settings or memories'),
    elsewhere: lasting('worker', 'It would work outside its worktree or its session'),
    'unknown-tool': lasting('person', 'The tool is unknown, and `allowed_tools` does not name it'),
  },
  automation: {
    broken: lasting('person', 'Its manifest does not read'),
    'not-approved': lasting('person', 'It has not been approved'),
    changed: lasting('person', 'It has changed since its approval'),
    orphaned: lasting('person', 'A run of it lost its supervisor, and awaits `automation kill`'),
  },
  attention: {
    cooldown: lasting('nobody', '`idle` or the phase ran too recently'),
    'inbox-full': lasting('person', 'The inbox has all the open items that it may'),
  },
} satisfies Record<string, Record<string, RefusalTraits>>

type CodesOf<Table> = Table extends unknown ? keyof Table : never
export type RefusalCode = CodesOf<(typeof refusalsByStep)[keyof typeof refusalsByStep]>

/** Any text is stored, so that this version reads the refusals of a later one. */
export const refusalCodeSchema = identifier as z.ZodType<RefusalCode>

/** Why a guard said no: `code` is for programs, `reason` for people. */
export const refusalSchema = z.object({ code: refusalCodeSchema, reason: z.string() })
export type Refusal = z.infer<typeof refusalSchema>

/** One that is recorded only when it differs from the last. Its reason is put together from what the ledger holds. */
export const standingRefusalSchema = refusalSchema.extend({ reason: verbatim(z.string()) })

export function refusal(code: RefusalCode, reason: string): Refusal {
  return { code, reason }
}

const traits = new Map<string, RefusalTraits>(Object.values(refusalsByStep).flatMap((table) => Object.entries(table)))

/** One that this version does not know is left to the person. */
export function traitsOf(code: string): RefusalTraits {
  return traits.get(code) ?? lasting('review', code)
}
