import { diffWordsWithSpace } from 'diff'
import { common, createLowlight } from 'lowlight'
import { type Hunk, type Line, runsIn } from './files.js'

/** A stretch of a line that is drawn one way. */
export interface Piece {
  text: string
  /** The highlighter's class. */
  syntax?: string
  /** It differs from the line that this one replaces, or is replaced by. */
  isChanged?: boolean
}

type Node = ReturnType<typeof lowlight.highlight>['children'][number]

const lowlight = createLowlight(common)
/** Past these, as in generated code, colour costs seconds and tells nothing. */
const [longestLine, longestHunk] = [1000, 100_000]

function piecesOf(nodes: Node[], syntax?: string): Piece[] {
  return nodes.flatMap((node) => {
    if (node.type === 'element') return piecesOf(node.children, [node.properties.className].flat().join(' '))
    return node.type === 'text' ? { text: node.value, syntax } : []
  })
}

/** One side of a hunk is coloured whole, since a comment or a string may span lines. */
function colourSide(path: string, lines: Line[]): [Line, Piece[]][] {
  const language = path.split(/[./]/).at(-1) ?? ''
  const text = lines.map((line) => line.text).join('\n')
  const isReadable = text.length <= longestHunk && lines.every((line) => line.text.length <= longestLine)
  const pieces =
    isReadable && lowlight.registered(language) ? piecesOf(lowlight.highlight(language, text).children) : [{ text }]
  const rows: Piece[][] = [[]]
  for (const piece of pieces) {
    for (const [index, part] of piece.text.split('\n').entries()) {
      if (index > 0) rows.push([])
      rows.at(-1)?.push({ ...piece, text: part })
    }
  }
  return lines.map((line, index) => [line, rows[index] ?? []])
}

/** Cuts the pieces where the words, which spell the same text, begin and end. */
function withWords(pieces: Piece[], words: { value: string; added: boolean; removed: boolean }[]): Piece[] {
  const isChanged = words.flatMap(({ value, added, removed }) => Array<boolean>(value.length).fill(added || removed))
  let offset = 0
  return pieces.flatMap(({ text, syntax }) => {
    const cut: Piece[] = []
    for (const unit of text.split('')) {
      const [last, flag] = [cut.at(-1), isChanged[offset++]]
      if (last && last.isChanged === flag) last.text += unit
      else cut.push({ text: unit, syntax, isChanged: flag })
    }
    return cut
  })
}

function markWords(coloured: Map<Line, Piece[]>, old: Line, replacement: Line): void {
  const longer = Math.max(old.text.length, replacement.text.length)
  const words = longer <= longestLine && diffWordsWithSpace(old.text, replacement.text, { maxEditLength: 40 })
  if (!words) return
  const kept = words.reduce((sum, { added, removed, value }) => sum + (added || removed ? 0 : value.length), 0)
  if (kept < longer / 3) return
  coloured.set(
    old,
    withWords(
      coloured.get(old) ?? [],
      words.filter(({ added }) => !added),
    ),
  )
  coloured.set(
    replacement,
    withWords(
      coloured.get(replacement) ?? [],
      words.filter(({ removed }) => !removed),
    ),
  )
}

/** Each line's syntax and, where lines are replaced one for one, the words that differ. */
export function colour(path: string, hunk: Hunk): Map<Line, Piece[]> {
  const without = (kind: Line['kind'], lines = hunk.lines) => lines.filter((line) => line.kind !== kind)
  const coloured = new Map([...colourSide(path, without('added')), ...colourSide(path, without('removed'))])
  for (const run of runsIn(hunk)) {
    const [removed, added] = [without('added', run), without('removed', run)]
    if (removed.length !== added.length) continue
    for (const [index, old] of removed.entries()) markWords(coloured, old, added[index] ?? old)
  }
  return coloured
}
