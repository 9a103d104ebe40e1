// What others than the worker found about a task. Every view of the evidence is drawn from `proofOf`.

import type { Hunks, Inspection } from '../../events/evidence.js'
import { witnessCommandOf } from '../../events/task.js'
import { clauses, grouped, plural, shortCommit } from '../../text/wording.js'
import { type ShownThread, shownThreadsOf } from '../comments/view.js'
import { hostOf } from '../shift/lookups.js'
import type { Shift, TaskRecord } from '../shift/state.js'
import { headlineOf } from './excerpt.js'
import {
  checksOf,
  currentEvidence,
  currentStatus,
  currentWitness,
  inspectionOf,
  runsOf,
  sameHeads,
  whyStale,
} from './lookups.js'
import { doubtOfSummary } from './summaries.js'

export const factNames = {
  'old-code': 'Old code',
  'old-tests': 'Old tests',
  counts: 'Test counts',
  hunks: 'Hunks',
  review: 'Reviewer',
  flaky: 'Flaky',
  train: 'Merge train',
}

/** One kind of evidence beyond the witness and the checks. Its words are plain text, some of them a worker's. */
export interface Fact {
  kind: keyof typeof factNames
  /** Whether it speaks for the change. Null when it was not run, or gave no answer. */
  holds: boolean | null
  /** Its clause of the summary, if it has one. */
  short: string | null
  /** What that clause leaves out, such as the test that failed, or why nothing ran. */
  detail: string | null
}

export interface Proof {
  summary: string
  facts: Fact[]
  /** Null until they have been tried. */
  hunks: Hunks | null
  /** The tests of the base that it changes, renames or deletes. */
  oldTests: string[]
  guarded: Inspection['guarded']
  /** The reviewer's objections, one a line. */
  findings: string[]
}

type Found = Omit<Fact, 'kind'>

const placesNamed = 3
const found = (holds: Fact['holds'], short: string | null, detail?: string): Found => ({
  holds,
  short,
  detail: detail || null,
})

export function placeOf({ path, line }: { path: string; line: number }): string {
  return `${path}:${line}`
}

export function somePlaces(places: Hunks['unreached'], count: number): string {
  const named = places.slice(0, placesNamed).map(placeOf)
  return named.join(', ') + (count > named.length ? ` and ${grouped(count - named.length)} more` : '')
}

function inspectionsOf({ result }: TaskRecord): Inspection[] {
  return result?.changes.flatMap((change) => inspectionOf(change) ?? []) ?? []
}

/** What keeps every control, and the undoing of hunks, from running. */
function obstacleTo(task: TaskRecord): string | undefined {
  if (task.result?.changes.length !== 1) return 'it changes several repos'
  if (inspectionsOf(task).length === 0) return 'its latest commit has not been looked at'
  if (task.result.changes.some((change) => !change.merge && currentStatus(change)?.conflicts.length))
    return 'it conflicts with its base'
  const failed = (['check', 'witness'] as const).find((kind) => currentEvidence(task, kind)?.passed === false)
  if (failed) return `its ${failed} failed`
  return task.result.changes.some((change) => checksOf(task, change) === 'red') ? 'its checks are red' : undefined
}

function whyNotRun(shift: Shift, task: TaskRecord, step: 'controls' | 'review'): string {
  return task.setbacks.get(step)?.reason ?? (shift.closed ? 'the shift closed first' : 'its turn has not come')
}

function oldCode(shift: Shift, task: TaskRecord): Found {
  const [control, base] = [currentEvidence(task, 'old-code'), task.result?.changes[0]?.base]
  if (!control && task.document.witness === null) return found(null, null)
  if (!control) {
    const hasCommand = witnessCommandOf(task.document) !== undefined
    const why = hasCommand ? (obstacleTo(task) ?? whyNotRun(shift, task, 'controls')) : 'it has no witness command'
    return found(null, currentWitness(task)?.passed ? `not run on ${base}` : null, `not run, as ${why}`)
  }
  if (control.passed === null) return found(null, `no answer on ${base}`, `no answer: ${headlineOf(control.output)}`)
  if (control.passed) return found(false, `passes on ${base} too`)
  const count = control.tests?.failed ? ` (${plural(control.tests.failed, 'test')})` : ''
  const failure = headlineOf(control.output)
  return found(true, `fails on ${base}${count}`, failure && `fails (${failure})`)
}

