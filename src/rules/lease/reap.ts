import type { Outcome } from '../../events/lease.js'
import { type Ending, type Exit, resumeFailed } from '../../events/session.js'
import type { Timing } from '../../events/values.js'
import type { DataOf, NewEvent } from '../../events/vocabulary.js'
import type { ReviewFinding } from '../../events/worker-line.js'
import { limits, minute, second } from '../../limits.js'
import { isGathering } from '../../projections/evidence/base.js'
import { isClosing, isRecheck, liveLeases, runnerOf } from '../../projections/shift/lookups.js'
import type { Lease, Shift, Stamp } from '../../projections/shift/state.js'
import { clip, clipStart, oneLine } from '../../text/printable.js'
import { isoTime, plural, shortTime } from '../../text/wording.js'
import { mustGiveWay } from '../evidence/idle.js'
import { isInVain } from '../merge/train.js'
import { isUnwanted } from '../plan/issues.js'
import { graceOn, since } from '../shift/retry.js'
import { isStopped } from '../shift/stop.js'
import { isRunaway } from './budget.js'
import { hasFailedToResume } from './resume.js'

/** An agent gives its final usage after it has said `done`, so even a grace of 0 leaves it this long. */
const lastWords = 3 * second

function isKilled(shift: Shift): boolean {
  return isStopped(shift) && !!shift.stop?.kill
}

function isWithdrawn(shift: Shift, { role, task }: Lease): boolean {
  return role === 'work' && isUnwanted(shift, shift.tasks.get(task))
}

export function isPastLate(shift: Shift, timing: Timing, now: number): boolean {
  return now >= Date.parse(shift.brief.reviewAt) + timing.late
}

/**
 * Why the ledger wants a running session ended. `lingering` is the time awake since it said that it had finished.
 * `lease` includes any use that the ledger could not take.
 */
export function endingOf(
  shift: Shift,
  lease: Lease,
  timing: Timing,
  lingering: number,
  now: number,
): Ending | undefined {
  if (lease.end) return 'orphaned'
  if (isKilled(shift)) return 'stopped'
  if (isClosing(shift) || (isPastLate(shift, timing, now) && !isRecheck(lease))) return 'expired'
  if (mustGiveWay(shift, lease, now) || isInVain(shift, lease) || isWithdrawn(shift, lease)) return 'stopped'
  if (lease.finishedAt && lingering >= Math.max(timing.grace, lastWords)) return 'lingered'
  if (!lease.finishedAt && isRunaway(shift, lease)) return 'runaway'
  return undefined
}

type Judgement = Pick<DataOf<'lease.reaped'>, 'outcome' | 'reason' | 'code' | 'verdict'>

/** A supervisor that has not taken its lease by now is not coming. */
const startUp = 30 * second
/** For an outage, or a usage limit that does not say when it resets. */
const backOff = { first: 5 * second, longest: 30 * minute }

/** Trouble explains these endings: an agent that retries a lost network looks hung. */
const hangs: (Ending | null)[] = [null, 'timeout', 'stall', 'orphaned']

const tooLong = {
  prompt: 'its prompt is too long for the model: shorten the task, or what the agent loads at its start',
  conversation: 'its conversation grew too long for the model',
}

const mends = {
  login: 'is not logged in: log in',
  'no-credit': 'has no credit left: add some',
  'unknown-model': 'cannot use its model: correct `model` in shiftledger.yaml',
}

const endings: Record<Ending, [Outcome, string]> = {
  timeout: ['dead', 'it was ended at its timeout'],
  stall: ['dead', 'it stalled, and was ended'],
  orphaned: ['dead', 'it crashed: its supervisor died'],
  lingered: ['dead', 'it was ended after the grace'],
  runaway: ['runaway', 'it was ended as a runaway, far past the budget'],
  expired: ['interrupted', 'it was ended with the shift'],
  stopped: ['interrupted', 'it was ended by a stop'],
  'cut-off': ['interrupted', 'it was ended, as its host could not reach the store, or had a full disk'],
}

function judged(outcome: Outcome, reason: string, verdict: Judgement['verdict'] = null): Judgement {
  return { outcome, reason, verdict }
}

