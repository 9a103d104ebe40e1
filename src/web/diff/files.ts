import { parsePatch, type StructuredPatch, type StructuredPatchHunk } from 'diff'

export interface Line {
  kind: 'added' | 'removed' | 'context'
  /** Without its sign or its line end. */
  text: string
  /** Its number before the change, and after it. */
  before: number | null
  after: number | null
  /** Where in the head it stands, or would. */
  position: number
  ending: 'LF' | 'CRLF' | 'no newline'
}

export interface Hunk {
  header: string
  lines: Line[]
}

export interface FileDiff {
  repo: string
  path: string
  /** What its lines cannot show, such as a rename or a change of mode. */
  notes: string[]
  hunks: Hunk[]
  added: number
  removed: number
}

const specialModes: Record<string, string> = { 100755: 'executable', 120000: 'symbolic link', 160000: 'submodule' }

function hunkOf({ oldStart, oldLines, newStart, newLines, lines: written }: StructuredPatchHunk): Hunk {
  let [before, after] = [oldStart, newStart]
  const lines = written.flatMap((line, index): Line[] => {
    if (line.startsWith('\\')) return []
    const kind = line.startsWith('+') ? 'added' : line.startsWith('-') ? 'removed' : 'context'
    const ending = written[index + 1]?.startsWith('\\') ? 'no newline' : line.endsWith('\r') ? 'CRLF' : 'LF'
    const text = line.slice(1, ending === 'CRLF' ? -1 : undefined)
    const position = after
    return [
      {
        kind,
        text,
        ending,
        position,
        before: kind === 'added' ? null : before++,
        after: kind === 'removed' ? null : after++,
      },
    ]
  })
  return { header: `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`, lines }
}

const withoutPrefix = (name = ''): string => name.replace(/^[ab]\//, '')

function notesOf(patch: StructuredPatch): string[] {
  const { isCreate, isDelete, isRename, isBinary, oldMode, newMode = '', oldFileName } = patch
  const notes = [
    isCreate && 'new',
    isDelete && 'deleted',
    isRename && `renamed from ${withoutPrefix(oldFileName)}`,
    isBinary && 'binary',
    oldMode && newMode ? `mode ${oldMode} → ${newMode}` : specialModes[newMode],
  ]
  return notes.flatMap((note) => note || [])
}

export function filesIn(repo: string, diff: string): FileDiff[] {
  return (diff.trim() ? parsePatch(diff) : []).map((patch) => {
    const hunks = patch.hunks.map(hunkOf)
    const count = (kind: Line['kind']) => hunks.flatMap(({ lines }) => lines).filter((it) => it.kind === kind).length
    const path = withoutPrefix(patch.isDelete ? patch.oldFileName : patch.newFileName)
    return { repo, path, notes: notesOf(patch), hunks, added: count('added'), removed: count('removed') }
  })
}

/** Changed lines with no other between them. */
export function runsIn({ lines }: Hunk): Line[][] {
  const runs: Line[][] = []
  for (const [index, line] of lines.entries()) {
    if (line.kind === 'context') continue
    if ((lines[index - 1]?.kind ?? 'context') === 'context') runs.push([])
    runs.at(-1)?.push(line)
  }
  return runs
}

/** The changed lines at these places of the head. */
export function linesAt(file: FileDiff, places: { path: string; line: number; lines: number }[]): Set<Line> {
  const own = places.filter(({ path }) => path === file.path)
  const runs = own.length > 0 ? file.hunks.flatMap(runsIn) : []
  return new Set(
    own.flatMap(
      ({ line, lines }) =>
        runs.find(([first]) => first?.position === line) ??
        // Git may draw a hunk's edges a little otherwise.
        runs.find((run) => run.some(({ position }) => position >= line && position < line + lines)) ??
        [],
    ),
  )
}
