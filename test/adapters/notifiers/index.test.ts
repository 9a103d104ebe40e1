import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { sendToDesktop } from '../../../src/adapters/notifiers/desktop.js'
import { notify } from '../../../src/adapters/notifiers/index.js'
import { formatOf } from '../../../src/adapters/notifiers/webhook.js'
import { limits } from '../../../src/limits.js'
import { scratch } from '../../support/scratch.js'

afterEach(() => vi.unstubAllEnvs())

// For the whole file, since a library warns only at its first use.
const warned = vi.spyOn(process, 'emitWarning')

const notice = { title: 'Blocked', text: '<!channel> & @everyone', urgent: true, link: 'https://example.invalid/1' }
const send = (channels, sent = notice, folder = scratch()) => notify({ folder, notify: channels }, sent)

async function service(answer = (response) => response.end()) {
  const requests = []
  const server = createServer(async (request, response) => {
    requests.push({ path: request.url, authorization: request.headers.authorization, body: await json(request) })
    answer(response)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  const host = `127.0.0.1:${server.address().port}`
  return { server, host, url: `http://${host}`, requests }
}

function impatient() {
  const { notifyMs } = limits
  limits.notifyMs = 300
  onTestFinished(() => void Object.assign(limits, { notifyMs }))
}

test('a command reads the notice in the configuration’s folder, whatever another channel does', async () => {
  const folder = scratch()
  const channels = [{ command: ['sh', '-c', 'echo down >&2; exit 1'] }, { command: ['sh', '-c', 'cat > got'] }]
  expect(await send(channels, notice, folder)).toEqual([
    { channel: 'command', error: 'down' },
    { channel: 'command', error: null },
  ])
  expect(JSON.parse(readFileSync(join(folder, 'got'), 'utf8'))).toEqual(notice)
})

test.each([
  ['slack', '/hook', { text: `Blocked\n${notice.link}\n&lt;!channel&gt; &amp; @everyone`, mrkdwn: false }],
  [
    'discord',
    '/hook?wait=true',
    { content: `Blocked\n${notice.link}\n${notice.text}`, allowed_mentions: { parse: [] } },
  ],
  ['json', '/hook', notice],
])('a %s webhook gets text that mentions nobody', async (format, path, body) => {
  const { host, requests } = await service()
  const url = `http://ann:pw@${host}/hook`
  expect(await send([{ webhook: url, format }])).toEqual([{ channel: 'webhook', error: null }])
  expect(requests).toEqual([{ path, authorization: `Basic ${btoa('ann:pw')}`, body }])
})

test('Discord gets no more than it takes', async () => {
  const { url, requests } = await service()
  await send([{ webhook: url, format: 'discord' }], { ...notice, text: 'x'.repeat(5000) })
  expect(requests[0].body.content).toHaveLength(2000)
})

test.each([
  ['answered with HTTP 404', (response) => response.writeHead(404).end('Cannot POST /s3cret')],
  ['answered with HTTP 301', (response) => response.writeHead(301, { location: '/s3cret/' }).end()],
  ['could not be reached: UND_ERR_SOCKET', (response) => response.destroy()],
])('"%s" names the host and not the secret', async (error, answer) => {
  const { url, host } = await service(answer)
  expect(await send([{ webhook: `${url}/s3cret`, format: 'json' }])).toEqual([
    { channel: 'webhook', error: `${host} ${error}` },
  ])
})

test('a command that fails does not give away a URL among its arguments', async () => {
  const [{ error }] = await send([{ command: ['false', 'https://example.invalid/s3cret'] }])
  expect(error).toMatch(/exit code 1: false .*example.invalid\/…$/)
})

test('a URL that does not parse is a failed delivery too', async () => {
  expect(await send([{ webhook: 's3cret', format: 'json' }])).toEqual([{ channel: 'webhook', error: 'Invalid URL' }])
})

test('a service that never answers is given up on, and so is a script whose child hangs', async () => {
  impatient()
  const { url } = await service(() => undefined)
  const hangs = { command: ['sh', '-c', 'while echo waiting; do sleep 0.1; done & wait'] }
  expect(await send([{ webhook: url, format: 'json' }, hangs])).toEqual([
    { channel: 'webhook', error: expect.stringMatching('no answer in') },
    { channel: 'command', error: expect.stringMatching('timed out') },
  ])
})

test.each([
  ['linux', 'notify-send', ['-u', 'critical', '--', '-t', '&lt;b&gt; "C:\\\\n"']],
  ['darwin', 'osascript', ['end run', '--', '-t', '<b> "C:\\n"']],
])('on %s, the desktop gets the text as plain arguments', async (platform, program, lastArguments) => {
  const bin = scratch()
  writeFileSync(join(bin, program), `#!/bin/sh\nprintf '%s\\n' "$@" > "$0.args"\n`, { mode: 0o755 })
  vi.stubEnv('PATH', bin)
  await sendToDesktop({ title: '-t', text: '<b> "C:\\n"', urgent: true }, platform)
  const given = readFileSync(join(bin, `${program}.args`), 'utf8')
    .trimEnd()
    .split('\n')
  expect(given.slice(-lastArguments.length)).toEqual(lastArguments)
})

test.each([
  ['linux', 'notify-send', '-u|normal|--|Deps|[3] are behind|file:///a%20b.md|'],
  ['darwin', 'terminal-notifier', '-title|Deps|-message|\\[3] are behind|-open|file:///a%20b.md|'],
])('on %s, the desktop gets the link to open', async (platform, program, expected) => {
  const bin = scratch()
  writeFileSync(join(bin, program), `#!/bin/sh\nprintf '%s\\n' "$@" > "$0.args"\n`, { mode: 0o755 })
  vi.stubEnv('PATH', bin)
  await sendToDesktop({ title: 'Deps', text: '[3] are behind', urgent: false, link: 'file:///a%20b.md' }, platform)
  expect(readFileSync(join(bin, `${program}.args`), 'utf8').replaceAll('\n', '|')).toBe(expected)
})

test.each([
  ['hooks.slack.com', 'slack'],
  ['discord.com', 'discord'],
  ['notslack.com', 'json'],
])('a webhook at %s takes its format from that host', (host, format) => {
  expect(formatOf(new URL(`https://${host}/x`))).toBe(format)
})

test.each(['slack', 'discord'])('%s gets no link to a file of this machine', async (format) => {
  const { url, requests } = await service()
  await send([{ webhook: url, format }], { ...notice, link: 'file:///mind/out.md' })
  expect(JSON.stringify(requests)).toMatch(/Blocked\\n.*everyone/)
  expect(JSON.stringify(requests)).not.toContain('file:')
})

test.each(['HTTP_PROXY', 'http_proxy'])('%s carries a notice, unless NO_PROXY names the host', async (variable) => {
  const [proxy, target] = [await service(), await service()]
  vi.stubEnv(variable, proxy.url)
  await send([{ webhook: `${target.url}/first` }])
  vi.stubEnv(variable.replace('HTTP', 'NO').replace('http', 'no'), 'example.invalid,127.0.0.1')
  await send([{ webhook: `${target.url}/second` }])
  expect(proxy.requests).toMatchObject([{ path: `${target.url}/first`, body: notice }])
  expect(target.requests).toMatchObject([{ path: '/second' }])
  expect(warned).not.toHaveBeenCalled()
})

test.each([
  ['HTTPS_PROXY', 'the proxy answered with HTTP 407', (socket) => socket.end('HTTP/1.1 407 No\r\n\r\n')],
  ['https_proxy', 'no answer in', (socket) => socket.resume().on('end', () => socket.end())],
])('%s is asked for a tunnel, and "%s" is told', async (variable, cause, answer) => {
  if (cause === 'no answer in') impatient()
  const [proxy, target, asked] = [await service(), await service(), []]
  proxy.server.on('connect', ({ url, headers }, socket) => {
    asked.push([url, headers['proxy-authorization']])
    answer(socket)
  })
  vi.stubEnv(variable, `http://ann:pw@${proxy.host}`)
  const [{ error }] = await send([{ webhook: `https://${target.host}/s3cret` }])
  expect(error).toContain(`${target.host} could not be reached: ${cause}`)
  if (cause !== 'no answer in') expect(asked).toEqual([[target.host, `Basic ${btoa('ann:pw')}`]])
})

test('a proxy that cannot be read is named, and not quoted', async () => {
  vi.stubEnv('HTTP_PROXY', 's3cret')
  const [{ error }] = await send([{ webhook: (await service()).url }])
  expect(error).toBe('HTTP_PROXY or HTTPS_PROXY cannot be read. Write it as http://HOST:PORT.')
})
