import type { Refusal } from '../events/refusals.js'
import { refusal } from '../events/refusals.js'
import type { Revocation, Rule } from '../events/values.js'
import type { Shift } from '../projections/shift/state.js'

export function refuseRevoked(revoked: Revocation[], rule: Rule): Refusal | undefined {
  const found = revoked.find((revocation) => revocation.rule === rule)
  if (!found) return undefined
  const lift = `shiftledger reinstate ${rule}`
  return refusal('revoked', `the ${rule} rule is revoked, as ${found.reason} (${found.slot}); \`${lift}\` lifts that`)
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
    ...(secondNeedless ? [revoke('push', secondNeedless, 'two pushes in one shift were judged unnecessary')] : []),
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
