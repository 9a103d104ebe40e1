import type { Gathers } from '../../events/evidence.js'
import type { Cause, Role } from '../../events/lease.js'
import type { Exit } from '../../events/session.js'
import { ruleNames } from '../../events/values.js'
import type { DataOf, EventType } from '../../events/vocabulary.js'
import type { WorkerLine } from '../../events/worker-line.js'
import { clauses, plural, shortCommit, shortTime } from '../../text/wording.js'
import { crashCause } from '../digest/evidence.js'
import { headlineOf, namesFailure } from '../evidence/excerpt.js'
import { placeOf } from '../evidence/proof.js'

const runners: Record<Role | Gathers, string> = {
  work: 'a worker',
  witness: 'a witness',
  check: 'the repo’s check',
  base: 'the repo’s check of its base',
  controls: 'the controls',
  hunks: 'a test of each hunk',
  review: 'a reviewer',
  decompose: 'an agent that drafts tasks',
}

const causes: Record<Cause, string> = {
  first: '',
  death: ' after a crash',
  again: ' again',
  answer: ' with the answer',
  retry: ' on a person’s retry',
  packet: ' with its cluster job’s result',
  repair: ' for a repair',
  'close-out': '',
  person: ' by a person',
}

const endings: Record<NonNullable<Exit['ending']>, string> = {
  timeout: 'it ran out of time',
  stall: 'it had stalled',
  lingered: 'it lingered after finishing',
  runaway: 'it ran far past the budget',
  expired: 'the shift’s time was over',
  stopped: 'the shift was stopped',
  orphaned: 'its supervisor was gone',
  'cut-off': 'its host could not reach the store, or had a full disk',
}

const mergers = { watcher: 'unattended', person: 'by a person', worker: 'by its own worker' }
const stoppers = { command: 'the stop command', 'shift-file': 'its STOP file', 'home-file': 'the home’s STOP file' }

function said(line: WorkerLine): string {
  switch (line.kind) {
    case 'note':
    case 'idea':
      return `${line.kind}: ${line.text}`
    case 'decision':
      return `took a decision: ${line.text}`
    case 'question':
      return `asks: ${line.text}`
    case 'usage':
      return `used ${plural(line.tokens, 'token')}`
    case 'proof':
      return line.claim ? `claims: ${line.claim}` : 'added to its proof'
    case 'draft':
      return `filed the draft “${line.title}”`
    case 'push':
      return `raises a ${line.class} alert: ${line.text}`
    case 'packet':
      return `asks for a cluster job of ${plural(line.cpuHours, 'CPU-hour')}`
    case 'witness':
      return `its witness says that it ${line.passed ? 'passed' : 'failed'}`
    case 'done':
      return line.text ? `says done: ${line.text}` : 'says done'
  }
}

const unended = { alive: 'some of its processes outlasted SIGKILL', unknown: 'some of its processes may still run' }

function exited({ ending, signal, code, trouble, survivors }: Exit): string {
  const how = signal ? `was killed by ${signal}` : `exited with status ${code ?? 'unknown'}`
  return clauses(
    ending ? `its process was ended because ${endings[ending]}` : `its process ${how}`,
    trouble?.message,
    survivors && unended[survivors],
  )
}

function reaped({ outcome, reason, verdict }: DataOf<'lease.reaped'>): string {
  if (verdict)
    return !verdict.passed && namesFailure(verdict.output) ? `${reason}: ${headlineOf(verdict.output)}` : reason
  return outcome === 'dead' ? `crashed: ${crashCause(reason)}` : `its run ended: ${reason}`
}

function seen({ repo, state, checks, behind, conflicts }: DataOf<'change.seen'>): string {
  return clauses(
    `its change to ${repo} is ${state}`,
    checks !== 'none' && `checks ${checks}`,
    behind && 'behind its base',
    conflicts.length > 0 && `conflicts in ${conflicts.join(', ')}`,
  )
}

function reserved({ head, candidate, heart }: DataOf<'merge.reserved'>): string {
  return clauses(
    `every guard passed on ${shortCommit(candidate ?? head)}, and a place under the merge cap is reserved`,
    ...(heart?.covered ?? []).map(({ reason, entry }) => `Heart’s “${reason}” is covered by “${entry}”`),
  )
}