function verdict({ role }: Lease, passed: boolean, output: string): Judgement {
  return judged('released', `its ${role} ${passed ? 'passed' : 'failed'}`, {
    passed,
    output: clip(output, limits.outputChars),
  })
}

function reaped({ task, lease }: Lease, judgement: Judgement): NewEvent {
  return { type: 'lease.reaped', data: { task, lease, ...judgement } }
}

function findingLine({ path, line, text }: ReviewFinding): string {
  return oneLine(path ? `${path}${line ? `:${line}` : ''}: ${text}` : text)
}

/** A finding stands however the session ends. Only a `done` with every line read is no objection. */
function review({ findings = [], outbox }: Lease, done: boolean): Judgement | undefined {
  if (findings.length > 0) {
    const output = clip(findings.map(findingLine).join('\n'), limits.outputChars)
    return judged('released', `its reviewer objects, with ${plural(findings.length, 'finding')}`, {
      passed: false,
      output,
    })
  }
  if (!done) return undefined
  if (outbox.lastRejection)
    return judged('released', `its reviewer sent a line that may have been a finding: ${outbox.lastRejection}`)
  return judged('released', 'its reviewer has no objection', { passed: true, output: '' })
}

/** How a lease ends when its program got to the end of its job. */
function completion(shift: Shift, lease: Lease, exit: Exit): Judgement | undefined {
  if (isGathering(lease)) {
    if (exit.ending && endings[exit.ending][0] === 'interrupted')
      return judged('interrupted', `its ${runnerOf(lease)} was cut short`)
    return judged(
      'released',
      `its ${runnerOf(lease)} ended${exit.code === 0 ? '' : `, and failed: ${clipStart(oneLine(exit.output), 300)}`}`,
    )
  }
  if (!lease.agent) {
    if (exit.ending === 'timeout') return verdict(lease, false, `${exit.output}\n(ended at the timeout)`)
    return exit.code === null || exit.ending ? undefined : verdict(lease, exit.code === 0, exit.output)
  }
  const done = lease.saidDone || (lease.agent.doneOnExit && exit.code === 0 && !exit.ending)
  if (lease.gathers === 'review') return review(lease, !!done)
  if (lease.witnessed) return verdict(lease, lease.witnessed.passed, lease.witnessed.output ?? '')
  if (lease.role === 'witness') return done ? verdict(lease, false, 'The witness ended without a verdict.') : undefined
  if (lease.question) return judged('parked', 'it asked a question')
  if (shift.packets.has(lease.lease)) return judged('parked', 'it asked for a cluster job')
  return done ? judged('released', 'it said done') : undefined
}

function crash({ code, signal }: Exit): string {
  const how = signal ? `it was killed by ${signal}` : code === null ? 'it vanished' : `it exited with ${code}`
  return `it crashed: ${how} without saying done`
}

function failedResume({ output, tooLong: what }: Exit): Judgement {
  const why = what ? tooLong.conversation : clipStart(oneLine(output), 200)
  return { ...judged('interrupted', `its session could not be resumed${why && ` (${why})`}`), code: resumeFailed }
}

function judgeExit(shift: Shift, lease: Lease, exit: Exit & Stamp, now: number): Judgement | undefined {
  const completed = completion(shift, lease, exit)
  if (completed) return completed
  if (exit.ending === 'stopped' && isInVain(shift, lease))
    return judged('interrupted', 'it was ended, as the change before it left the train')
  if (exit.trouble && hangs.includes(exit.ending))
    return judged('paused', `its agent had to stop: ${clip(oneLine(exit.trouble.message), 200)}`)
  if (hangs.includes(exit.ending) && hasFailedToResume(lease, exit)) return failedResume(exit)
  if (exit.ending === 'stopped' && isWithdrawn(shift, lease))
    return judged('interrupted', 'it was ended, as its issue was closed')
  if (exit.ending && exit.ending !== 'orphaned') return judged(...endings[exit.ending])
  if (exit.tooLong) return judged('dead', tooLong[exit.tooLong])
  // A person is waiting on a decomposition, and no retry hangs on its outcome.
  const grace = lease.role === 'decompose' ? 0 : graceOn(shift, lease.host)
  if (since(exit.at, now) < grace && !shift.closing) return undefined
  return exit.ending ? judged(...endings[exit.ending]) : judged('dead', crash(exit))
}

