import { stripVTControlCharacters } from 'node:util'
import { Help } from 'commander'
import colors from 'picocolors'
import { clip } from '../../text/printable.js'

/** Colour only for a terminal: picocolors alone would also colour a pipe under CI. */
export const paint = colors.createColors(process.stdout.isTTY === true && !process.env.NO_COLOR)

function widthOf(cell = ''): number {
  return stripVTControlCharacters(cell).length
}

/** Aligned columns, indented by two. With `width`, the last column, which must be uncoloured, is cut to fit. */
export function columns(rows: string[][], width = Number.POSITIVE_INFINITY): string[] {
  const widths = (rows[0] ?? []).map((_cell, column) =>
    rows.reduce((most, row) => Math.max(most, widthOf(row[column])), 0),
  )
  return rows.map((row) => {
    const lead = row.slice(0, -1).map((cell, column) => cell + ' '.repeat(Number(widths[column]) - widthOf(cell) + 2))
    return `  ${lead.join('')}${clip(row.at(-1) ?? '', Math.max(20, width - 2 - widthOf(lead.join(''))))}`.trimEnd()
  })
}

const commandToCopy = /shiftledger .* --shift /

/** Prose broken between its words, as a terminal would not, with each line's indent kept. A pipe has no width. */
export function wrapped(text: string, width = Number.POSITIVE_INFINITY): string {
  return text.replace(/^( *(?:- )?)(.*)/gm, (line, lead: string, rest: string) => {
    if (widthOf(line) <= width || commandToCopy.test(line)) return line
    return lead + new Help().boxWrap(rest, width - lead.length).replaceAll('\n', `\n${' '.repeat(lead.length)}`)
  })
}
