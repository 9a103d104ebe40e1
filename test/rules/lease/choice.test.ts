// tests safeguards: choice of agent
import { expect, test } from 'vitest'
import { kinds } from '../../../src/adapters/kinds.js'
import { castForLeases, unusableAgents } from '../../../src/commands/lease/agents.js'
import { parseConfig } from '../../../src/documents/config.js'
import { parseTask } from '../../../src/documents/task.js'
import { chooseAgent } from '../../../src/rules/lease/choice.js'
import { nextSteps } from '../../../src/rules/shift/next-steps.js'
import { pendingWork } from '../../../src/rules/shift/pending-work.js'
import { briefOf, event, given, host, iso, opened, openedForEvidence, start, taskOf } from '../../support/story.js'

const configOf = (agents) => parseConfig(`agents:\n  ${agents.join('\n  ')}\n`, 'a.yaml', kinds)
const config = configOf([
  'worker: { kind: claude, fallback: second }',
  'second: { kind: codex, fallback: third }',
  'third: { kind: acp, command: [opencode, acp] }',
  'cheap: { kind: claude, model: haiku, fallback: third }',
])
const paused = (agent, minutes, where = host) => [
  event('agent.paused', {
    host: where,
    agent,
    lease: 'l',
    kind: 'usage-limit',
    reason: `${agent} rests`,
    until: minutes === null ? null : iso(start + minutes * 60_000),
  }),
]

function chosen(story, { role = 'work', agent = undefined, opening = openedForEvidence } = {}) {
  const shift = given(opening(), ...story)
  const wish = { request: { role }, task: taskOf('a', { agent }), host }
  const { name, insteadOf } = chooseAgent(shift, castForLeases(config, shift.brief), wish, start)
  return insteadOf ? `${name} for ${insteadOf}` : name
}

test.each([
  ['nothing is paused', [], {}, 'worker'],
  ['its pause is over', [paused('worker', 0)], {}, 'worker'],
  ['it is paused on another host', [paused('worker', 5, 'desk')], {}, 'worker'],
  ['it is paused', [paused('worker', 5)], {}, 'second for worker'],
  ['so is its fallback', [paused('worker', 5), paused('second', null)], {}, 'third for worker'],
  ['all are paused', [paused('worker', null), paused('second', 5), paused('third', 9)], {}, 'second for worker'],
  ['a witness is paused', [paused('worker', 5)], { role: 'witness' }, 'second for worker'],
  ['the task names one', [paused('worker', 5)], { agent: 'Cheap' }, 'cheap'],
  ['the one that it names is paused', [paused('cheap', 5)], { agent: 'cheap' }, 'third for cheap'],
  ['such a task is witnessed', [], { agent: 'cheap', role: 'witness' }, 'worker'],
  ['the shift is of the first policy', [paused('worker', 5)], { agent: 'cheap', opening: opened }, 'worker'],
])('when %s', (_when, story, options, expected) => {
  expect(chosen(story, options)).toBe(expected)
})

test('a task that waits for one agent is due when that pause ends, though another’s goes on', () => {
  const heldBack = [event('lease.refused', { task: 'a', host, code: 'agent-paused', reason: 'cheap rests' })]
  const shift = given(openedForEvidence({ tasks: ['a'] }), paused('worker', null), paused('cheap', 5), heldBack)

  const isDue = (minutes) =>
    nextSteps(shift, { host }, start + minutes * 60_000).steps.some(({ kind }) => kind === 'dispatch')

  expect([isDue(4), isDue(5)]).toEqual([false, true])
  expect(pendingWork(shift)).toMatchObject([{ what: 'the agent cheap', until: iso(start + 5 * 60_000) }])
})

test('a task may name only a configured agent, and under a cost-budget only one whose fallbacks have prices', () => {
  const tasks = ['cheep', 'codex', 'cheap'].map((agent) => taskOf(agent, { agent }))

  expect(Object.fromEntries(unusableAgents(config, briefOf({ costBudget: 5 }), tasks))).toEqual({
    cheep: { code: 'no-agent', reason: expect.stringContaining('Did you mean cheap?') },
    codex: { code: 'no-agent', reason: expect.stringContaining('Use worker, second, third or cheap.') },
    cheap: { code: 'unknown-cost', reason: expect.stringContaining('agents.third') },
  })
})

test.each([
  ['Agent: cheap', 'cheap'],
  ['- **agent**: `cheap` (it is a typo)\r', 'cheap'],
  ['Agent: none', undefined],
  ['Agent:', undefined],
])('the header %j names %s', (line, agent) => {
  expect(parseTask('draft/a.md', `# A\n\n${line}\n\nDo it.\n`).agent).toBe(agent)
})

test.each([
  [
    ['a: { kind: codex, fallback: spar }', 'spare: { kind: codex }'],
    /a.yaml:2: .*fallback names "spar".*Did you mean spare\?/,
  ],
  [['a: { kind: codex, fallback: a }'], /a.yaml:2: .*cycle: a → a\./],
  [['a: { kind: codex, fallback: b }', 'b: { kind: codex, fallback: a }'], /a.yaml:3: .*cycle: b → a → b\./],
  [['a: { kind: acp }'], /a.yaml:2: .*nothing to run. Add "command: \[opencode, acp\]"/],
])('the configuration refuses %j', (agents, words) => {
  expect(() => configOf(agents)).toThrow(words)
})
