// A model that follows a script, for the real Claude Code and Codex to talk to.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json as readJson } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'
import { messages } from './messages.js'
import { responses } from './responses.js'
import { price, type Script } from './script.js'

function send(response, { status = 200, headers = {}, json, events }) {
  response.writeHead(status, { 'content-type': events ? 'text/event-stream' : 'application/json', ...headers })
  const frames = events?.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
  response.end(frames?.join('') ?? JSON.stringify(json))
}

/** Listens on loopback until the test ends. */
export async function scriptedModel(script: Script = {}) {
  const conversations = new Map()
  /** `tokens` are those that `token-budget` counts. */
  const bill = { tokens: 0, cacheReads: 0 }

  function conversationOf(api, headers, body) {
    const id = api.conversation(headers)
    if (!conversations.has(id)) {
      const prompt = api.prompt(body)
      const key = Object.keys(script).find((words) => prompt.includes(words))
      const variants = script[key] ?? [[{ say: 'No script has words of this prompt.' }]]
      const steps = variants[model.conversations(key).length] ?? variants.at(-1)
      conversations.set(id, { key, prompt, steps: steps.flatMap(api.expand), requests: [] })
    }
    return conversations.get(id)
  }

  function nextStep(api, headers, body) {
    const { steps, requests } = conversationOf(api, headers, body)
    requests.push(body)
    return steps[0]?.fail ? steps[0] : (steps.shift() ?? { say: 'Finished.' })
  }

  const server = createServer(async (request, response) => {
    const api = [messages, responses].find(({ path }) => request.url.split('?')[0] === path)
    if (!api || request.method !== 'POST') return send(response, { status: 404, json: {} })
    const body = await readJson(request).catch(() => undefined)
    if (!body) return response.destroy()
    const step = api.aside(body) ?? nextStep(api, request.headers, body)
    if (step.hang) return
    if (step.fail === 'lost-network') return model.disconnect()
    if (step.fail) return send(response, api.faults[step.fail](body))
    bill.tokens += price.input + price.output
    bill.cacheReads += price.cacheReads
    send(response, api.reply(step, body))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port } = server.address()

  const model = {
    url: `http://127.0.0.1:${port}`,
    bill,
    /** Each `{ prompt, requests }` that followed a key of the script, in order. A request is its parsed body. */
    conversations: (key) => [...conversations.values()].filter((conversation) => conversation.key === key),
    /** Adds keys, or replaces their steps. */
    rescript: (more: Script) => void Object.assign(script, more),
    disconnect: () => server.close().closeAllConnections(),
    /** Ends the fault `lost-network`. */
    reconnect: () => once(server.listen(port, '127.0.0.1'), 'listening'),
  }
  onTestFinished(model.disconnect)
  return model
}