function oldTests(shift: Shift, task: TaskRecord): Found | undefined {
  const control = currentEvidence(task, 'old-tests')
  if (control?.passed) return found(true, 'the old tests pass')
  if (control?.passed === false) return found(false, 'the old tests fail', `fail (${headlineOf(control.output)})`)
  if (control) return found(null, 'the old tests gave no answer', `no answer: ${headlineOf(control.output)}`)
  const inspections = inspectionsOf(task)
  const isDue = inspections.some(({ controls }) => controls.includes('old-tests'))
  if (!isDue && inspections.every((it) => it.oldTests.length === 0)) return undefined
  const why = obstacleTo(task) ?? (isDue ? whyNotRun(shift, task, 'controls') : 'no command runs them')
  return found(null, 'the old tests were not run', `not run, as ${why}`)
}

function testCounts(task: TaskRecord): Found | undefined {
  const doubt = doubtOfSummary(currentEvidence(task, 'old-code'), currentWitness(task))
  return doubt === undefined ? undefined : found(false, 'its test counts contradict that pass', doubt)
}

function whyUntried(shift: Shift, task: TaskRecord): string {
  const hasCommand = inspectionsOf(task)[0]?.hasCheck || witnessCommandOf(task.document) !== undefined
  const obstacle = obstacleTo(task) ?? (hasCommand ? undefined : 'it has no witness command or `check`')
  if (obstacle) return obstacle
  const tried = [...shift.leases.values()].findLast(
    (it) => it.gathers === 'hunks' && it.task === task.id && sameHeads(it.heads, task.result?.heads ?? []),
  )
  if (tried) return tried.end?.reason ?? 'the run has only begun'
  return shift.closed ? 'the shift closed first' : 'they wait for the merge or its refusal, and for an idle worker'
}

function hunks(shift: Shift, task: TaskRecord): Found {
  const evidence = currentEvidence(task, 'hunks')
  const inspections = inspectionsOf(task)
  const hasNoCode = inspections.length > 0 && inspections.every(({ codeFiles }) => codeFiles === 0)
  if (hasNoCode || evidence?.hunks?.total === 0) return found(null, null, 'none of code to try')
  if (!evidence?.hunks) return found(null, 'hunks not tried', `not tried, as ${whyUntried(shift, task)}`)
  const { total, counts, unreached } = evidence.hunks
  if (counts.unvouched + counts.unreached === 0)
    return found(true, total === 1 ? 'its one hunk is tested' : `all ${grouped(total)} hunks are tested`)
  const share = (count: number, state: string, one: string, many: string) =>
    count > 0 && `${grouped(count)} of ${plural(total, 'hunk')} ${count === 1 ? one : many} ${state}`
  const end = shift.leases.get(evidence.lease)?.end
  const why = end && end.outcome !== 'released' ? end.reason : 'the time ran out, or the commands gave no answer'
  return found(
    counts.unvouched > 0 ? false : null,
    clauses(share(counts.unvouched, 'untested', 'is', 'are'), share(counts.unreached, 'not reached', 'was', 'were')),
    counts.unreached > 0 ? `${somePlaces(unreached, counts.unreached)} not reached, as ${why}` : undefined,
  )
}

function review(shift: Shift, task: TaskRecord): Found | undefined {
  const verdict = currentEvidence(task, 'review')
  if (verdict) return found(verdict.passed, `the reviewer ${verdict.passed ? 'has no objection' : 'objects'}`)
  if (!hostOf(shift, task.host ?? '').settings?.reviewer) return undefined
  return found(null, 'not reviewed', `not run, as ${obstacleTo(task) ?? whyNotRun(shift, task, 'review')}`)
}

function flaky(task: TaskRecord): Found | undefined {
  for (const kind of ['check', 'witness'] as const) {
    const runs = runsOf(task, kind)
    const passedLater = (index: number): boolean =>
      runs.slice(index).some(({ passed, heads }) => passed && sameHeads(heads, runs[index]?.heads ?? []))
    const failure = runs.find(({ passed }, index) => !passed && passedLater(index))
    if (failure)
      return found(false, `its ${kind} is flaky`, `its ${kind} failed (${headlineOf(failure.output)}), then passed`)
  }
  return undefined
}

/** A candidate is on no branch, so nothing else would tell a person what the evidence ran on. */
function train(task: TaskRecord): Found | undefined {
  const [change] = task.result?.changes ?? []
  if (!change?.candidate || change.candidate.conflicts.length > 0) return undefined
  const { commit, onto, after, base } = change.candidate
  const judged = `judged as ${shortCommit(commit)}, its merge onto ${after ?? `${change.base} at ${shortCommit(onto)}`}`
  if (base !== null || change.merge || whyStale(task)) return found(null, null, judged)
  return found(null, `judged together with ${after}`, `${judged}. A failure may be the fault of a change before it`)
}

