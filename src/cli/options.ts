import { resolve } from 'node:path'
import { endOf } from '../documents/end-time.js'
import { wholeNumberOf } from '../documents/numbers.js'
import { alternatives, quoted, spelled } from '../documents/spelling.js'
import { timeOf } from '../documents/time.js'
import { Failure } from '../failure.js'
import { kebabCase } from '../text/names.js'
import type { Call } from './command.js'
import { warn } from './output.js'

type Given = Pick<Call, 'options'>

/** The value of a flag that takes one. */
export function textOption({ options }: Given, name: string): string | undefined {
  const value = options[name]
  return typeof value === 'string' ? value : undefined
}

export function pathOption(call: Given, name: string): string | undefined {
  const path = textOption(call, name)
  return path === undefined ? undefined : resolve(path)
}

export function listOption(call: Given, name: string): string[] | undefined {
  return textOption(call, name)
    ?.split(',')
    .map((item) => item.trim())
    .filter(Boolean)
}

/** A flag's value as `read` takes it. One that it cannot take is wrong usage. */
export function readOption<Value>(
  call: Given,
  name: string,
  expected: string,
  read: (text: string) => Value | undefined,
): Value | undefined {
  const text = textOption(call, name)
  if (text === undefined) return undefined
  const value = read(text)
  if (value !== undefined) return value
  throw new Failure('usage', `--${kebabCase(name)} must be ${expected}, not ${quoted(text)}.`)
}

export function countOption(call: Given, name: string): number | undefined {
  return readOption(call, name, 'a whole number', wholeNumberOf)
}

export function choiceOption<Choice extends string>(
  call: Given,
  name: string,
  choices: readonly Choice[],
): Choice | undefined {
  return readOption(call, name, alternatives(choices), (text) => spelled(text, choices))
}

export function portOption(call: Given): number | undefined {
  const portOf = (text: string) => (/^\d+$/.test(text) && Number(text) <= 65_535 ? Number(text) : undefined)
  return readOption(call, 'port', 'a number from 0 to 65535', portOf)
}

export function timeOption(call: Given, name: string): number | undefined {
  const text = textOption(call, name)
  const read = text === undefined ? undefined : timeOf(text)
  if (read && 'reason' in read) throw new Failure('usage', `--${kebabCase(name)} ${read.reason}`)
  return read && Date.parse(read.time)
}

/** The end of a grant, as an ISO time. */
export function endOption(call: Given, name: string, now: number): string | undefined {
  const text = textOption(call, name)
  const read = text === undefined ? undefined : endOf(text, now)
  if (read && 'reason' in read) throw new Failure('usage', `--${kebabCase(name)} ${read.reason}`)
  return read?.time
}

/** Every command takes the common flags, so one that has no use for some drops them, and says so. */
export function ignoreOptions({ options }: Given, names: string[], reason: string): void {
  for (const name of names.filter((name) => options[name] !== undefined)) {
    warn(`--${kebabCase(name)} is ignored: ${reason}.`)
    options[name] = undefined
  }
}
