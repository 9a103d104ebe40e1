import { spawnSync } from 'node:child_process'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { args, earlierCalls, fail, print, record, script } from './own-folder.js'

if (args.join(' ') === 'auth status') {
  print({ loggedIn: !script.loggedOut })
  process.exit(script.loggedOut ? 1 : 0)
}
if (!args.includes('-p')) fail('only a session and `auth status` have a stand-in')

const [hook] = JSON.parse(args[args.indexOf('--settings') + 1]).hooks.PreToolUse[0].hooks
const denials = []
let turns = 0
let lastWords = ''

function stepsOfThisSession() {
  const { SHIFTLEDGER_ROLE: role, SHIFTLEDGER_TASK: task } = process.env
  const key = [`${role}:${task}`, task, role, '*'].find((candidate) => script.sessions?.[candidate])
  record({ prompt: readFileSync(0, 'utf8'), key, task, role })
  const sessions = script.sessions?.[key] ?? [[]]
  return sessions[earlierCalls.filter((call) => call.key === key).length] ?? sessions.at(-1)
}

function assistant(content, { input_tokens = 0, error } = {}) {
  print({ type: 'assistant', message: { id: `msg_${++turns}`, content, usage: { input_tokens } }, error })
}

function objectionOfHook(tool_name, tool_input) {
  const input = JSON.stringify({ cwd: process.cwd(), tool_name, tool_input })
  const { status, stderr } = spawnSync('/bin/sh', ['-c', hook.command], { input, encoding: 'utf8' })
  return status === 2 ? stderr : undefined
}

function tool(name, input, act, objection = objectionOfHook(name, input)) {
  const id = `toolu_${turns}`
  assistant([{ type: 'tool_use', id, name, input }])
  if (objection !== undefined) denials.push({ tool_name: name, tool_input: input })
  const outcome = objection === undefined ? act?.() : { is_error: true, content: objection }
  print({ type: 'user', message: { content: [{ type: 'tool_result', tool_use_id: id, ...outcome }] } })
}

function shell(command) {
  tool('Bash', { command }, () => {
    const { status, stdout, stderr } = spawnSync('/bin/sh', ['-c', command], { encoding: 'utf8' })
    return { is_error: status !== 0, content: stdout + stderr }
  })
}

function write(path, content) {
  tool('Write', { file_path: path, content }, () => {
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, content)
  })
}

function say(text, error) {
  lastWords = text
  assistant([{ type: 'text', text }], { error })
}

function finish(is_error) {
  print({ type: 'result', subtype: 'success', is_error, result: lastWords, permission_denials: denials })
  process.exit(is_error ? 1 : 0)
}

const quoted = (word) => `'${word.replaceAll("'", `'\\''`)}'`

const steps = stepsOfThisSession()
if (script.loggedOut) {
  say('Not logged in · Please run /login', 'authentication_failed')
  finish(true)
}
for (const step of steps) {
  if ('write' in step) write(resolve(step.write), step.text)
  else if ('sh' in step) shell(step.sh)
  else if ('report' in step) shell(`shiftledger report ${step.report.map(quoted).join(' ')}`)
  else if ('tool' in step) tool(step.tool, step.input)
  else if ('denied' in step) tool('Bash', { command: step.denied }, undefined, 'This command requires approval')
  else if ('tokens' in step) assistant([], { input_tokens: step.tokens })
  else if ('say' in step) say(step.say)
  else fail(`unknown step ${JSON.stringify(step)}`)
}
finish(false)