function factsOf(shift: Shift, task: TaskRecord): Fact[] {
  if (shift.policy < 2) return []
  const hasChange = !!task.result?.changes.length
  const fact = (kind: Fact['kind'], it: Found | false | undefined): Fact[] => (it ? [{ kind, ...it }] : [])
  return [
    ...fact('old-code', hasChange && oldCode(shift, task)),
    ...fact('counts', testCounts(task)),
    ...fact('old-tests', hasChange && oldTests(shift, task)),
    ...fact('hunks', hasChange && hunks(shift, task)),
    ...fact('review', hasChange && review(shift, task)),
    ...fact('flaky', flaky(task)),
    ...fact('train', train(task)),
  ]
}

function witnessClause(task: TaskRecord, onBase: Fact | undefined): string {
  const verdict = currentWitness(task)
  if (!verdict?.passed) return verdict ? 'witness failed' : 'not witnessed'
  if (onBase?.holds) return `${onBase.short}, passes here`
  return onBase ? `witness passed, ${onBase.holds === false ? 'but ' : ''}${onBase.short}` : 'witness passed'
}

const checkWords = { red: 'checks red', pending: 'checks pending', none: 'no checks ran', green: 'checks green' }

/** Of several repos' checks, the worst counts. */
function checksClause(task: TaskRecord): string | undefined {
  const states: string[] = task.result?.changes.map((change) => checksOf(task, change)) ?? []
  const worst = Object.entries(checkWords).find(([state]) => states.includes(state))?.[1]
  const stale = whyStale(task)
  return stale && worst === checkWords.green ? stale : clauses(worst, stale) || undefined
}

export function proofOf(shift: Shift, task: TaskRecord): Proof {
  const [facts, inspections, verdict] = [factsOf(shift, task), inspectionsOf(task), currentEvidence(task, 'review')]
  const onBase = facts.find(({ kind }) => kind === 'old-code')
  const others = facts.filter((fact) => fact !== onBase).map(({ short }) => short)
  const guarded = inspections.flatMap((it) => it.guarded)
  // A pass may be owed to those files, so the sentence does not stand without this.
  const caveat = guarded.length > 0 ? ', with guarded files changed' : ''
  return {
    summary: clauses(witnessClause(task, onBase) + caveat, ...others, checksClause(task)),
    facts,
    hunks: currentEvidence(task, 'hunks')?.hunks ?? null,
    oldTests: inspections.flatMap((it) => it.oldTests),
    guarded,
    findings: verdict?.passed === false ? verdict.output.split('\n').filter((line) => line.trim()) : [],
  }
}

/** Whether something was found that a passing witness and green checks would hide. */
export function isDoubtful({ facts, guarded }: Proof): boolean {
  return (
    guarded.length > 0 || facts.some(({ kind, holds }) => holds === false && kind !== 'hunks' && kind !== 'old-code')
  )
}

/** Such as "read these 6 lines". A change that is not one of text counts as a line. */
export function readingOf({ hunks }: Proof): string | undefined {
  if (!hunks?.unvouched.length) return undefined
  if (hunks.counts.unvouched > hunks.unvouched.length) return `read these ${plural(hunks.counts.unvouched, 'hunk')}`
  const lines = hunks.unvouched.reduce((sum, hunk) => sum + Math.max(hunk.lines, 1), 0)
  return lines === 1 ? 'read this line' : `read these ${plural(lines, 'line')}`
}

/** The proof in one line, which begins with what to read. */
export function shortProofOf(shift: Shift, task: TaskRecord): string {
  const proof = proofOf(shift, task)
  const [reading, { hunks }] = [readingOf(proof), proof]
  return clauses(
    hunks && reading && `${reading}: ${somePlaces(hunks.unvouched, hunks.counts.unvouched)}`,
    proof.summary,
  )
}

export interface ProofData {
  threads: ShownThread[]
  unvouched: { path: string; line: number }[]
  proof: Proof | null
}

/** What `show --json` and the HTTP API say of the evidence. A task that was never leased has no proof. */
export function proofDataOf(shift: Shift, id: string): ProofData {
  const task = shift.tasks.get(id)
  const proof = task ? proofOf(shift, task) : null
  return {
    unvouched: proof?.hunks?.unvouched.map(({ path, line }) => ({ path, line })) ?? [],
    proof,
    threads: task ? shownThreadsOf(task) : [],
  }
}
