// Anthropic's Messages API, as far as Claude Code and OpenCode use it.
import { randomUUID } from 'node:crypto'
import { resolve } from 'node:path'
import { commandOf, limitSeconds, price } from './script.js'

const textOf = (content) => (typeof content === 'string' ? content : content.map(({ text }) => text ?? '').join('\n'))
const call = (name, input) => ({ type: 'tool_use', id: `toolu_${randomUUID()}`, name, input })
const error = (status, type, message, headers = {}) => ({
  status,
  headers,
  json: { type: 'error', error: { type, message } },
})

function blockOf(step, body) {
  if (body.tools?.some(({ name }) => name === 'bash')) {
    if (commandOf(step)) return call('bash', { command: commandOf(step), description: 'A step' })
    if (step.write) return call('write', { filePath: step.write, content: step.text })
  }
  if (commandOf(step)) return call('Bash', { command: commandOf(step) })
  if (step.write) {
    const [, cwd] = /working directory: ([^\\"]+)/i.exec(JSON.stringify(body))
    return call('Write', { file_path: resolve(cwd, step.write), content: step.text })
  }
  if (step.subagent) return call('Agent', { description: 'Help', prompt: step.subagent, run_in_background: false })
  const isSubagent = body.tools?.some(({ name }) => name === 'SubagentHandback')
  if (step.say && isSubagent) return call('SubagentHandback', { message: step.say })
  return step.tool ? call(step.tool, step.input) : { type: 'text', text: step.say }
}

function reply(step, body) {
  const block = blockOf(step, body)
  const isCall = block.type === 'tool_use'
  const stop_reason = isCall ? 'tool_use' : 'end_turn'
  const usage = { input_tokens: price.input, cache_read_input_tokens: price.cacheReads, output_tokens: price.output }
  const message = { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model: body.model }
  if (!body.stream) return { json: { ...message, content: [block], stop_reason, usage } }
  const [empty, delta] = isCall
    ? [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }]
    : [{ text: '' }, { type: 'text_delta', text: block.text }]
  return {
    events: [
      { type: 'message_start', message: { ...message, content: [], usage: { ...usage, output_tokens: 1 } } },
      { type: 'content_block_start', index: 0, content_block: { ...block, ...empty } },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: price.output } },
      { type: 'message_stop' },
    ],
  }
}

export const messages = {
  path: '/v1/messages',
  conversation: (headers) =>
    headers['x-opencode-session-id'] ?? `${headers['x-claude-code-session-id']} ${headers['x-claude-code-agent-id']}`,
  prompt: (body) => textOf(body.messages[0].content),
  /** `auto` mode asks a classifier about a call, with no tools on offer. */
  aside: (body) => (body.tools?.length ? undefined : { say: '<block>no</block>' }),
  expand: (step) => [step],
  reply,
  faults: {
    'usage-limit': () =>
      error(429, 'rate_limit_error', 'This request would exceed your limit.', {
        'anthropic-ratelimit-unified-status': 'rejected',
        'anthropic-ratelimit-unified-representative-claim': 'five_hour',
        'anthropic-ratelimit-unified-reset': Math.floor(Date.now() / 1000) + limitSeconds,
      }),
    'rate-limit': () => error(429, 'rate_limit_error', 'Too many requests this minute.'),
    login: () => error(401, 'authentication_error', 'OAuth token has expired.'),
    'no-credit': () => error(400, 'invalid_request_error', 'Your credit balance is too low to access the API.'),
    'unknown-model': ({ model }) => error(404, 'not_found_error', `model: ${model}`),
    'too-long': () => error(400, 'invalid_request_error', 'prompt is too long: 1200000 tokens > 1000000 maximum'),
    overload: () => error(529, 'overloaded_error', 'Overloaded'),
    'unheard-of': () => error(418, 'teapot_error', 'The kettle is on.'),
  },
}
