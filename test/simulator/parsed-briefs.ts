// Every tick reads the brief, and the real parser is a pure function of what it is given.
import { parseBrief as parse } from '../../src/documents/brief/parse.js'

let last = {}

export function parseBrief(text, options) {
  const key = JSON.stringify(options) + text
  if (key !== last.key) last = { key, parsed: parse(text, options) }
  return last.parsed
}