function sealed({ changes }: DataOf<'work.sealed'>): string {
  const sizes = changes.map((it) => `${plural(it.files, 'file')} in ${it.repo}, +${it.insertions} −${it.deletions}`)
  return sizes.length > 0 ? `its work is committed: ${sizes.join('; ')}` : 'it changed nothing'
}

function inspected({ guarded, oldTests, newTests, codeFiles }: DataOf<'change.inspected'>): string {
  const named = (noun: string, paths: string[]) =>
    paths.length > 0 && `${plural(paths.length, noun)} (${paths.join(', ')})`
  const kinds = [
    named(
      'guarded file',
      guarded.map(({ path }) => path),
    ),
    named('old test file', oldTests),
    newTests > 0 && plural(newTests, 'new test file'),
    codeFiles > 0 && `${plural(codeFiles, 'file')} of code`,
  ]
  return `it changes ${kinds.filter(Boolean).join(', ') || 'nothing that a test could notice'}`
}

const controls = {
  'old-tests': 'the old tests on its code',
  'old-code': 'its witness on the old code',
  hunks: 'its hunks',
}

function gathered({ kind, passed, output, hunks }: DataOf<'evidence.found'>): string {
  if (hunks) {
    const { total, counts, unvouched } = hunks
    const places = unvouched.length > 0 ? ` (${unvouched.map(placeOf).join(', ')})` : ''
    const untested = `${counts.unvouched} of ${plural(total, 'hunk')} untested${places}`
    return clauses(counts.unreached > 0 && `${plural(counts.unreached, 'hunk')} not reached`, untested)
  }
  if (passed) return `${controls[kind]} passed`
  if (passed === false && kind === 'old-code')
    return `its witness fails on the old code, as it should: ${headlineOf(output) || 'no output'}`
  return `${controls[kind]} ${passed === null ? 'gave no answer' : 'failed'}: ${headlineOf(output) || 'no output'}`
}

function agentRemark(agent: DataOf<'lease.granted'>['agent']): string {
  const remarks = [agent?.model, agent?.insteadOf && `${agent.name}, while ${agent.insteadOf} is paused`].filter(
    Boolean,
  )
  return remarks.length > 0 ? ` (${remarks.join('; ')})` : ''
}

export function describePause({ agent, until, reason }: DataOf<'agent.paused'>): string {
  return `Agent ${agent} is paused until ${until ? shortTime(until) : 'resumed'}: ${reason}`
}

