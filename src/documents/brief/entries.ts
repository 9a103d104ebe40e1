import { fieldOf } from '../markdown.js'
import type { Problem } from '../problem.js'
import { alternatives, folded, nearest, quoted, spelled } from '../spelling.js'
import { isLimitKey, isListKey, isProseKey, type Key, keyNamed, keys, meantLimit, subkeys } from './keys.js'
import { descendants, type Item } from './outline.js'

export interface Value {
  line: number
  text: string
}

/** One mention of a key, with its inline value and its sub-bullets. A subkey's name is `scoped.epics`. */
export interface Entry {
  name: string
  line: number
  values: Value[]
}

export interface Findings {
  entries: Entry[]
  errors: Problem[]
  warnings: Problem[]
}

/** Gives every bullet to a key, or says why it has none. */
export function entriesOf(outline: Item[]): Findings {
  const found: Findings = { entries: [], errors: [], warnings: [] }
  for (const item of outline) visit(found, item)
  return found
}

export function entryOf(found: Findings, name: string): Entry | undefined {
  return found.entries.find((entry) => entry.name === name)
}

function namesIn(item: Item): { key: string; value: string } {
  return fieldOf(item.text.replace(/^[-+]/, '')) ?? { key: item.children.length > 0 ? item.text : '', value: '' }
}

function visit(found: Findings, item: Item): void {
  const { key: name, value } = namesIn(item)
  const key = keyNamed(name)
  if (key === undefined) {
    stray(found, item)
    for (const child of descendants(item)) refuseBuried(found, child, name || item.text)
    return
  }
  const entry = record(found, key, item)
  if (key === 'brief' && value !== '') found.warnings.push(ignored({ line: item.line, text: value }))
  if (subkeys[key] && subkeyIn(key, value)) {
    entry.values = []
    visitChild(found, key, entry, { line: item.line, text: value, children: [] })
  }
  for (const child of item.children) visitChild(found, key, entry, child)
}

function record(found: Findings, name: string, item: Item): Entry {
  const { value } = namesIn(item)
  const entry = { name, line: item.line, values: value === '' ? [] : [{ line: item.line, text: value }] }
  found.entries.push(entry)
  return entry
}

function subkeyIn(key: Key, text: string): string | undefined {
  const name = fieldOf(text)?.key
  const known = subkeys[key] ?? []
  return name && (spelled(name, known) ?? spelled(`${name}s`, known))
}

/** A key that is indented too far still counts, except among prose, where it might be a sentence. */
function visitChild(found: Findings, key: Key, entry: Entry, child: Item): void {
  const field = fieldOf(child.text)
  const subkey = subkeyIn(key, child.text)
  if (isProseKey(key)) {
    for (const each of [child, ...descendants(child)]) {
      refuseBuried(found, each, key)
      entry.values.push(each)
    }
  } else if (subkey) {
    const inner = record(found, `${key}.${subkey}`, child)
    for (const each of child.children) visitChild(found, key, inner, each)
  } else if (key === 'brief' || (field && (keyNamed(field.key) ?? meantLimit(field)))) {
    visit(found, child)
  } else if (field && subkeys[key]) {
    const message = `${key} has no key ${quoted(field.key)}. Use ${alternatives(subkeys[key])}.`
    found.errors.push({ line: child.line, message })
  } else if (isListKey(key) || subkeys[key] || entry.values.length === 0) {
    entry.values.push(child)
    for (const each of child.children) visitChild(found, key, entry, each)
  } else {
    visit(found, child)
  }
}

function refuseBuried(found: Findings, item: Item, parent: string): void {
  const field = fieldOf(item.text)
  const key = field && keyNamed(field.key)
  const isSentence = field !== undefined && /^\p{L}+ \p{L}+ /u.test(field.value)
  if (!isLimitKey(key) || isSentence) return
  const message = `${key} is indented under ${quoted(parent)}, where it would not count. Put it directly under brief:.`
  found.errors.push({ line: item.line, message })
}

function stray(found: Findings, item: Item): void {
  const field = namesIn(item)
  const error = refuseStray(item.text, field)
  if (error !== undefined) {
    found.errors.push({ line: item.line, message: error })
  } else if (field.key !== '') {
    const meant = nearest(field.key, keys)
    const message = `unknown key ${quoted(field.key)} is ignored.${meant ? ` Did you mean ${meant}?` : ''}`
    found.warnings.push({ line: item.line, message })
  } else if (found.entries.length > 0) {
    found.warnings.push(ignored(item))
  }
}

function refuseStray(text: string, field: { key: string; value: string }): string | undefined {
  const limit = meantLimit(field)
  if (limit)
    return `unknown key ${quoted(field.key)} looks like a misspelt ${limit}. Write ${limit}, or remove the line.`
  const parents = keys.filter((key) => spelled(field.key, subkeys[key] ?? []))
  if (parents.length > 0) return `${field.key} means nothing here. Indent it under ${alternatives(parents)}.`
  const colonless = keys.find((key) => isLimitKey(key) && folded(text).match(`^${folded(key)}(?:\\d|yes$|draft)`))
  return colonless && `${colonless} has no colon. Write "${colonless}: VALUE".`
}

function ignored({ line, text }: Value): Problem {
  return { line, message: `${quoted(text)} belongs to no key, so it is ignored. Indent it under one, such as tasks:.` }
}
