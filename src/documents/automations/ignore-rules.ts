import { plainLinesOf } from '../line-ends.js'

/** The file ignores itself, so that it names no private automation to others, and no pull stumbles on it. */
const preamble = ['# Written by shiftledger, for this checkout: what is listed here stays private.', '/.gitignore']

function linesOf(text: string): string[] {
  return plainLinesOf(text.trimEnd())
}

/** What editors leave beside a manifest: `deps.md~`, `.deps.md.swp`, `deps.md.bak`, `#deps.md#` and `.#deps.md`. */
export const backupRules = ['/*.md~', '/*.md.*', '/#*.md#', '/.#*.md']

/** A .gitignore with these rules last, where they win. */
export function withRules(text: string | undefined, rules: string[]): string {
  const lines = text === undefined ? preamble : linesOf(text).filter((line) => !rules.includes(line))
  return `${[...lines, ...rules].join('\n')}\n`
}

/** A .gitignore without this rule; undefined when nothing worth keeping is left. */
export function withoutRule(text: string | undefined, rule: string): string | undefined {
  if (text === undefined || !linesOf(text).includes(rule)) return text
  const lines = linesOf(text).filter((line) => line !== rule)
  return lines.every((line) => preamble.includes(line)) ? undefined : `${lines.join('\n')}\n`
}

/** The rule for one file of the folder, whatever its name holds. */
export function ruleFor(name: string): string {
  return `/${name.replace(/[\\*?[]/g, '\\$&').replace(/[\r\n]/g, '?')}`
}
