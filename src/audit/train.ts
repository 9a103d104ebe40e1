import type { ChangeStatus } from '../events/merge.js'
import type { DataOf } from '../events/vocabulary.js'
import type { Check } from './facts.js'

interface Known {
  built?: DataOf<'candidate.built'> | undefined
  polled?: ChangeStatus
}

function whyUnlike({ head, candidate }: DataOf<'merge.reserved'>, { built, polled }: Known): string | undefined {
  if (candidate === undefined) return polled?.behind ? 'it was behind its base, and had no trial merge' : undefined
  if (built?.commit !== candidate || built.head !== head) return `${candidate} is not the trial merge of ${head}`
  return polled?.landsAs === candidate ? undefined : `its merge was not seen to give the files of ${candidate}`
}

/** What an unattended merge puts in the base is what its evidence was gathered on. */
export function checkTrain(): Check {
  const changes = new Map<string, Known>()
  return ({ type, data }, { policy }, report) => {
    if (policy < 2 || !('task' in data && 'repo' in data)) return
    const key = JSON.stringify([data.task, data.repo])
    const known = changes.get(key) ?? {}
    changes.set(key, known)
    if (type === 'candidate.built') known.built = data
    if (type === 'candidate.discarded') known.built = undefined
    if (type === 'change.seen') known.polled = data
    const why = type === 'merge.reserved' && whyUnlike(data, known)
    if (why) report('candidate', `a merge of ${data.task} was reserved, but ${why}`)
  }
}
