// An agent that speaks the protocol by hand, so that it shares no code with the client. Its argument is how it behaves.
import { writeFileSync } from 'node:fs'
import { createInterface } from 'node:readline'

const [manner] = process.argv.slice(2)
const sessionId = 'one'
const awaited = []
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }))
const update = (sessionUpdate, fields) =>
  send({ method: 'session/update', params: { sessionId, update: { sessionUpdate, ...fields } } })
const say = (text) => update('agent_message_chunk', { content: { type: 'text', text } })
const usage = { totalTokens: 1100, inputTokens: 80, outputTokens: 20, cachedReadTokens: 1000 }

async function ask(toolCall) {
  const options = ['allow_always', 'allow_once', 'reject_once'].map((kind) => ({ kind, name: kind, optionId: kind }))
  const params = { sessionId, options, toolCall: { toolCallId: toolCall.title, ...toolCall } }
  const { outcome } = await new Promise((resolve) =>
    send({ id: awaited.push(resolve), method: 'session/request_permission', params }),
  )
  return outcome.optionId
}

let onCancel
async function prompt({ prompt: [{ text }] }) {
  if (manner === 'limited')
    throw { code: -32603, message: 'Internal error', data: 'You hit your limit. Try again in 2h' }
  if (manner === 'crashes') {
    console.error('Out of memory')
    process.exit(3)
  }
  if (manner === 'hangs') {
    say('Thinking.')
    await new Promise((resolve) => (onCancel = resolve))
    return { stopReason: 'cancelled', usage }
  }
  if (manner === 'pushes' && !text.includes('Only the watcher pushes')) {
    say(await ask({ kind: 'execute', title: 'git push' }))
    return { stopReason: 'end_turn', usage }
  }
  const answer = await ask({ kind: 'edit', title: 'Write a file', locations: [{ path: 'made.txt' }] })
  if (process.env.SHIFTLEDGER_TASK) writeFileSync('made.txt', answer)
  for (const chunk of ['Done, with ', answer]) say(chunk)
  update('usage_update', { used: 1, size: 2, cost: { amount: 0.25, currency: 'USD' } })
  writeFileSync(process.env.SHIFTLEDGER_DONE, '')
  return { stopReason: 'end_turn', usage }
}

const methods = {
  initialize: () => ({ protocolVersion: 1, agentCapabilities: { loadSession: true, auth: { status: {} } } }),
  'auth/status': () => ({ state: manner === 'logged-out' ? 'unauthenticated' : 'authenticated' }),
  'session/new'() {
    if (manner === 'logged-out') throw { code: -32000, message: 'Authentication required' }
    return { sessionId }
  },
  'session/load'(params) {
    if (params.sessionId !== sessionId) throw { code: -32002, message: 'Resource not found' }
    update('tool_call', { toolCallId: 'old', title: 'replayed' })
    return {}
  },
  'session/prompt': prompt,
}

createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, params, result } = JSON.parse(line)
  if (method === 'session/cancel') return onCancel()
  if (!method) return awaited[id - 1](result)
  try {
    send({ id, result: await methods[method](params) })
  } catch (error) {
    send({ id, error })
  }
})
