// This runs before every tool call of every session, so it loads neither commander nor zod.
import { resolve } from 'node:path'
import { addAbortSignal } from 'node:stream'
import { text } from 'node:stream/consumers'
import { messageOf } from '../../failure.js'
import { limits } from '../../limits.js'
import { refuseTool } from '../../rules/tools/policy.js'
import { toolContext } from './mind-bounds.js'

async function reasonToBlock(): Promise<string | undefined> {
  // The agent would let the tool run once its own, longer, timeout had passed.
  const call = JSON.parse(await text(addAbortSignal(AbortSignal.timeout(limits.hookInputMs), process.stdin)))
  if (typeof call?.tool_name !== 'string' || call.tool_name === '') throw new Error('it names no tool')
  const { env } = process
  const cwd = resolve(call.cwd ?? '.')
  return refuseTool(
    { tool: call.tool_name, input: call.tool_input ?? {} },
    toolContext(env.SHIFTLEDGER_ALLOWED_TOOLS?.split(',') ?? [], cwd, env),
  )?.reason
}

/** The PreToolUse hook of Claude Code and Codex. Status 2 blocks the call, and the model reads standard error. */
export async function preToolUse(): Promise<number> {
  const reason = await reasonToBlock().catch(
    (error) => `This tool call could not be checked, so it is refused: ${messageOf(error)}`,
  )
  if (reason === undefined) return 0
  // A closed pipe must not turn the refusal into a crash, which would let the tool run.
  process.stderr.on('error', () => undefined).write(`shiftledger: ${reason}\n`)
  return 2
}
