import { readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import which from 'which'
import { openCache } from '../../../src/adapters/cache.js'
import { openHome } from '../../../src/adapters/home/index.js'
import { files } from '../../../src/adapters/mind/files.js'
import { openMindReader } from '../../../src/adapters/mind/reader.js'
import { openMindWriter } from '../../../src/adapters/mind/writer.js'
import { openAutomationFiles } from '../../../src/automations/adapters/files.js'
import { handler as briefNew } from '../../../src/cli/handlers/brief-new.js'
import { handler as init } from '../../../src/cli/handlers/init.js'
import { handler as taskNew } from '../../../src/cli/handlers/task-new.js'
import { registryOf } from '../../../src/commands/registry.js'
import { parseBrief } from '../../../src/documents/brief/parse.js'
import { parseTask } from '../../../src/documents/task.js'
import { mindOf } from '../../../src/projections/home.js'
import { openJournal } from '../../../src/store/journal.js'
import { openLog } from '../../../src/store/open.js'
import { git, makeRepo, writeFiles } from '../../support/git.js'
import { scratch } from '../../support/scratch.js'

/** The three commands in one Mind, at a fixed time. */
function personIn(root) {
  const home = scratch()
  const ports = {
    host: 'laptop',
    clock: { now: () => Date.parse('2026-03-01T21:30:20Z') },
    home: openHome(home),
    cache: openCache(home),
    files,
    automationFiles: openAutomationFiles,
    warn: () => undefined,
    journal: (ledger, projection) => openJournal(openLog(ledger), projection),
    mind: (folder, config) => ({ ...openMindReader(folder, config), ...openMindWriter(folder) }),
  }
  const run = (handler, args = [], options = {}) =>
    handler({ args, options: { mind: root, ...options }, ports: async () => ports })
  const written = async (reply) => readFileSync((await reply).json.file, 'utf8')
  return {
    ports,
    run,
    config: () => openMindReader(root, null).config(),
    task: async (title, options) => parseTask('a.md', await written(run(taskNew, [title], options))),
    brief: async (options) => parseBrief(await written(run(briefNew, [], options)), { defaultDispatched: '' }),
  }
}

test('init makes and registers a new Mind, in which a new task and brief are valid as they stand', async () => {
  const root = join(scratch(), 'new mind')
  const person = personIn(root)
  expect((await person.run(init, [root])).text).toContain('Ledgers get published to this repo')
  expect(git(root, 'rev-parse', '--show-toplevel')).toBe(root)
  expect(mindOf(await registryOf(person.ports).state(), root).registered).toBe(true)
  expect(await person.config()).toMatchObject({ agents: { worker: { kind: 'claude' } }, repos: [] })
  expect(await person.task('Lane: fix it')).toMatchObject({
    title: 'Lane: fix it',
    type: null,
    repos: [],
    witness: null,
    unattended: null,
    tier: 'judge',
    lane: 'any',
  })
  expect(await person.brief()).toMatchObject({
    errors: [],
    warnings: [],
    brief: { dispatched: '2026-03-01T21:30:00.000Z', tasks: [], goals: [], mergeCap: 0, tokenBudget: null },
  })
})

test('init takes the first agent that it finds, and offers the others', async ({ onTestFinished }) => {
  const [root, bin] = [scratch(), scratch()]
  symlinkSync(which.sync('git'), join(bin, 'git'))
  for (const name of ['opencode', 'gemini']) symlinkSync(which.sync('false'), join(bin, name))
  vi.stubEnv('PATH', bin)
  onTestFinished(() => void vi.unstubAllEnvs())
  const person = personIn(root)

  const { text, json } = await person.run(init, [root])

  expect(text).toMatch(/worker +opencode\n +also +gemini/)
  writeFileSync(json.configFile, readFileSync(json.configFile, 'utf8').replace('# gemini:', 'gemini:'))
  expect((await person.config()).agents).toMatchObject({
    worker: { kind: 'acp', command: ['opencode', 'acp'] },
    gemini: { kind: 'acp', command: ['gemini', '--acp'] },
  })
})

test('init makes a code repo its own Mind, and a second init changes nothing', async () => {
  const root = makeRepo({ 'package.json': '{"scripts":{"test":"vitest"}}', 'package-lock.json': '{}' })
  git(root, 'remote', 'add', 'origin', 'git@github.com:acme/app.git')
  const person = personIn(root)
  await person.run(init)
  expect((await person.config()).repos).toMatchObject([
    { name: 'app', path: root, forge: 'github', setup: ['npm', 'ci'], check: ['npm', 'test'] },
  ])
  expect((await person.task('Fix it')).repos).toEqual(['app'])
  writeFiles(root, { 'shiftledger.yaml': '# mine\n' })
  expect((await person.run(init)).text).toContain('Kept')
  expect(readFileSync(join(root, 'shiftledger.yaml'), 'utf8')).toBe('# mine\n')
})

test('the flags reach the task and the brief', async () => {
  const person = personIn(makeRepo())
  const flags = { type: 'bug', repo: 'a, b', witness: '`echo # x`', consequence: 'Glance' }
  expect(await person.task('Fix ../it!', flags)).toMatchObject({
    type: 'bug',
    repos: ['a', 'b'],
    witness: '`echo # x`',
    tier: 'glance',
  })
  expect((await person.brief({ task: 'fix_it', reviewAt: '1h30m', mergeCap: '2' })).brief).toMatchObject({
    tasks: ['draft/bug/fix_it.md'],
    reviewAt: '2026-03-01T23:00:20.000Z',
    mergeCap: 2,
  })
})

test('a new task never takes the id of a finished one, and a new slot sorts last', async () => {
  const root = makeRepo({ 'complete/2026/02/fix_it.md': '# Done', 'batches/2026-03-01-am.md': '' })
  const person = personIn(root)
  expect((await person.run(taskNew, ['Fix it'])).json.id).toBe('fix_it_2')
  const slots = ['2026-03-01-am']
  for (let turn = 0; turn < 11; turn++) slots.push((await person.run(briefNew)).json.slot)
  expect(slots.slice(1, 3)).toEqual(['2026-03-01-pm', '2026-03-01-pm-2'])
  expect(await openMindReader(root, null).slots()).toEqual(slots)
})

test.each([
  [briefNew, ['taken'], {}, 'exists already'],
  [briefNew, ['../out'], {}, 'A slot is letters'],
  [briefNew, [], { task: 'roundng' }, 'Did you mean rounding?'],
  [briefNew, [], { reviewAt: '02.03.2026 06:00' }, 'is ambiguous'],
  [briefNew, [], { reviewAt: '2026-02-01T06:00Z' }, 'after now'],
  [briefNew, [], { mergeCap: 'two' }, 'whole number'],
  [taskNew, ['Fix it'], {}, 'Choose with --repo: a, b or none'],
  [taskNew, ['Fix it'], { consequence: 'maybe' }, 'notify, glance or judge'],
])('refusal %#: $3', async (handler, args, options, words) => {
  const root = makeRepo({
    'batches/taken.md': '',
    'draft/rounding.md': '# A',
    'shiftledger.yaml': 'repos: { a: {}, b: {} }',
  })
  await expect(personIn(root).run(handler, args, options)).rejects.toThrow(words)
  expect(git(root, 'status', '--porcelain')).toBe('')
})
