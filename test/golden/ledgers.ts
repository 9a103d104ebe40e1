// What the first release wrote, and what it made of that. None of it is ever regenerated: see docs/ledger.md.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { openLedger } from '../../src/index.js'

export const pathOf = (name) => join(import.meta.dirname, name)
export const textOf = (name) => readFileSync(pathOf(name), 'utf8')
export const linesOf = (name) =>
  textOf(name)
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))

export const shiftNames = readdirSync(pathOf('shifts')).flatMap((file) => /^(.*)\.jsonl$/.exec(file)?.[1] ?? [])

/** Reading checks each line against its schema and the chain. */
export async function eventsAt(location) {
  const [ledger, events] = [await openLedger(location), []]
  for await (const event of ledger.read()) events.push(event)
  await ledger.close()
  return events
}
