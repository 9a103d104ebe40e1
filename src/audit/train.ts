import type { ChangeStatus } from '../events/merge.js'
import type { DataOf } from '../events/vocabulary.js'
import type { Check } from './facts.js'

interface Known {
  built?: DataOf<'candidate.built'> | undefined
  /** The task that its candidate was built after, until that has merged. */
  awaits?: string | null
  /** Where the diff started that its candidate's controls were chosen by and run on. */
  inspectedFrom?: string
  polled?: ChangeStatus
  /** The candidate that its merge was seen to give, with no other merge into the repo since. */
  landsAs?: string | undefined
}

function whyUnlike({ head, candidate }: DataOf<'merge.reserved'>, known: Known): string | undefined {
  const { built, awaits, inspectedFrom, polled, landsAs } = known
  if (candidate === undefined) return polled?.behind ? 'it was behind its base, and had no trial merge' : undefined
  if (built?.commit !== candidate || built.head !== head) return `${candidate} is not the trial merge of ${head}`
  if (awaits) return `it was judged together with ${awaits}, which had not merged`
  if (inspectedFrom !== built.onto) return `its files were not compared with ${built.onto}, which it was built onto`
  return landsAs === candidate ? undefined : `its merge was not seen to give the files of ${candidate}`
}

/** What an unattended merge puts in the base is what its evidence was gathered on. */
export function checkTrain(): Check {
  const repos = new Map<string, Map<string, Known>>()
  return ({ type, data }, { policy }, report) => {
    if (policy < 2 || !('task' in data && 'repo' in data) || data.task === null) return
    const changes = repos.get(data.repo) ?? new Map<string, Known>()
    const known = changes.get(data.task) ?? {}
    repos.set(data.repo, changes.set(data.task, known))
    if (type === 'candidate.built') Object.assign(known, { built: data, awaits: data.after })
    if (type === 'candidate.discarded') known.built = undefined
    if (type === 'change.inspected' && data.head === known.built?.commit) known.inspectedFrom = data.from
    if (type === 'change.seen') Object.assign(known, { polled: data, landsAs: data.landsAs })
    if (type === 'merge.landed')
      for (const other of changes.values()) {
        other.landsAs = undefined
        if (other.awaits === data.task) other.awaits = null
      }
    const why = type === 'merge.reserved' && whyUnlike(data, known)
    if (why) report('candidate', `a merge of ${data.task} was reserved, but ${why}`)
  }
}
