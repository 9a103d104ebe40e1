// A client of a real `serve`, which holds every reply to the schema that the route table promises.
import { request } from 'node:http'
import { createParser } from 'eventsource-parser'
import { expect, onTestFinished } from 'vitest'
import { errorSchema } from '../../src/server/replies.js'
import { pathOf } from '../../src/server/route.js'
import { routes } from '../../src/server/routes.js'

export function clientOf({ url, token }, slot = 'night') {
  const send = (path, { headers = {}, method = 'GET', body } = {}) =>
    new Promise((resolve, reject) => {
      const all = Object.entries({ authorization: `Bearer ${token}`, ...headers }).filter(([, value]) => value)
      request(url + path, { method, headers: Object.fromEntries(all), agent: false }, async (response) => {
        const text = Buffer.concat(await response.toArray()).toString()
        const isJson = response.headers['content-type'] === 'application/json' && text !== ''
        resolve({
          status: response.statusCode,
          headers: response.headers,
          text,
          ...(isJson && { json: JSON.parse(text) }),
        })
      })
        .on('error', reject)
        .end(body)
    })

  async function call(name, { body, query, headers, ...params } = {}) {
    const route = routes[name]
    const path = `${pathOf(route, { slot, ...params })}?${new URLSearchParams(query)}`
    const text = typeof body === 'object' ? JSON.stringify(body) : body
    const reply = await send(path, { method: route.method.toUpperCase(), headers, body: text })
    if (reply.status >= 400) errorSchema.parse(reply.json)
    else if (typeof route.reply !== 'string') expect(route.reply.parse(reply.json)).toEqual(reply.json)
    return reply
  }

  /** The JSON of a call that must succeed. */
  async function ok(name, input) {
    const { status, text, json } = await call(name, input)
    expect(status, text).toBe(200)
    return json
  }

  /** The status and the code of a call that must fail. */
  async function refusal(name, input) {
    const { status, json } = await call(name, input)
    return `${status} ${json?.code}`
  }

  /** Opens a stream, whose `messages` grow. */
  async function stream({ after = 0, headers = {} } = {}) {
    const stop = new AbortController()
    onTestFinished(() => stop.abort())
    const response = await fetch(`${url}${pathOf(routes.stream, { slot })}?after=${after}`, {
      headers: { authorization: `Bearer ${token}`, ...headers },
      signal: stop.signal,
    })
    const messages = []
    const parser = createParser({ onEvent: (message) => messages.push(message) })
    const ended = response.body
      .pipeThrough(new TextDecoderStream())
      .pipeTo(new WritableStream({ write: (text) => parser.feed(text) }))
      .then(
        () => 'cleanly',
        () => 'cut off',
      )
    return { messages, ids: () => messages.map(({ id }) => Number(id)), ended, close: () => stop.abort() }
  }

  return { url, token, send, call, ok, refusal, stream }
}

/** Starts `serve` in a workshop, on a free port. */
export async function serve(shop, ...args) {
  const started = shop.start('serve', '--port', '0', '--json', ...args)
  await expect.poll(() => started.output.stdout).toContain('\n')
  const first = JSON.parse(started.output.stdout)
  expect(first, started.output.stderr).toHaveProperty('url')
  return { ...started, ...clientOf(first), link: first.link }
}
