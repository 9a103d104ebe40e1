import fc from 'fast-check'
import { expect, test } from 'vitest'
import { kinds } from '../../src/adapters/kinds.js'
import { keys } from '../../src/documents/brief/keys.js'
import { parseBrief } from '../../src/documents/brief/parse.js'
import { parseConfig } from '../../src/documents/config.js'
import { withHeader } from '../../src/documents/task/edit.js'
import { parseTask } from '../../src/documents/task.js'
import { parseWorkerLine } from '../../src/documents/worker-line.js'
import { briefSchema } from '../../src/events/brief.js'
import { taskSchema } from '../../src/events/task.js'
import { workerLineSchema } from '../../src/events/worker-line.js'
import { Failure } from '../../src/failure.js'

const runs = { seed: 7, numRuns: Number(process.env.FUZZ_RUNS ?? 500) }
const pick = (words) => fc.constantFrom(...words.split('|'))
const hazards = 'constructor|__proto__'
const value = fc.oneof(
  pick(
    `|0|2M|1e999|yes|none|ral|scoped|glance|a.md, b|\`x # y\`| # c|2026-03-02T06:00Z|9999-12-31T23:59-14:00|${hazards}`,
  ),
  fc.string({ maxLength: 12 }),
  fc.string({ unit: 'grapheme', maxLength: 4 }),
)

/** Lines that are mostly `key: value`, at any indent, among the marks that change how lines are read. */
function documents(names, bullets) {
  const field = fc.tuple(pick('||  |    |\t'), pick(bullets), pick(`${names}|${hazards}`), pick(': |: |:| '), value)
  const line = fc.oneof(
    { weight: 6, arbitrary: field.map((parts) => parts.join('')) },
    value,
    pick('|```|<!--|-->|---|# T|## S|  - a'),
  )
  return fc.tuple(fc.array(line, { maxLength: 10 }), pick('\n|\r\n')).map(([lines, newline]) => lines.join(newline))
}

test('any text is a valid brief, or has errors on lines that exist', () => {
  const property = fc.property(documents(`${keys.join('|')}|epics|packets`, '- |- |* |1. |'), (lines) => {
    const text = `- review-at: 2026-03-02T06:00Z\n${lines}`
    const { brief, errors, warnings } = parseBrief(text, { defaultDispatched: '2026-03-01T00:00:00.000Z' })
    expect(briefSchema.safeParse(brief).success).toBe(errors.length === 0)
    for (const { line, message } of [...errors, ...warnings]) {
      expect(line).toBeLessThanOrEqual(text.split('\n').length)
      expect(message).not.toMatch(/\p{Cc}/u)
    }
  })
  fc.assert(property, runs)
})

test('any text is a valid task, whose status can be set', () => {
  const names = 'Type|Repos|Phase|Status|Witness|Consequence|Blocked-by|Lane|Review-minutes|Note'
  const property = fc.property(documents(names, '||- |**'), (text) => {
    expect(taskSchema.safeParse(parseTask('a.md', text)).error).toBeUndefined()
    expect(parseTask('a.md', withHeader(text, 'Status', 'done')).status).toMatch(/^done/)
  })
  fc.assert(property, runs)
})

test('any text is a configuration, or a Failure with lines', () => {
  const names = 'agents|worker|kind|command|repos|path|notify|webhook|ntfy|url|timing|grace|lanes|heart|<<'
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof(
      { maxDepth: 4 },
      value,
      fc.array(tie('tree'), { maxLength: 2 }),
      fc.dictionary(pick(`${names}|${hazards}`), tie('tree'), { maxKeys: 2 }),
    ),
  }))
  const property = fc.property(fc.oneof(documents(names, '||- |&a |*a '), tree.map(JSON.stringify)), (text) => {
    try {
      parseConfig(text, '/a.yaml', kinds)
    } catch (error) {
      expect(error).toBeInstanceOf(Failure)
      expect(error.message).toMatch(/^\/a.yaml:\d+: /)
    }
  })
  fc.assert(property, runs)
})

test('any outbox line is valid, or has a reason of one line', () => {
  const fields = fc.dictionary(
    pick(`text|tokens|passed|class|cpu-hours|script|${hazards}`),
    fc.oneof(value, fc.jsonValue()),
  )
  const object = fc.tuple(pick(`note|usage|witness|push|packet|proof|${hazards}`), fields)
  const property = fc.property(
    fc.oneof(
      value,
      object.map(([kind, rest]) => JSON.stringify({ kind, ...rest })),
    ),
    (text) => {
      const read = parseWorkerLine(text)
      if ('line' in read) expect(workerLineSchema.parse(read.line)).toEqual(read.line)
      else expect(read.reason).toMatch(/^\P{Cc}+$/u)
    },
  )
  fc.assert(property, runs)
})
