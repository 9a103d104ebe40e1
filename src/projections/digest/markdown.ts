import { limits } from '../../limits.js'
import { code } from '../../text/markdown.js'
import { commandLine } from '../../text/shell.js'
import type { Shift } from '../shift/state.js'
import { markdownOf, type Section, sectionsOf } from './sections.js'

/** The counters lead only because they are always short. */
const byImportance: Section['name'][] = ['counters', 'agenda', 'findings', 'brief', 'backlog', 'proofs', 'skipped']

/** The digest as Markdown, with no heading above `###`. The same ledger gives the same bytes. */
export function digestOf(shift: Shift): string {
  return markdownOf(sectionsOf(shift))
}

/** The sections, less the last entries of the least important ones. */
function fitted(sections: Section[], chars: number): Section[] {
  const kept = new Map<Section, string[]>()
  let room = chars - sections.reduce((sum, { head }) => sum + head.length + '\n\n'.length, 0)
  for (const section of sections.toSorted((a, b) => byImportance.indexOf(a.name) - byImportance.indexOf(b.name))) {
    const entries = section.entries.filter((entry) => {
      room -= entry.length + '\n'.length
      return room >= 0
    })
    kept.set(section, entries)
  }
  return sections.map((section) => ({ ...section, entries: kept.get(section) ?? [] }))
}

/** The digest as a GitHub comment that begins with `marker`. One that had to be cut says where the whole is. */
export function commentOf(shift: Shift, marker: string): string {
  const sections = sectionsOf(shift)
  const whole = `${marker}\n\n${markdownOf(sections)}`
  if (whole.length <= limits.githubBodyChars) return whole
  const where = `${code(commandLine('digest', shift.slot))} prints the whole, which is also committed to the Mind`
  const opening = `${marker}\n\n> Cut to fit a comment. ${where}.\n\n`
  return opening + markdownOf(fitted(sections, limits.githubBodyChars - opening.length))
}