/** What each event says. The task that an event names is put in front by the caller. */
export const sentences: { [Type in EventType]?: (data: DataOf<Type>) => string } = {
  'ledger.repaired': (it) => `A torn fragment of ${plural(it.bytes, 'byte')} was set aside as ${it.savedAs}`,
  'note.added': (it) => `Note: ${it.text}`,

  'shift.opened': (it) => `Shift ${it.slot} opened, to run until ${shortTime(it.brief.reviewAt)}`,
  'policy.required': (it) => `It runs under the rules of policy ${it.policy}`,
  'brief.amended': () => 'The brief was amended',
  'brief.suspended': (it) => `The brief is suspended on ${it.host}: ${it.reason}`,
  'brief.restored': (it) => `The brief reads again on ${it.host}`,
  'host.configured': (it) => `Host ${it.host} offers the lanes ${it.lanes.join(', ') || '(none)'}`,
  'host.slept': (it) => `Host ${it.host} slept from ${shortTime(it.from)} to ${shortTime(it.to)}`,
  'repo.reconfigured': (it) => `Git's ${it.key} changed in ${it.path}. To undo: ${it.undo}`,
  'host.seen': (it) => `Host ${it.host} is alive`,
  'host.lost': (it) => `Host ${it.host} was given up, silent since ${shortTime(it.lastSeen)}`,
  'brief.read': (it) => `The copy of the brief on ${it.host} changed`,
  'autonomy.changed': ({ revoked }) =>
    clauses(...revoked.map((it) => `The ${ruleNames[it.rule]} rule is revoked: ${it.reason}`)) || 'No rule is revoked',
  'plan.made': ({ entries, unlisted }) =>
    `Planned: ${entries.filter((it) => it.eligible).length} of ${plural(entries.length + unlisted, 'task')} may run`,
  'task.recorded': (it) => `chosen, at tier ${it.document.tier}: ${it.reason}`,
  'shift.stopped': (it) => `The shift was stopped by ${stoppers[it.by]}${it.kill ? ', and its workers with it' : ''}`,
  'shift.resumed': () => 'The shift was resumed',
  'shift.closing': (it) => `The shift is closing: ${it.reason}`,
  'shift.closed': (it) => `The shift closed: ${it.reason}`,
  'tick.started': (it) => `A tick began on ${it.holder.host}`,
  'tick.ended': (it) => `A tick ended: ${it.reason}`,

  'lease.granted': ({ role, gathers, cause, agent, resumes }) =>
    `given to ${runners[gathers ?? role]}${agentRemark(agent)}${causes[cause]}${resumes ? ', in its earlier session' : ''}`,
  'lease.refused': (it) => `held back: ${it.reason}`,
  'lease.accepted': (it) => `supervisor ${it.supervisor.pid} took its lease`,
  'worker.spawned': (it) => `started as process ${it.process.pid} on ${it.process.host}`,
  'worker.reported': ({ line, finding, replyTo }) =>
    replyTo && line.kind === 'note'
      ? `its worker replies to a review comment: ${line.text}`
      : finding && line.kind === 'note'
        ? `its reviewer objects: ${line.text}`
        : said(line),
  'worker.rejected': (it) => `a report was rejected: ${it.reason}`,
  'worker.metered': (it) => (it.tokens === null ? 'tokens not measured' : `${plural(it.tokens, 'token')} so far`),
  'worker.exited': exited,
  'lease.reaped': reaped,
  'agent.paused': describePause,
  'task.abandoned': (it) => `abandoned: ${it.reason}`,

  'work.sealed': sealed,
  'worktree.removed': (it) => `its clean worktree of ${it.repo} was removed`,
  'branch.pushed': ({ repo, remote, pullRequest }) =>
    clauses(`its branch of ${repo} ${remote ? `was pushed to ${remote}` : 'stays local'}`, pullRequest?.url),
  'branch.updated': (it) =>
    `its branch of ${it.repo} took in ${it.parents ? 'its parents' : 'the base'}, so ${shortCommit(it.head)} needs a new witness`,
  'candidate.built': ({ commit, onto, after, conflicts }) =>
    conflicts.length > 0
      ? `it conflicts with ${after ?? 'the base'} in ${conflicts.join(', ')}`
      : `it is judged as ${shortCommit(commit)}, its merge onto ${after ?? `the base at ${shortCommit(onto)}`}`,
  'candidate.discarded': (it) => `that merge was set aside with its evidence, as ${it.reason}`,
  'change.seen': seen,
  'task.seen': (it) => `in ${it.slot}, it ${it.why}`,
  'task.carried': (it) => `carried from ${it.slot} with no worker, to follow the changes under it`,
  'repo.surveyed': ({ repo, changed }) => `of the waiting changes to ${repo}, ${changed.length} may have news`,
  'comments.seen': ({ threads, omitted }) =>
    `its pull request has ${plural(threads.length + omitted, 'unresolved thread')}`,
  'reply.reserved': (it) => `replying to the review comment ${it.comment}`,
  'reply.posted': (it) =>
    it.url ? `its reply was posted: ${it.url}` : `the comment ${it.comment} is gone, so it got no reply`,
  'reply.failed': (it) => `its reply is not known to be posted: ${it.reason}`,
  'closeout.failed': (it) => `the ${it.step} step failed: ${it.reason}`,
  'task.reread': ({ edits, briefs, problems }) =>
    clauses(
      'its file and the brief were read again',
      ...edits.map(({ where, task }) => `${task.path} was edited ${where}`),
      ...briefs.map(({ where }) => `the brief was edited ${where}`),
      ...problems,
    ),
  'reread.failed': (it) => `the Mind could not be read for its merge: ${it.reason}`,
  'heart.read': (it) => clauses(`Heart is ${it.verdict}`, ...it.reasons),
  'change.inspected': inspected,
  'evidence.found': gathered,
  'pull.described': ({ failure }) =>
    failure === null
      ? 'its pull request was given the evidence'
      : `its pull request could not be given the evidence: ${failure}`,
  'issue.reopened': ({ issue, failure }) =>
    failure ? `${issue} could not be reopened: ${failure}` : `${issue} was reopened`,
  'issue.closed': ({ issue, failure }) =>
    failure === null ? `its issue is closed: ${issue}` : `its issue, ${issue}, could not be closed: ${failure}`,
  'merge.refused': (it) => `${it.waiting ? 'its merge waits' : 'not merged'}: ${it.reason}`,
  'merge.reserved': reserved,
  'merge.requested': (it) => `a person asked to merge it into ${it.repo}`,
  'merge.queued': (it) => `its merge is in the queue of ${it.repo}`,
  'merge.withdrawn': (it) => `its merge into ${it.repo} was withdrawn, as ${it.reason}`,
  'withdrawal.failed': (it) => `its merge into ${it.repo} could not be withdrawn: ${it.reason}`,
  'merge.landed': (it) => `merged into ${it.repo} ${mergers[it.by]}, as ${shortCommit(it.commit)}`,
  'merge.failed': (it) => `its merge into ${it.repo} failed: ${it.reason}`,
  'merge.reverted': ({ repo, commit, pullRequest }) =>
    commit
      ? `reverted in ${repo} by ${shortCommit(commit)}`
      : pullRequest
        ? clauses(`a revert in ${repo} is proposed`, pullRequest.url)
        : `taken off the base of ${repo}`,

  'push.reserved': (it) => `Sending a ${it.class} alert: ${it.text}`,
  'push.sent': ({ deliveries }) =>
    clauses(
      ...deliveries.map((it) => (it.error ? `${it.channel} failed: ${it.error}` : `${it.channel} took the alert`)),
    ) || 'The alert was sent',
  'push.failed': (it) => `The alert failed: ${it.reason}`,
  'push.withheld': (it) => `A ${it.class} alert was withheld (${it.reason}): ${it.text}`,
  'packet.reserved': (it) => `${plural(it.cpuHours, 'CPU-hour')} reserved on ${it.partition}`,
  'packet.refused': (it) => `its cluster job was refused: ${it.reason}`,
  'packet.submitted': (it) => `its cluster job was submitted, as ${it.job}`,
  'packet.failed': (it) => `its cluster job could not be submitted: ${it.reason}`,
  'packet.polled': (it) => `its cluster job is ${it.state}`,
  'packet.ended': (it) => `its cluster job ended: ${it.state}, exit code ${it.exitCode}`,
  'mind.committed': (it) => `Events 1 to ${it.head.seq} are in the Mind, as ${shortCommit(it.commit)} on ${it.branch}`,
  'mind.failed': (it) => `The Mind could not be written: ${it.reason}`,
  'mind.overwritten': (it) => `A worker’s commit ${shortCommit(it.commit)} changed the Mind’s ${it.files.join(', ')}`,
  'digest.reserved': (it) => `Posting the digest on ${it.issue}`,
  'digest.posted': (it) => `The digest is posted at ${it.url}`,
  'digest.failed': (it) => `The digest could not be posted: ${it.reason}`,

  'task.answered': (it) => `a person answered: ${it.text}`,
  'task.retried': (it) => `a person sent it back${it.text ? `: ${it.text}` : ''}`,
  'task.dropped': (it) => `a person dropped it${it.text ? `: ${it.text}` : ''}`,
  'task.followed': (it) => `a person asked for a follow-up, ${it.draft}: ${it.text}`,
  'task.launched': () => 'a person launched it',
  'recheck.requested': () => 'a person asked for its evidence again, so what its commands had found is set aside',
  'recheck.ended': () => 'its recheck ended',
  'task.reviewed': (it) => `a person reviewed it, and ${it.action} it${it.text ? `: ${it.text}` : ''}`,
  'draft.decided': (it) => `The draft ${it.draft} was ${it.approved ? 'approved' : 'rejected'}`,
  'push.judged': (it) => `An alert was judged ${it.needed ? 'needed' : 'unnecessary'}`,
  'review.recorded': (it) => `The review took ${plural(it.minutes, 'minute')}`,
}
