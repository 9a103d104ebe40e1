// The merge train. Each change in a repo's line is merged onto the one before it, and its evidence is gathered on that
// candidate. So the evidence of the whole line is gathered side by side, and no merge voids that of the next.
import type { Refusal } from '../../events/refusals.js'
import { limits } from '../../limits.js'
import { inspectionOf, judgedHead, lacksBase } from '../../projections/evidence/lookups.js'
import { candidateSteps } from '../../projections/merge/train-fold.js'
import { mergesTaken } from '../../projections/shift/counters.js'
import { changeOf } from '../../projections/shift/lookups.js'
import type { Change, Lease, Shift, TaskRecord } from '../../projections/shift/state.js'
import { refuseWithdrawn } from '../plan/issues.js'
import { refuseCandidate, refuseRejected } from './guards.js'
import { inLineBehind, placeInLine, type Waiting } from './line.js'
import { faultOf } from './repair.js'

export type TrainMove =
  | { kind: 'build'; change: Change; after: { task: string; commit: string } | null }
  | { kind: 'discard'; change: Change; reason: string }
  | { kind: 'update'; change: Change }
  | { kind: 'wait'; refusal: Refusal }

export interface Member extends Waiting {
  /** The commit that it is judged on holds the base and all the members before it, as far as is known. */
  isBuilt: boolean
}

/** A forge that runs the checks runs them only on a branch. */
export function usesTrain({ policy }: Shift, { checkedBy }: Change): boolean {
  return policy >= 2 && checkedBy === 'command'
}

function isFaulted(shift: Shift, task: TaskRecord, { candidate }: Change): boolean {
  const clashes = candidate?.base === null && candidate.conflicts.length > 0
  // A `setup` that it breaks would break for all behind it.
  const cannotRun = candidateSteps.some((step) => task.setbacks.has(step))
  return (
    clashes || cannotRun || !!(refuseRejected(task) ?? refuseWithdrawn(shift, task.document) ?? faultOf(shift, task))
  )
}

/** Why a change's candidate is not the one that its place calls for. */
function whyMisplaced(change: Change, ahead: Waiting | undefined): string | undefined {
  const { candidate, base } = change
  if (ahead) return candidate?.onto === judgedHead(ahead.change) ? undefined : `${ahead.task.id} now goes before it`
  if (candidate?.base === null) return `${candidate.after} has left the train`
  // The poll that is due will tell.
  return lacksBase(change) && !(candidate && change.stale) ? `${base} has moved` : undefined
}

/** The changes that are to land in a repo, in order. */
export function trainOf(shift: Shift, line: Waiting[]): Member[] {
  const train: Member[] = []
  for (const waiting of line) {
    const [{ task, change }, ahead] = [waiting, train.at(-1)]
    if (isFaulted(shift, task, change)) continue
    train.push({
      ...waiting,
      isBuilt: (ahead?.isBuilt ?? true) && !!inspectionOf(change) && !whyMisplaced(change, ahead),
    })
  }
  return train
}

/** What is found on a candidate may be the fault of a change before it, so it counts only once those have landed. */
export function awaitAhead(shift: Shift, task: TaskRecord, change: Change, train: Member[]): TrainMove | undefined {
  const { candidate } = change
  if (candidate?.base !== null) return undefined
  const ahead = train.find((it) => it.task.id === candidate.after && judgedHead(it.change) === candidate.onto)
  if (!ahead) return { kind: 'discard', change, reason: `${candidate.after} has left the train` }
  const isDoubted = isFaulted(shift, task, change) || refuseCandidate(shift, task, change)
  // safeguard: train: no change is blamed before those ahead have landed
  return isDoubted ? { kind: 'wait', refusal: inLineBehind(ahead.task) } : undefined
}

/** A command runs on a candidate that will not land, since the change before it has failed or changed. */
export function isInVain(shift: Shift, { task, heads: [on], agent }: Lease): boolean {
  const candidate = on && changeOf(shift, { task, repo: on.repo })?.candidate
  if (agent || candidate?.base !== null || candidate.commit !== on?.head) return false
  const ahead = shift.tasks.get(candidate.after ?? '')
  const change = ahead?.phase === 'finished' && changeOf(shift, { task: ahead.id, repo: on.repo })
  return !change || judgedHead(change) !== candidate.onto || isFaulted(shift, ahead, change)
}

/** One failure voids all that is behind it, and evidence past the cap would be of no use. */
function longestTrain(shift: Shift): number {
  const { maxWorkers, mergeCap } = shift.brief
  return Math.min(limits.candidatesPerWorker * maxWorkers, mergeCap - mergesTaken(shift))
}

/** The members before a change, whether or not it is one itself. */
export function membersAhead(shift: Shift, task: TaskRecord, change: Change, train: Member[]): Member[] {
  const place = placeInLine(shift, task, change.repo)
  return train.filter((it) => it.place < place)
}

/** What a change needs before its evidence is worth gathering. */
export function joinTrain(shift: Shift, task: TaskRecord, change: Change, before: Member[]): TrainMove | undefined {
  const ahead = before.at(-1)
  const reason = whyMisplaced(change, ahead)
  const isRewritten = change.seen?.droppedHistory === 'present'
  if (ahead && !ahead.isBuilt) return { kind: 'wait', refusal: inLineBehind(ahead.task) }
  if (!reason) return undefined
  if (change.candidate) return { kind: 'discard', change, reason }
  // Only a commit on its branch can take out what the base has dropped.
  if (!ahead) return isRewritten ? { kind: 'update', change } : { kind: 'build', change, after: null }
  // A candidate is never pushed, so no other host has it.
  if (isRewritten || ahead.task.host !== task.host || before.length >= longestTrain(shift))
    return { kind: 'wait', refusal: inLineBehind(ahead.task) }
  return { kind: 'build', change, after: { task: ahead.task.id, commit: judgedHead(ahead.change) } }
}
