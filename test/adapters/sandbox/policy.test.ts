import { lstatSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { wrapCommandWithSandboxMacOS } from '@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js'
import { expect, test } from 'vitest'
import { kinds } from '../../../src/adapters/kinds.js'
import { furnishState, keepLogin } from '../../../src/adapters/sandbox/agent-state.js'
import { noteDenial } from '../../../src/adapters/sandbox/denials.js'
import { passedEnvironment } from '../../../src/adapters/sandbox/environment.js'
import { policyOf } from '../../../src/adapters/sandbox/policy.js'
import { registriesOf } from '../../../src/adapters/sandbox/registries.js'
import { parseConfig } from '../../../src/documents/config.js'
import { digestOf } from '../../../src/projections/digest/markdown.js'
import { describeBlocked, describeUnconfined } from '../../../src/projections/digest/sandbox.js'
import { writeFiles } from '../../support/git.js'
import { scratch } from '../../support/scratch.js'
import { exited, given, granted, opened, published, spawned, start } from '../../support/story.js'

const settings = { network: [], write: [], hide: [], env: [] }
const read = (text) => parseConfig(text, '/mind/shiftledger.yaml', kinds).sandbox

test.each([
  ['', undefined],
  ['sandbox: off', undefined],
  ['sandbox: On\r\n', settings],
  ['sandbox: { network: Example.com, write: [out] }', { ...settings, network: ['example.com'], write: ['/mind/out'] }],
])('%j reads', (text, expected) => expect(read(text)).toEqual(expected))

test.each([
  ['sandbox: maybe', /:1: sandbox must be on, off, or a mapping/],
  ['sandbox: { network: ["https://example.com"] }', /must be a host/],
  ['sandbox: { hide: ["*.pem"] }', /no wildcard/],
  ['sandbox: { env: [GH_TOKEN] }', /never enters the sandbox/],
])('%s is refused', (text, why) => expect(() => read(text)).toThrow(why))

test('only the listed variables enter, an agent’s for it alone, and a forge’s never', () => {
  const names = 'PATH LC_ALL MINE AWS_PROFILE UV_PUBLISH_TOKEN SHIFTLEDGER_STORE SHIFTLEDGER_TASK MODEL_KEY GH_TOKEN'
  const env = Object.fromEntries(names.split(' ').map((name) => [name, 'set']))
  const passed = (agent) => Object.keys(passedEnvironment(env, { settings: { ...settings, env: ['MINE'] }, agent }))
  expect(passed(undefined)).toEqual(['PATH', 'LC_ALL', 'MINE', 'SHIFTLEDGER_TASK'])
  expect(passed({ env: ['MODEL_*', 'GH_TOKEN'] })).toEqual([...passed(undefined), 'MODEL_KEY'])
})

test('the registries are those that each package manager is configured for', () => {
  const project = scratch()
  writeFiles(project, {
    '.npmrc': '\ufeff@own:registry=https://npm.test/\r\n# registry=https://old.test\r\n',
    'pyproject.toml':
      '[project.urls]\nurl = "https://home.test"\n[[tool.uv.index]]\nurl = "https://u:p@py.test:8443/x"\n',
    '.cargo/config.toml': '[source.own]\nregistry = "sparse+https://rust.test/"\n',
  })
  const hosts = registriesOf([project], { GOPROXY: 'http://go.test,direct' })
  expect(hosts.filter((host) => host.includes('.test')).sort()).toEqual([
    'go.test:80',
    'npm.test:443',
    'py.test:8443',
    'rust.test:443',
  ])
  expect(hosts).toContain('pypi.org')
  expect(registriesOf([], {})).toEqual([])
})

test('denials of either system become a line that the configuration reads', () => {
  const [blocked, folder] = [{ network: [], write: [] }, scratch()]
  for (const report of [
    'deny network-outbound example.com:443 (host is not on the allow list)',
    `deny openat ${folder}/new/file`,
    `node(1) deny(1) file-write-create ${folder}/other`,
    'node(1) deny(1) file-read-data /etc',
    'deny mkdir /usr',
    `deny mkdir ${folder}/dist/cli/cache`,
    'deny openat /dev/tty',
    'deny openat /state/night/job.json',
  ])
    noteDenial(blocked, report, '/state')
  expect(read(describeBlocked(blocked).split('yaml: ')[1])).toEqual({
    ...settings,
    network: ['example.com'],
    write: [`${folder}/new`, folder],
  })
})

test.each([
  ['Error: listen EPERM: operation not permitted /tmp/tsx-0/15.pipe', true],
  ['listen unix /tmp/s: socket: operation not permitted', true],
  [
    '    _socket.socket.__init__(self, family, type, proto, fileno)\nPermissionError: [Errno 1] Operation not permitted',
    true,
  ],
  ['Error: socket hang up', false],
])('the digest lays a failed check on the sandbox’s lack of Unix sockets: %j, %s', (output, isDenied) => {
  const digestUnder = (sandbox) => {
    const [{ type, data }] = spawned('a', 'a2').slice(-1)
    const check = [...granted('a', 'a2', { role: 'check', agent: null }), { type, data: { ...data, sandbox } }]
    return digestOf(given(opened(), published('a'), check, exited('a', 'a2', { code: 1, output })), start)
  }
  expect([settings, null].map((it) => digestUnder(it).includes('Unix socket'))).toEqual([isDenied, false])
})

test('the digest names what ran without the sandbox', () => {
  const lease = (task, confined) => ({ task, confined })
  expect(describeUnconfined([lease('a', true), lease('b', undefined)])).toBeUndefined()
  expect(describeUnconfined([lease('a', true), lease('b', false)])).toBe('1 run had no sandbox, for b')
  expect(describeUnconfined([lease('a', false)])).toMatch(/^Everything ran without/)
})

test('a login that the agent renews is kept, and its changes to the settings are not', async () => {
  const [source, folder] = [scratch(), scratch()]
  const agent = { folder, state: { source, settings: ['settings'], login: 'login' } }
  writeFiles(source, { settings: 'mine', login: '{"n":1}' })
  await furnishState(agent)
  rmSync(join(folder, 'login'))
  writeFiles(folder, { settings: 'planted', login: '{"n":2}' })

  await keepLogin(agent)
  await furnishState(agent)

  const texts = [join(source, 'login'), join(source, 'settings'), join(folder, 'settings')].map((it) =>
    readFileSync(it, 'utf8'),
  )
  expect(texts).toEqual(['{"n":2}', 'mine', 'mine'])
  expect(lstatSync(join(folder, 'login')).isSymbolicLink()).toBe(true)
})

test('the Seatbelt profile for macOS hides the home and the keys, and opens only the worktree and the loopback', () => {
  const [home, mind] = [scratch(), scratch()]
  writeFiles(home, { 'app/.git': '' })
  writeFiles(process.env.HOME, { '.ssh/key': '' })
  const confinement = { settings, home, mind, checkouts: [{ path: join(home, 'app'), project: mind }], folders: [] }
  const { filesystem, network } = policyOf(confinement, { write: [], read: [], hide: [] }, process.env)

  const profile = wrapCommandWithSandboxMacOS({
    command: 'true',
    needsNetworkRestriction: true,
    httpProxyPort: 3128,
    allowLocalBinding: network.allowLocalBinding,
    readConfig: { denyOnly: filesystem.denyRead, allowWithinDeny: filesystem.allowRead },
    writeConfig: { allowOnly: filesystem.allowWrite, denyWithinAllow: filesystem.denyWrite },
  })

  const rules = (kind) =>
    profile
      .split(/^(?=\()/m)
      .filter((rule) => rule.startsWith(`(${kind}`))
      .join()
  expect(rules('deny default')).not.toBe('')
  for (const path of [home, join(process.env.HOME, '.ssh')]) expect(rules('deny file-read*')).toContain(`"${path}"`)
  expect(rules('allow file-write*')).toContain(`"${home}/app"`)
  expect(rules('allow file-read*')).toContain(`"${home}/app"`)
  expect(rules('allow file-write*')).not.toContain(mind)
  expect(rules('deny file-write*')).toContain(`"${home}/app/.git"`)
  expect(rules('allow network-outbound').match(/remote ip "[^:]*/g)).toEqual(Array(2).fill('remote ip "localhost'))
})
