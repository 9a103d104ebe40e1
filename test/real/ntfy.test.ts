import { join } from 'node:path'
import { execa } from 'execa'
import { expect, onTestFinished, test } from 'vitest'
import { notify } from '../../src/adapters/notifiers/index.js'
import { bench } from '../automations/bench.js'
import { scratch } from '../support/scratch.js'
import { freePort } from './ports.js'
import { programs } from './programs.js'

const notice = { title: 'Blocked: résumé', text: 'Which port?', urgent: true, link: 'https://example.invalid/1' }
const send = (channel, sent = notice) => notify({ folder: scratch(), notify: [channel] }, sent)

/** A server that lets only `ann` publish to the topic, and anyone read it. */
async function startNtfy() {
  const [folder, host] = [scratch(), `127.0.0.1:${await freePort()}`]
  const token = `tk_${'a'.repeat(29)}`
  const env = {
    NTFY_CONFIG_FILE: '/dev/null',
    NTFY_LISTEN_HTTP: host,
    NTFY_AUTH_FILE: join(folder, 'users.db'),
    NTFY_AUTH_DEFAULT_ACCESS: 'read-only',
  }
  const hash = (await execa(programs.ntfy, ['user', 'hash'], { env, input: 'p@ss\np@ss\n' })).stdout.trim()
  const users = { NTFY_AUTH_USERS: `ann:${hash}:admin`, NTFY_AUTH_TOKENS: `ann:${token}` }
  const server = execa(programs.ntfy, ['serve'], { env: { ...env, ...users }, reject: false })
  onTestFinished(async () => void (server.kill() && (await server)))
  await expect.poll(async () => server.exitCode !== null || (await fetch(`http://${host}/v1/health`)).ok).toBe(true)
  if (server.exitCode !== null) throw new Error((await server).stderr)
  const topic = `http://${host}/nights`
  async function messages() {
    const lines = await (await fetch(`${topic}/json?poll=1`)).text()
    return lines.split('\n').flatMap((line) => (line ? JSON.parse(line) : []))
  }
  return { host, topic, token, messages }
}

test('a push arrives with its title, its link and the top priority, by a token or a password', async () => {
  const { host, topic, token, messages } = await startNtfy()
  for (const channel of [{ ntfy: topic, token }, { ntfy: `http://ann:p%40ss@${host}/nights/` }])
    expect(await send(channel)).toEqual([{ channel: 'ntfy', error: null }])
  const message = { title: notice.title, message: notice.text, priority: 5, click: notice.link }
  await expect.poll(messages).toMatchObject([message, message])
})

test('the longest notice is still a message, and not an attachment', async () => {
  const { topic, token, messages } = await startNtfy()
  const long = { ...notice, title: '€'.repeat(9000), text: '€'.repeat(9000) }
  expect(await send({ ntfy: topic, token }, long)).toEqual([{ channel: 'ntfy', error: null }])
  await expect.poll(messages).toMatchObject([{ message: `${'€'.repeat(1364)}…` }])
})

test('a refusal is a failed delivery, which does not give away the topic', async () => {
  const { host, topic, messages } = await startNtfy()
  expect(await send({ ntfy: topic })).toEqual([{ channel: 'ntfy', error: `${host} answered with HTTP 403` }])
  expect(await messages()).toEqual([])
})

test('an automation’s notice has no link to a file of this machine', async () => {
  const { topic, token, messages } = await startNtfy()
  const shop = await bench({ config: { notify: [{ ntfy: topic, token }] } })
  await shop.makeDue('deps', 5)
  await shop.cli('dispatch')
  expect(await shop.homeUntil('run.notified')).toMatchObject([{ deliveries: [{ error: null }] }])
  await expect.poll(messages).toMatchObject([{ message: 'All is well.', priority: 3 }])
  expect(JSON.stringify(await messages())).not.toContain('file:')
})