/** Doubles with each of the agent's sessions in a row that was paused. */
function pauseAfter(shift: Shift, { host, agent }: Lease): number {
  const ended = [...shift.leases.values()].filter(
    (other) => other.host === host && other.agent?.name === agent?.name && other.exit && other.end,
  )
  const inARow = ended.length - 1 - ended.findLastIndex(({ end }) => end?.outcome !== 'paused')
  return Math.min(backOff.first * 2 ** inARow, backOff.longest)
}

function pauseAgent(shift: Shift, paused: Lease, now: number): NewEvent[] {
  const { host, agent, lease, exit } = paused
  if (!agent || !exit?.trouble) return []
  const { kind, cause, until: resets } = exit.trouble
  const pause = (what: string, until: string | null): NewEvent[] => [
    {
      type: 'agent.paused',
      data: { host, agent: agent.name, lease, kind, reason: `the agent ${agent.name} ${what}`, until },
    },
  ]
  if (kind === 'login') return pause(`${mends[cause ?? kind]}, then run \`shiftledger resume\``, null)
  const until = resets && Date.parse(resets) > now ? resets : isoTime(now + pauseAfter(shift, paused))
  const what = kind === 'outage' ? 'waits out a fault of its service' : 'is at its usage limit'
  return pause(`${what} until ${shortTime(until)}`, until)
}

/** Ends a lease whose agent never ran, at no cost to its task. */
export function reapUnspawned(lease: Lease | undefined, reason: string, code?: string): NewEvent[] {
  if (!lease || lease.end || lease.process) return []
  const judgement = judged('refused', `it could not start: ${clip(reason, limits.outputChars)}`)
  return [reaped(lease, code === undefined ? judgement : { ...judgement, code })]
}

function reapLease(shift: Shift, lease: Lease, now: number): NewEvent[] {
  if (!lease.supervisor) {
    const overdue = isClosing(shift) || isKilled(shift) || since(lease.granted.at, now) >= startUp
    return overdue ? reapUnspawned(lease, 'no supervisor took its lease') : []
  }
  const judgement = lease.exit && judgeExit(shift, lease, lease.exit, now)
  if (!judgement) return []
  // The pause comes first, so that no prefix of the batch lets another session into the same trouble.
  const pause = judgement.outcome === 'paused' ? pauseAgent(shift, lease, now) : []
  return [...pause, reaped(lease, judgement)]
}

/** Ends a lease that nobody watches any more, on what the ledger has. Work that was reported done is not done again. */
export function reapUnwatched(shift: Shift, lease: Lease, why: string, now: number): NewEvent[] {
  if (!lease.process) return reapUnspawned(lease, why)
  const unseen: Exit = { code: null, signal: null, ending: null, trouble: null, denials: [], output: '' }
  const known = lease.exit ? judgeExit(shift, lease, lease.exit, now) : completion(shift, lease, unseen)
  return [reaped(lease, known ?? judged('dead', why))]
}

/** Ends this host's leases whose exit is recorded, or whose supervisor never came. */
export function reap(shift: Shift, host: string, now: number): NewEvent[] {
  return liveLeases(shift).flatMap((lease) => (lease.host === host ? reapLease(shift, lease, now) : []))
}

/** Gives up on each task that has used its attempts, or whose next attempt would end as the last did. */
export function abandon(shift: Shift): NewEvent[] {
  return [...shift.tasks.values()].flatMap(({ id, phase, due, deaths, ending, workLease }): NewEvent[] => {
    const last = shift.leases.get(workLease ?? '')
    const ranAway = due.cause === 'again' && last?.end?.outcome === 'runaway'
    const isFinal = ranAway || (due.cause === 'death' && last?.exit?.tooLong === 'prompt')
    if (phase !== 'due' || (deaths < limits.deathsPerTask && !isFinal)) return []
    const reason = isFinal ? `${ending}` : `both attempts crashed; last, ${ending}`
    return [{ type: 'task.abandoned', data: { task: id, reason } }]
  })
}
