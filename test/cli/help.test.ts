import { expect, test } from 'vitest'
import { catalog } from '../../src/cli/catalog/index.js'
import { overview } from '../../src/cli/help.js'
import { workerLineSchema } from '../../src/events/worker-line.js'
import { workshop } from '../support/workshop.js'

test('the overview fits a screen of 24 by 80', () => {
  const lines = overview(catalog).split('\n')
  expect(lines.length).toBeLessThan(24)
  expect(lines.filter((line) => line.length > 80)).toEqual([])
})

test('the help of `report` names every kind of line', async () => {
  const { stdout } = await workshop().cli('report', '--help')
  const kinds = workerLineSchema.options.map(({ shape }) => shape.kind.value)
  expect(stdout.split(/\W+/)).toEqual(expect.arrayContaining(kinds))
})

test('`help` takes every word of a command', async () => {
  const { code, stdout } = await workshop().cli('help', 'automation', 'new')
  expect([code, stdout]).toEqual([0, expect.stringMatching(/^Usage: shiftledger automation new/)])
})

test('a flag takes the same kind of value on every command', () => {
  const flags = [...new Set(catalog.flatMap(({ options = {} }) => Object.keys(options)))]
  const names = flags.map((flag) => flag.split(' ')[0].replace('--no-', '--'))
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([])
})

test.each([
  ['automation create ci --at 07:30', 'shiftledger automation new'],
  ['--json task', 'shiftledger task'],
  ['bogus', 'shiftledger'],
])('the wrong usage `%s` points to the help of `%s`', async (line, command) => {
  const { code, stderr } = await workshop().cli(...line.split(' '))
  expect([code, stderr]).toEqual([2, expect.stringContaining(`\`${command} --help\` shows`)])
})

test.each([
  ['drafts aprove', "unknown command 'aprove'"],
  ['help aprove', "unknown command 'aprove'"],
  ['timer', 'a command is missing'],
  ['stats all', 'too many arguments'],
])('the wrong usage `%s` is told as: %s', async (line, cause) => {
  const { code, stderr } = await workshop().cli(...line.split(' '))
  expect([code, stderr]).toEqual([2, expect.stringContaining(cause)])
})
