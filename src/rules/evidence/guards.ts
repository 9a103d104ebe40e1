// What the evidence has against an unattended merge. Only the first of these binds a shift under policy 1.
import { type Refusal, refusal } from '../../events/refusals.js'
import type { Task } from '../../events/task.js'
import { headlineOf } from '../../projections/evidence/excerpt.js'
import { currentEvidence, currentWitness, inspectionOf, runsOf, sameHeads } from '../../projections/evidence/lookups.js'
import { doubtOfSummary } from '../../projections/evidence/summaries.js'
import { hostOf } from '../../projections/shift/lookups.js'
import type { Change, Shift, TaskRecord } from '../../projections/shift/state.js'
import { clip } from '../../text/printable.js'

export function failureIn(output: string): string {
  return headlineOf(output) || 'no output'
}

function some(paths: string[]): string {
  return clip(paths.slice(0, 3).join(', '), 200) + (paths.length > 3 ? ' and more' : '')
}

export function refuseFailedWitness(task: TaskRecord): Refusal | undefined {
  const witness = currentWitness(task)
  // safeguard: merge: the witness did not fail
  if (witness?.passed === false) return refusal('witness-failed', `its witness failed: ${failureIn(witness.output)}`)
  return undefined
}

/** A refactor or a chore is meant to leave the witness as it was. */
export function claimsNewBehaviour({ type }: Task): boolean {
  return type === 'bug' || type === 'feature'
}

function refuseChangedTests(task: TaskRecord, change: Change): Refusal | undefined {
  const { oldTests = [], weakened = [], controls = [], hasCheck } = inspectionOf(change) ?? {}
  const control = currentEvidence(task, 'old-tests')
  // safeguard: evidence: the old tests pass
  if (control?.passed === false) {
    const cause = oldTests.length > 0 ? `it changes ${some(oldTests)}, and` : 'without its new test files'
    return refusal('tests-changed', `${cause} the old tests fail on its code: ${failureIn(control.output)}`)
  }
  // safeguard: evidence: an old test that nothing runs is not weakened
  if (weakened.length > 0 && !(hasCheck && controls.includes('old-tests')))
    return refusal(
      'tests-changed',
      `it removes or changes lines of ${some(weakened)}, and no \`check\` runs the old tests`,
    )
  const doubt = doubtOfSummary(currentEvidence(task, 'old-code'), currentWitness(task))
  // safeguard: evidence: no fewer tests run
  if (doubt) return refusal('tests-changed', doubt)
  return undefined
}

function refuseFlaky(task: TaskRecord): Refusal | undefined {
  for (const kind of ['check', 'witness'] as const) {
    const runs = runsOf(task, kind)
    const failure = runs.at(-1)?.passed && runs.find(({ passed }) => !passed)
    if (failure)
      return refusal('flaky', `its ${kind} failed, then passed on the same commit: ${failureIn(failure.output)}`)
  }
  return undefined
}

/** A control that could not tell is neither the pass nor the failure that was wanted. */
function refuseUnknown(task: TaskRecord): Refusal | undefined {
  const wanted = claimsNewBehaviour(task.document) ? (['old-tests', 'old-code'] as const) : (['old-tests'] as const)
  const unknown = wanted.map((kind) => currentEvidence(task, kind)).find((control) => control?.passed === null)
  return (
    unknown && refusal('control-unknown', `its ${unknown.kind} control gave no answer: ${failureIn(unknown.output)}`)
  )
}

/** Why the proof cannot be trusted, which no repair would change. */
export function refuseUntrusted(shift: Shift, task: TaskRecord, change: Change): Refusal | undefined {
  if (shift.policy < 2) return undefined
  const [guarded, ...others] = inspectionOf(change)?.guarded ?? []
  // safeguard: evidence: no guarded file
  if (guarded) {
    const more = others.length > 0 ? `; also ${some(others.map(({ path }) => path))}` : ''
    return refusal('guarded-files', `it changes the guarded file ${clip(guarded.path, 200)} (${guarded.why})${more}`)
  }
  return (
    refuseChangedTests(task, change) ??
    // safeguard: evidence: it is not flaky
    refuseFlaky(task) ??
    // safeguard: evidence: no control is unknown
    refuseUnknown(task)
  )
}

/** What a worker gets one repair for. */
export function refuseUnconvincing(shift: Shift, task: TaskRecord, change: Change): Refusal | undefined {
  if (refuseUntrusted(shift, task, change)) return undefined
  // safeguard: evidence: the witness fails on the old code
  if (claimsNewBehaviour(task.document) && currentEvidence(task, 'old-code')?.passed)
    return refusal('proves-nothing', `its witness passes on ${change.base} too, without its code`)
  const review = currentEvidence(task, 'review')
  // safeguard: evidence: the reviewer does not object
  if (review?.passed === false)
    return refusal('reviewer-objects', clip(`its reviewer objects: ${review.output.split('\n', 1).join('')}`, 300))
  return undefined
}

/** A repair gathers the evidence afresh, which must not give a commit that has failed a second chance. */
export function refuseUnrepaired(shift: Shift, task: TaskRecord): Refusal | undefined {
  const repairedAt = shift.leases.get(task.workLease ?? '')?.granted.seq ?? 0
  if (shift.policy < 2 || task.repairs === 0 || task.recheckedSeq > repairedAt) return undefined
  const wasJudged = [...shift.leases.values()].some(
    ({ task: id, granted, heads }) =>
      id === task.id && granted.seq < repairedAt && sameHeads(heads, task.result?.heads ?? []),
  )
  return wasJudged
    ? refusal('flaky', 'its repair changed nothing, and the commit that had failed then passed')
    : undefined
}

export function lacksControls(task: TaskRecord, change: Change): boolean {
  return inspectionOf(change)?.controls.some((kind) => !currentEvidence(task, kind)) ?? false
}

export function lacksReview(shift: Shift, task: TaskRecord): boolean {
  return shift.policy >= 2 && !!hostOf(shift, task.host ?? '').settings?.reviewer && !currentEvidence(task, 'review')
}

/** What is still to be gathered. */
export function refuseUngathered(shift: Shift, task: TaskRecord, change: Change): Refusal | undefined {
  if (shift.policy < 2) return undefined
  // safeguard: evidence: every control has run
  if (!inspectionOf(change) || lacksControls(task, change))
    return refusal('controls-pending', 'its controls have not run on its present head')
  // safeguard: evidence: the reviewer has read it
  if (lacksReview(shift, task)) return refusal('not-reviewed', 'its reviewer has not read it')
  return undefined
}
