// Each version must read the other's lines, so the only change that an existing event may have is a new optional field.
import { isDeepStrictEqual } from 'node:util'
import { expect, test } from 'vitest'
import { linesOf, shiftNames, textOf } from './ledgers.js'

const released = Object.fromEntries(linesOf('schema.jsonl'))
const { $defs, type, properties, required } = JSON.parse(textOf('../../ledger/schema.json'))
const current = { envelope: { type, properties, required }, ...$defs }

const breaksInEach = (before, after, path) =>
  Object.keys(before).flatMap((key) => breaks(before[key], after?.[key], `${path}/${key}`))

function breaks(before, after, path) {
  if (!after) return [path]
  const keywords = new Set([...Object.keys(before), ...Object.keys(after)])
  keywords.delete('description')
  return [...keywords].flatMap((keyword) => {
    const [was, is, at] = [before[keyword], after[keyword], `${path}/${keyword}`]
    if (was === undefined || is === undefined) return at
    if (keyword === 'properties') return breaksInEach(was, is, path)
    if (keyword === 'items') return breaks(was, is, at)
    if (keyword === 'anyOf' || keyword === 'oneOf') return was.length === is.length ? breaksInEach(was, is, at) : at
    const isSame = Array.isArray(was) ? isDeepStrictEqual(new Set(was), new Set(is)) : isDeepStrictEqual(was, is)
    return isSame ? [] : at
  })
}

test('no event of the first release has lost or changed a field, gained a required one, or widened a choice', () => {
  expect(breaksInEach(released, current, '')).toEqual([])
})

test.each([
  ['a new optional field', ({ properties }) => Object.assign(properties, { more: { type: 'string' } }), []],
  ['a lost field', ({ properties }) => delete properties.mind, ['/mind']],
  ['a changed field', ({ properties }) => Object.assign(properties.slot, { type: 'number' }), ['/slot/type']],
  ['a new required field', ({ required }) => required.push('more'), ['/required']],
  [
    'a wider union',
    ({ properties }) => properties.grant.properties.tokenBudget.anyOf.push({}),
    ['/grant/tokenBudget/anyOf'],
  ],
  ['a wider enum', ({ properties }) => properties.grant.properties.backlog.enum.push('more'), ['/grant/backlog/enum']],
])('the comparison judges %s', (_case, change, found) => {
  const changed = structuredClone(released['shift.claimed'])
  change(changed)
  expect(breaks(released['shift.claimed'], changed, '')).toEqual(found)
})

test('the golden ledgers hold every event type of that release', () => {
  const files = ['home', 'roster', ...shiftNames.map((name) => `shifts/${name}`)]
  const held = new Set(files.flatMap((file) => linesOf(`${file}.jsonl`).map(({ type }) => type)))
  expect(new Set(['envelope', ...held])).toEqual(new Set(Object.keys(released)))
})
