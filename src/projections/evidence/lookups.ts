import type { Inspection } from '../../events/evidence.js'
import type { Heads } from '../../events/lease.js'
import type { ChangeStatus } from '../../events/merge.js'
import type { Change, Evidence, EvidenceKind, Result, Shift, TaskRecord } from '../shift/state.js'

export function sameHeads(a: Heads, b: Heads): boolean {
  return a.length === b.length && a.every(({ repo, head }) => b.some((it) => it.repo === repo && it.head === head))
}

/** The commit that its evidence is gathered on. */
export function judgedHead({ candidate, head }: Change): string {
  return candidate?.commit ?? head
}

export function headsOf(change: Change): Heads {
  return [{ repo: change.repo, head: judgedHead(change) }]
}

/** What a kind of evidence is about. The reviewer and the hunks keep to the diff that a person is shown. */
export function judgedHeads({ heads, changes }: Result, kind: EvidenceKind | 'controls'): Heads {
  if (kind === 'review' || kind === 'hunks') return heads
  // Only a change to one repo has a candidate.
  const [change] = changes
  return change?.candidate
    ? heads.map((it) => (it.repo === change.repo ? { ...it, head: judgedHead(change) } : it))
    : heads
}

/** The base has work that the commit which is judged lacks, or lacks some that it has. */
export function lacksBase({ candidate, seen }: Change): boolean {
  return candidate ? seen?.landsAs !== candidate.commit : !!seen?.behind
}

/** The evidence of a kind about the commits that the task has now, oldest first. A check is about one repo's. */
export function runsOf({ result }: TaskRecord, kind: EvidenceKind): Evidence[] {
  if (!result) return []
  const subjects = kind === 'check' ? result.changes.map(headsOf) : [judgedHeads(result, kind)]
  // safeguard: merge: the head has not moved
  const isCurrent = (it: Evidence): boolean => subjects.some((heads) => sameHeads(it.heads, heads))
  return result.evidence.filter((it) => it.kind === kind && isCurrent(it))
}

export function currentEvidence(task: TaskRecord, kind: EvidenceKind): Evidence | undefined {
  return runsOf(task, kind).at(-1)
}

export function currentWitness(task: TaskRecord): Evidence | undefined {
  return currentEvidence(task, 'witness')
}

export function currentCheck(task: TaskRecord, change: Change): Evidence | undefined {
  return runsOf(task, 'check').findLast(({ heads }) => sameHeads(heads, headsOf(change)))
}

export function inspectionOf(change: Change, head = judgedHead(change)): Inspection | undefined {
  return [change.inspection, change.candidate?.inspection].find((it) => it?.head === head) ?? undefined
}

/** Names a result's files, whichever commits hold them: as handed in, and as judged. All that change nothing have one name. */
export function contentsOf({ changes }: Result): string[] {
  const name = (change: Change, head: string): string => `${change.repo}@${inspectionOf(change, head)?.tree ?? head}`
  return [({ head }: Change) => head, judgedHead].map((headOf) => changes.map((it) => name(it, headOf(it))).join(' '))
}

/** Its worker handed in the very files that a repair was sent to mend. */
export function isUnrepaired({ result, failedContents }: TaskRecord): boolean {
  return !!result && (result.unrepaired === true || contentsOf(result).some((it) => failedContents.includes(it)))
}

/** Why a task has no witness on its latest commits, if the ledger says. */
export function whyUnwitnessed({ result, setbacks }: TaskRecord): string | undefined {
  const hadOne = result?.evidence.some(({ kind }) => kind === 'witness')
  return hadOne ? 'the branch moved after its last run' : setbacks.get('witness')?.reason
}

/** What the forge last said, if that was about the change's present head. */
export function currentStatus(change: Change): ChangeStatus | undefined {
  return change.seen?.head === change.head ? change.seen : undefined
}

export function checksOf(task: TaskRecord, change: Change): ChangeStatus['checks'] {
  if (change.checkedBy !== 'command')
    return change.checkedBy === 'forge' ? (currentStatus(change)?.checks ?? 'none') : 'none'
  const check = currentCheck(task, change)
  return check ? (check.passed ? 'green' : 'red') : 'pending'
}

export function hasGoodEvidence(task: TaskRecord, change: Change): boolean {
  return checksOf(task, change) === 'green' || !!currentWitness(task)?.passed
}

/** The base's commits that a change's good evidence knows nothing of. */
export function uncheckedCommits(task: TaskRecord, change: Change): string[] {
  if (change.merge || !hasGoodEvidence(task, change)) return []
  const [{ candidate }, behindBy = []] = [change, currentStatus(change)?.behindBy]
  if (!candidate) return behindBy.filter((commit) => !change.checkedWith?.includes(commit))
  if (!lacksBase(change)) return []
  const known = behindBy.indexOf(candidate.base ?? '')
  return known < 0 ? [candidate.onto] : behindBy.slice(0, known)
}

export function whyStale(task: TaskRecord): string | undefined {
  const change = task.result?.changes.find((it) => uncheckedCommits(task, it).length > 0)
  if (change?.candidate?.base === null)
    return `its evidence was gathered on ${change.base} plus ${change.candidate.after}, which is not what ${change.base} holds now`
  return (
    change &&
    `${change.seen?.stack?.outdated ? 'what it is stacked on' : change.base} has moved since its evidence was gathered, so that is stale`
  )
}

/** A person who merges several of a shift's tasks in a row knows what moved the base, and is only reminded. */
export function needsRecheck({ merges }: Shift, task: TaskRecord): boolean {
  const isOwn = (commit: string): boolean => merges.some((it) => it.commit === commit && it.by === 'person')
  return task.result?.changes.some((change) => !uncheckedCommits(task, change).every(isOwn)) ?? false
}
