import type { Debris } from '../../events/merge.js'
import { clip } from '../../text/printable.js'
import { grouped } from '../../text/wording.js'
import type { TaskRecord } from '../shift/state.js'

export function listDebris(files: Debris[], shown = files.length, count = files.length): string {
  const named = files.slice(0, shown).map(({ path, why }) => `${clip(path, 120)} (${why})`)
  return [...named, ...(count > named.length ? [`and ${grouped(count - named.length)} more`] : [])].join(', ')
}

/** For each repo, what a task's worker wrote that is not on its branch, and where that is. */
export function leftOutOf({ result, host }: TaskRecord, shown: number): string[] {
  return (result?.leftOut ?? []).map(
    ({ folder, files, count }) => `left out, and kept in \`${folder}\` on ${host}: ${listDebris(files, shown, count)}`,
  )
}
