import { parse } from 'yaml'
import { isMapping } from '../../documents/config/values.js'
import { plainLinesOf } from '../../documents/line-ends.js'
import { oneLine } from '../../text/printable.js'

function frontMatterOf(source: string): Record<string, unknown> {
  try {
    const front: unknown = parse(source, { schema: 'failsafe', logLevel: 'error' })
    return isMapping(front) ? front : {}
  } catch {
    // Descriptions are often written with a bare colon, which agents accept and YAML does not.
    return Object.fromEntries([...source.matchAll(/^(name|description):(.*)/gm)].map(([, key, value]) => [key, value]))
  }
}

/** A `SKILL.md`'s name and description. Without front matter, its folder and its first line of prose. */
export function parseSkill(path: string, source: string): { name: string; description: string } {
  const text = plainLinesOf(source).join('\n')
  const [whole = '', front = ''] = /^\s*---[ \t]*\n(.{0,8000}?)\n---/s.exec(text) ?? []
  const { name, description } = frontMatterOf(front)
  const opening = /^[^#\s].*/m.exec(text.slice(whole.length))?.[0] ?? 'no description'
  return {
    name: oneLine(typeof name === 'string' ? name : '') || (path.split('/').at(-2) ?? path),
    description: oneLine(typeof description === 'string' ? description : '') || oneLine(opening),
  }
}
