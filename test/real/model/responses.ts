// OpenAI's Responses API, as far as Codex uses it.
import { randomUUID } from 'node:crypto'
import { commandOf, limitSeconds, price } from './script.js'

const error = (status, fields) => ({ status, json: { error: fields } })
const failed = (code, message) => ({ events: [{ type: 'response.failed', response: { error: { code, message } } }] })

/** The default model reaches most tools through a script. */
const viaScript = (tool, input) => ({
  type: 'custom_tool_call',
  name: 'exec',
  input: `// @exec: {"yield_time_ms": 120000}\ntext(JSON.stringify(await tools.${tool}(${JSON.stringify(input)})))`,
})

function itemOf(step) {
  if (commandOf(step)) return viaScript('exec_command', { cmd: commandOf(step), yield_time_ms: 30_000 })
  if (step.write) {
    const lines = step.text.replace(/\n$/, '').replace(/^/gm, '+')
    return viaScript('apply_patch', `*** Begin Patch\n*** Add File: ${step.write}\n${lines}\n*** End Patch`)
  }
  if (!step.tool) return { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: step.say }] }
  const [name, namespace] = step.tool.split('.').reverse()
  if (!namespace) return viaScript(name, step.input)
  return { type: 'function_call', namespace, name, arguments: JSON.stringify(step.input) }
}

function reply(step) {
  const id = randomUUID()
  const usage = {
    input_tokens: price.input + price.cacheReads,
    input_tokens_details: { cached_tokens: price.cacheReads },
    output_tokens: price.output,
    total_tokens: price.input + price.cacheReads + price.output,
  }
  return {
    events: [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item: { ...itemOf(step), call_id: `call_${id}` } },
      { type: 'response.completed', response: { id, usage } },
    ],
  }
}

export const responses = {
  path: '/v1/responses',
  conversation: (headers) => headers['thread-id'],
  prompt: (body) =>
    body.input
      .filter(({ role, type }) => role === 'user' || type === 'agent_message')
      .flatMap(({ content }) => content.map((part) => part.text ?? part.encrypted_content))
      .join('\n'),
  aside: () => undefined,
  expand: (step) =>
    step.subagent
      ? [
          {
            tool: 'collaboration.spawn_agent',
            input: { task_name: 'help', message: step.subagent, fork_turns: 'none' },
          },
          { tool: 'collaboration.wait_agent', input: { timeout_ms: 120_000 } },
        ]
      : [step],
  reply,
  faults: {
    'usage-limit': () =>
      error(429, { type: 'usage_limit_reached', resets_at: Math.floor(Date.now() / 1000) + limitSeconds }),
    'rate-limit': () => error(429, { code: 'rate_limit_exceeded', message: 'Too many requests this minute.' }),
    login: () => error(401, { code: 'token_expired', message: 'Your authentication token has expired.' }),
    'no-credit': () => failed('insufficient_quota', 'You exceeded your current quota.'),
    'unknown-model': ({ model }) =>
      error(404, { code: 'model_not_found', message: `The model \`${model}\` does not exist.` }),
    'too-long': () => failed('context_length_exceeded', 'Your input exceeds the context window of this model.'),
    overload: () => error(503, { code: 'server_is_overloaded', message: 'The server is overloaded.' }),
    'unheard-of': () => error(418, { message: 'The kettle is on.' }),
  },
}
