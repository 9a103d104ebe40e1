import { homedir } from 'node:os'
import { expect, test } from 'vitest'
import { kinds } from '../../src/adapters/kinds.js'
import { text } from '../../src/documents/config/values.js'
import { fingerprintOf, parseConfig } from '../../src/documents/config.js'
import { limits } from '../../src/limits.js'

const parse = (text) => parseConfig(text, '/etc/night/shiftledger.yaml', kinds, '/code/mind')

test.each(['', '# nothing yet\n', '---\n', 'agents:\nrepos:\nmind:\nnotify:\n'])('%j gives the defaults', (text) => {
  expect(parse(text)).toEqual({
    folder: '/etc/night',
    host_timeout: 600_000,
    attention: expect.objectContaining({ signals: [] }),
    agents: {},
    readyAgents: ['claude', 'codex'],
    repos: [],
    mind: {},
    lanes: ['any', 'local-dev'],
    notify: [],
    timing: { grace: 120_000, timeout: 5_400_000, stall: 1_200_000, late: 2_700_000, kill: 10_000 },
    cluster: { prefix: [] },
  })
})

test("a repo's path starts at the file, and its commands stay as written", () => {
  const defaults = { forge: 'git', method: 'merge', copy: [] }
  expect(parse('repos:\n  a:\n  b: { path: ../b, setup: [./setup.sh], copy: .env }\n  c: { path: ~/c }').repos).toEqual(
    [
      { ...defaults, name: 'a', path: '/code/a' },
      { ...defaults, name: 'b', path: '/etc/b', setup: ['./setup.sh'], copy: ['.env'] },
      { ...defaults, name: 'c', path: `${homedir()}/c` },
    ],
  )
})

test.each([
  ['[bin/work, a/b]', ['/etc/night/bin/work', 'a/b']],
  ['[node, ./work.js, ../x]', ['node', '/etc/night/work.js', '/etc/x']],
  ['[sleep, 010, 3.10, true, null]', ['sleep', '010', '3.10', 'true', 'null']],
  ['[sh, -c, "./work.sh http://a//b"]', ['sh', '-c', '/etc/night/./work.sh http://a//b']],
])('the command %s is found from the file', (written, command) => {
  const config = parse(
    `agents: { worker: { command: ${written} } }\nheart: { command: ${written} }\nnotify: [{ command: ${written} }]`,
  )
  expect([config.agents.worker.command, config.heart?.command, config.notify[0].command]).toEqual([
    command,
    command,
    command,
  ])
})

test('the program that reaches the cluster is found from the file, and not in a worker’s checkout', () => {
  expect(parse('cluster: { prefix: [./hop.sh, ~/there] }').cluster.prefix).toEqual(['/etc/night/hop.sh', '~/there'])
})

test('spellings, comments and order change neither the meaning nor the fingerprint', () => {
  const plain = parse('agents:\n  worker: { kind: claude, allowed_tools: [Edit], done_on_exit: true }\nlanes: [gpu]')
  const other = parse(
    '\ufeffLanes: GPU # ours\r\nagents:\r\n  worker: { done-on-exit: Yes, allowedTools: Edit, kind: Claude }',
  )
  expect(plain.agents).toEqual({ worker: { name: 'worker', kind: 'claude', allowedTools: ['Edit'], doneOnExit: true } })
  expect(other).toEqual(plain)
  expect(fingerprintOf(other)).toBe(fingerprintOf(plain))
  expect(fingerprintOf({ ...plain, lanes: ['any'] })).not.toBe(fingerprintOf(plain))
})

test.each(
  Object.entries({ '0': 0, '500ms': 500, '90s': 90_000, '2 min': 120_000, '1h30m': 5_400_000, '1.5H': 5_400_000 }),
)('the duration %s is %d ms', (written, ms) => expect(parse(`timing: { grace: ${written} }`).timing.grace).toBe(ms))

