import { type Document, Lexer, Parser, parseDocument, type YAMLError } from 'yaml'
import { clip, oneLine } from '../../text/printable.js'

export interface Fault {
  offset: number
  message: string
}

/** Far deeper than any setting. The library recurses, and an overflow inside it can abort Node. */
const maxDepth = 32

/** Slips that are hard to see, and that the library reports as something else, some lines later. */
const slips: [RegExp, string][] = [
  [/^ *\t[ \t]*[^\s#]/gm, 'this line is indented with a tab, which YAML forbids. Use spaces.'],
  [/^[ \w-]*:?\u00a0/gm, 'this line has a no-break space where YAML needs a plain one. Type it again.'],
  [/^```/gm, 'this is a Markdown fence, not YAML. Remove the line.'],
]

export function documentOf(source: string): { document: Document } | { faults: Fault[] } {
  const tooDeep = offsetPastDepth(source)
  if (tooDeep !== undefined) {
    return { faults: [{ offset: tooDeep, message: `this nests more than ${maxDepth} deep. Check the brackets.` }] }
  }
  const document = parseDocument(source, {
    schema: 'failsafe',
    merge: true,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: 'error',
  })
  if (document.errors.length === 0) return { document }
  const slipped = slips.flatMap(([pattern, message]) =>
    [...source.matchAll(pattern)].map(({ index }) => ({ offset: index, message })),
  )
  return { faults: slipped.length > 0 ? slipped : document.errors.map(faultOf) }
}

function offsetPastDepth(source: string): number | undefined {
  const parser = new Parser()
  for (const lexeme of new Lexer().lex(source)) {
    Array.from(parser.next(lexeme))
    if (parser.stack.length > maxDepth) return parser.offset
  }
  return undefined
}

function faultOf({ message, pos: [offset] }: YAMLError): Fault {
  const mend = 'Check the indent and brackets, and quote a value that holds ": ".'
  return { offset, message: `this is not valid YAML. ${clip(oneLine(message), 200)}. ${mend}` }
}
