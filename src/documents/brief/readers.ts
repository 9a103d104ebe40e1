import { bare, itemsOf, saysNone, withoutRemark } from '../markdown.js'
import { amountOf, booleanOf, dollarsOf, minutesOf, wholeNumberOf } from '../numbers.js'
import { alternatives, quoted, spelled } from '../spelling.js'
import { timeOf } from '../time.js'
import type { Entry, Value } from './entries.js'

/** Turns what was written into a value. A complaint reads on from the key's name. */
export type Reader<T> = (entry: Entry, complain: (line: number, complaint: string) => void) => T | undefined

function single<T>(expected: string, read: (text: string) => T | undefined): Reader<T> {
  return (entry, complain) => {
    const text = textOf(entry)
    const value = read(text)
    const came = text === '' ? 'but it is empty' : `not ${quoted(text)}`
    if (value === undefined) complain(entry.line, `must be ${expected}, ${came}.`)
    return value
  }
}

function textOf(entry: Entry): string {
  return bare(entry.values.map(({ text }) => text).join(' '))
}

export const count = (least: number): Reader<number> =>
  single(`a whole number of ${least} or more`, (text) => {
    const number = wholeNumberOf(text)
    return number !== undefined && number >= least ? number : undefined
  })

export const amount = single('a number of 0 or more', amountOf)
export const dollars = single('dollars, such as 20 or $7.50', dollarsOf)
export const minutes = single('a number of minutes', minutesOf)
export const yesOrNo = single('yes or no', booleanOf)
export const word = single('one word', (text) => (/^\S+$/.test(text) ? text : undefined))

export const choice = <Name extends string>(names: readonly Name[]): Reader<Name> =>
  single(alternatives(names), (text) => spelled(text, names))

export const optionalText: Reader<string | null> = (entry) =>
  saysNone(textOf(entry)) ? null : textOf(entry).replace(/^<(.*)>$|^\[[^[\]]*\]\((.*)\)$/, '$1$2')

/** Anything that is no number is a placeholder, still to be filled in. */
export const recordedMinutes: Reader<number> = (entry) => minutesOf(withoutRemark(textOf(entry)))

export const time: Reader<string> = (entry, complain) => {
  const read = timeOf(textOf(entry))
  if ('time' in read) return read.time
  complain(entry.line, read.reason)
  return undefined
}

export const prose: Reader<string[]> = (entry) => entry.values.map(({ text }) => text).filter((text) => !saysNone(text))

function itemsIn(entry: Entry, split: (item: string) => string[] = (item) => [item]): Value[] {
  return entry.values
    .filter(({ text }) => !saysNone(text))
    .flatMap(({ line, text }) =>
      itemsOf(text)
        .flatMap(split)
        .map((item) => ({ line, text: item })),
    )
}

export const names: Reader<string[]> = (entry) => itemsIn(entry).map(({ text }) => text)

/** A path may hold spaces, so it ends at its `.md`. What follows is another path, or a remark. */
export function pathsIn(entry: Entry): Value[] {
  return itemsIn(entry, (item) =>
    item
      .replaceAll('\\', '/')
      .split(/(?<=\.md`?):?\s+/i)
      .map(bare)
      .filter((piece, index) => index === 0 || /\.md$/i.test(piece)),
  )
}

export const paths: Reader<string[]> = (entry) => pathsIn(entry).map(({ text }) => text)

export const choices =
  <Name extends string>(known: readonly Name[]): Reader<Name[]> =>
  (entry, complain) => {
    const chosen = itemsIn(entry, (item) => item.split(/\s+/)).flatMap(({ line, text }) => {
      const name = spelled(text, known)
      if (name === undefined) complain(line, `may list ${alternatives(known)}, not ${quoted(text)}.`)
      return name ?? []
    })
    return [...new Set(chosen)]
  }
