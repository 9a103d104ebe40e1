import { type Refusal, refusal } from '../../events/refusals.js'
import { type Revocation, type Rule, ruleNames } from '../../events/values.js'
import type { DataOf, NewEvent } from '../../events/vocabulary.js'
import type { Shift } from '../../projections/shift/state.js'

export function refuseRevoked(revoked: Revocation[], rule: Rule): Refusal | undefined {
  const found = revoked.find((revocation) => revocation.rule === rule)
  if (!found) return undefined
  const lift = `shiftledger reinstate ${ruleNames[rule]}`
  return refusal(
    'revoked',
    `the ${ruleNames[rule]} rule is revoked, as ${found.reason} (${found.slot}); \`${lift}\` lifts that`,
  )
}

/** The revert conditions that a shift's state meets. */
export function revocationsOf(shift: Shift): Revocation[] {
  const revoke = (rule: Rule, seq: number, reason: string): Revocation => ({ rule, slot: shift.slot, seq, reason })
  const unattended = shift.merges.filter((merge) => merge.by !== 'person')
  const needless = [...shift.pushes.values()].flatMap(({ judged }) => (judged?.needed === false ? judged.seq : []))
  const secondNeedless = needless.sort((a, b) => a - b)[1]
  return [
    ...unattended.flatMap(({ task, reverted }) =>
      reverted ? revoke('merge', reverted.seq, `the unattended merge of ${task} was reverted`) : [],
    ),
    // The watcher's own merges were judged when they were reserved, under a cap that may have been lowered since.
    ...unattended
      .slice(shift.brief.mergeCap)
      .filter((merge) => merge.by === 'worker')
      .map(({ task, seq }) => revoke('merge', seq, `the merge of ${task} passed the cap`)),
    ...shift.overwrites.map(({ seq, files }) =>
      revoke('shift', seq, `a worker's commit changed ${files[0]} in the Mind`),
    ),
    ...(secondNeedless ? [revoke('push', secondNeedless, 'two alerts in one shift were judged unnecessary')] : []),
  ]
}

const revokedByFinding = new Map<string, Rule>([
  ['scope', 'dispatch'],
  ['merge-cap', 'merge'],
])

/** The revert conditions that only an audit can find, since the guards exist to prevent them. */
export function revocationsFrom(
  slot: string,
  findings: { rule: string; seq: number; message: string }[],
): Revocation[] {
  return findings.flatMap(({ rule, seq, message }) => {
    const revoked = revokedByFinding.get(rule)
    return revoked ? { rule: revoked, slot, seq, reason: `an audit found that ${message}` } : []
  })
}

type WorkerEdit = DataOf<'mind.overwritten'>

/** Whether a person merged the edit, having been shown its files. Until its merge is attributed, they may have. */
function mayBeSanctioned(shift: Shift, task: string, { files }: WorkerEdit, grantedSeq: number): boolean {
  const changes = shift.tasks.get(task)?.result?.changes ?? []
  const shown = changes.find(({ seen }) => files.some((file) => seen?.mindFiles.includes(file)))
  if (shown) return (shown.merge?.by ?? 'person') === 'person'
  // What polls said of a change is forgotten once a worker takes its task up again.
  const isForgotten = (seq: number): boolean => seq > grantedSeq && !changes.some(({ merge }) => merge?.seq === seq)
  return shift.merges.some((merge) => merge.task === task && merge.by === 'person' && isForgotten(merge.seq))
}

/** The commits by this shift's workers to the Mind's files that are not yet on record. */
export function newOverwrites(shift: Shift, edits: WorkerEdit[]): NewEvent[] {
  return edits.flatMap((edit) => {
    const lease = shift.leases.get(edit.lease)
    if (!lease || shift.overwrites.some(({ commit }) => commit === edit.commit)) return []
    return mayBeSanctioned(shift, lease.task, edit, lease.granted.seq) ? [] : { type: 'mind.overwritten', data: edit }
  })
}
