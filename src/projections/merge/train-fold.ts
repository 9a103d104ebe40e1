import { judgedHead } from '../evidence/lookups.js'
import type { Handlers } from '../projection.js'
import { changeOf } from '../shift/lookups.js'
import type { Shift } from '../shift/state.js'
import { clearFailures } from './fold.js'

/** The steps that run on a candidate, where a change before it can make them fail. */
export const candidateSteps = ['check', 'witness', 'controls'] as const

export const train: Handlers<Shift> = {
  'candidate.built'(shift, { data }) {
    const { commit, onto, after, conflicts } = data
    const change = changeOf(shift, data)
    if (change?.head !== data.head) return
    change.candidate = { commit, onto, after, conflicts, base: after === null ? onto : null, inspection: null }
    clearFailures(shift, data.task, 'update')
    if (after !== null) return void shift.builtAfter.set(after, new Set(shift.builtAfter.get(after)).add(data.task))
    change.updates += 1
    change.stale = true
  },
  'candidate.discarded'(shift, { data }) {
    delete changeOf(shift, data)?.candidate
    for (const step of candidateSteps) clearFailures(shift, data.task, step)
  },
  'merge.landed'(shift, { data }) {
    const landed = changeOf(shift, data)
    // Only an unattended merge is known to have left the base with the files that were judged.
    if (!landed || data.by !== 'watcher') return
    for (const task of shift.builtAfter.get(data.task) ?? []) {
      const next = changeOf(shift, { task, repo: data.repo })
      if (next?.candidate?.after !== data.task || next.candidate.onto !== judgedHead(landed)) continue
      next.candidate.base = data.commit
      next.stale = true
    }
  },
}