test.each([
  ['desktop', { desktop: true }],
  ['{ desktop: true }', { desktop: true }],
  ['{ desktop: false }', undefined],
  ['{ ntfy: https://n.example/t }', { ntfy: 'https://n.example/t' }],
  ['{ ntfy: https://n.example/t, token: k }', { ntfy: 'https://n.example/t', token: 'k' }],
  ['{ ntfy: { url: https://n.example/t, token: k } }', { ntfy: 'https://n.example/t', token: 'k' }],
  ['{ webhook: https://a.example, format: slack }', { webhook: 'https://a.example', format: 'slack' }],
])('the notifier %s', (written, channel) => expect(parse(`notify: [${written}]`).notify[0]).toEqual(channel))

test('every problem is listed with its file and line', () => {
  const text = 'agents:\n  worker:\n    command: ./work.sh --fast\n    modle: opus\ntiming:\n  grace: 5\n'
  expect(() => parseConfig(text, 'a.yaml', kinds)).toThrow(
    /^a.yaml:3: agents.worker.command must be a list .*\na.yaml:4: .* Did you mean model\?\na.yaml:6: timing.grace must be a duration with its unit.*"5".$/,
  )
})

test.each([
  ['agents:\n  worker: { model: opus }', ':2: agents.worker has nothing to run'],
  ['agents:\n  worker: { command: [] }', ':2: agents.worker.command names no program'],
  ['agents:\n  worker: { kind: codex, permissions: readonyl }', ':2: agents.worker.permissions must be'],
  ['agents:\n  worker: { kind: claude, permissions: read-only }', ':2: agents.worker.permissions names a sandbox'],
  ['lanes:\n  - any\n  - moon', ':3: lanes[1] must be any'],
  ['notify:\n  - ntfy: https://n.example', ':2: notify[0].ntfy must end in its topic'],
  ['notify:\n  - ntfy: topic', ':2: notify[0].ntfy must be an http'],
  ['notify:\n  - { desktop: true, command: [a] }', ':2: notify[0] must have exactly one'],
  ['notify:\n  - { desktop: true, token: k }', ':2: notify[0] has a token, which only ntfy takes'],
  ['notify:\n  - constructor', ':2: notify[0] must be a mapping with command, ntfy, token'],
  ['timing: { grace: -1s }', ':1: timing.grace must be a duration'],
  ['lanes: [any]\nlanes: [gpu]', ':2: "lanes" is set twice'],
  ['lanes: [any]\nLanes: [gpu]', ':2: Lanes is set twice'],
  ['repos: [app]', ':1: repos must be a mapping'],
  ['store: ledgers.db', ':1: store must start with postgres://'],
  ['mind:\n\tbranch: main', ':2: this line is indented with a tab'],
  ['```yaml\nlanes: [any]\n```', ':1: this is a Markdown fence'],
  ['lanes: [any', ':1: this is not valid YAML'],
  ['lanes: *all', 'Quote a value that starts with "*"'],
])('%j is refused', (text, words) => expect(() => parse(text)).toThrow(words))

test('a file that is too large or too deep is refused', () => {
  expect(() => parse('#'.repeat(limits.configBytes + 1))).toThrow('limit of 256 KiB')
  expect(() => parse('['.repeat(100_000))).toThrow('nests more than')
})

test('an agent, forge or notifier that the adapters list can be configured, and is offered in errors', () => {
  const more = {
    agents: { ...kinds.agents, aider: {} },
    forges: { ...kinds.forges, gitea: { summary: 'opens pull requests' } },
    notifiers: { ...kinds.notifiers, pager: { settings: { pager: text, token: text } } },
  }
  const read = (yaml) => parseConfig(yaml, 'a.yaml', more)
  expect(
    read('agents: { w: { kind: Aider } }\nrepos: { a: { forge: gitea } }\nnotify: { pager: me, token: k }'),
  ).toMatchObject({
    agents: { w: { kind: 'aider' } },
    readyAgents: ['claude', 'codex', 'aider'],
    repos: [{ forge: 'gitea' }],
    notify: [{ pager: 'me', token: 'k' }],
  })
  expect(() => read('repos:\n  a: { forge: svn }')).toThrow('a.yaml:2: repos.a.forge must be git, github or gitea')
})
