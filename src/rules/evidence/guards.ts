// What the evidence has against an unattended merge. Only the first of these binds a shift under policy 1.
import type { Inspection } from '../../events/evidence.js'
import { type Refusal, refusal } from '../../events/refusals.js'
import type { Task } from '../../events/task.js'
import { headlineOf } from '../../projections/evidence/excerpt.js'
import {
  currentEvidence,
  currentWitness,
  inspectionOf,
  isUnrepaired,
  runsOf,
} from '../../projections/evidence/lookups.js'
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

/** The old-tests control vouches only for the tests that its commands are sure to run. */
function refuseUnrunTests(inspection: Inspection): Refusal | undefined {
  const { oldTests, weakened, newSetup = [], controls, hasCheck, witnessScope } = inspection
  const [hasControl, touched] = [controls.includes('old-tests'), [...oldTests, ...newSetup]]
  // safeguard: evidence: tests that no command runs are untouched
  if (!hasControl && !hasCheck && touched.length > 0)
    return refusal('tests-changed', `it changes ${some(touched)}, and no command runs the old tests: add a \`check\``)
  const isRun = hasControl && witnessScope !== 'new-tests' && (hasCheck || witnessScope === 'suite')
  const why =
    witnessScope === 'new-tests'
      ? 'its witness needs the new tests, so it cannot run the old ones'
      : 'no `check` runs the old tests'
  // safeguard: evidence: an old test that nothing runs is not weakened
  if (weakened.length > 0 && !isRun)
    return refusal('tests-changed', `it removes or changes lines of ${some(weakened)}, and ${why}`)
  return undefined
}

function refuseChangedTests(task: TaskRecord, change: Change): Refusal | undefined {
  const inspection = inspectionOf(change)
  const oldTests = inspection?.oldTests ?? []
  const control = currentEvidence(task, 'old-tests')
  // safeguard: evidence: the old tests pass
  if (control?.passed === false) {
    const cause = oldTests.length > 0 ? `it changes ${some(oldTests)}, and` : 'without its new test files'
    return refusal('tests-changed', `${cause} the old tests fail on its code: ${failureIn(control.output)}`)
  }
  const unrun = inspection && refuseUnrunTests(inspection)
  if (unrun) return unrun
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

/** A repair gathers the evidence afresh, which must not give files that have failed a second chance. */
function refuseUnrepaired(task: TaskRecord): Refusal | undefined {
  // safeguard: evidence: a repair changed something
  if (isUnrepaired(task))
    return refusal('flaky', 'its repair changed nothing, so a pass cannot undo the earlier failure')
  return undefined
}

/** A control that could not tell is neither the pass nor the failure that was wanted. */
function refuseUnknownControl(task: TaskRecord): Refusal | undefined {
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
    refuseUnknownControl(task) ??
    // A fault that is found again says more than that its repair was empty.
    (whyUnconvincing(task, change) ? undefined : refuseUnrepaired(task))
  )
}

function whyUnconvincing(task: TaskRecord, change: Change): Refusal | undefined {
  // safeguard: evidence: the witness fails on the old code
  if (claimsNewBehaviour(task.document) && currentEvidence(task, 'old-code')?.passed)
    return refusal('proves-nothing', `its witness passes on ${change.base} too, without its code`)
  const review = currentEvidence(task, 'review')
  // safeguard: evidence: the reviewer does not object
  if (review?.passed === false)
    return refusal('reviewer-objects', clip(`its reviewer objects: ${review.output.split('\n', 1).join('')}`, 300))
  return undefined
}

/** What a worker gets one repair for. */
export function refuseUnconvincing(shift: Shift, task: TaskRecord, change: Change): Refusal | undefined {
  return refuseUntrusted(shift, task, change) ? undefined : whyUnconvincing(task, change)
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
    return refusal('controls-pending', 'its controls have not run on its latest commit')
  // safeguard: evidence: the reviewer has read it
  if (lacksReview(shift, task)) return refusal('not-reviewed', 'its reviewer has not read it')
  return undefined
}

/** Why a witness that has passed does not complete a task that changed nothing. */
export function refuseUnsteady(task: TaskRecord): Refusal | undefined {
  const hasPassedUnchanged = task.result?.changes.length === 0 && currentWitness(task)?.passed
  return hasPassedUnchanged ? (refuseFlaky(task) ?? refuseUnrepaired(task)) : undefined
}
