import type { DataOf, NewEvent } from '../events/vocabulary.js'
import type { Shift } from '../projections/shift/state.js'

type WorkerEdit = DataOf<'mind.overwritten'>

/** Whether a person merged the edit, having been shown its files. Until its merge is attributed, they may have. */
function mayBeSanctioned(shift: Shift, task: string, { files }: WorkerEdit, grantedSeq: number): boolean {
  const changes = shift.tasks.get(task)?.result?.changes ?? []
  const shown = changes.find(({ seen }) => files.some((file) => seen?.mindFiles.includes(file)))
  if (shown) return (shown.merge?.by ?? 'person') === 'person'
  // The sightings of a change are forgotten once a worker takes its task up again.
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
