import { text } from 'node:stream/consumers'
import type { AcpPlan } from '../../adapters/agents/acp.js'
import { driveSession } from '../../adapters/agents/acp-client.js'
import { greet } from '../../adapters/agents/acp-connection.js'
import type { Refusal } from '../../events/refusals.js'
import { messageOf } from '../../failure.js'
import { type AcpCall, refuseAcpCall } from '../../rules/tools/acp.js'
import type { Handler } from '../command.js'
import { toolContext } from '../hooks/mind-bounds.js'
import { termination } from '../signals.js'

function refuse(call: AcpCall, { allowedTools }: AcpPlan): Refusal | undefined {
  try {
    return refuseAcpCall(call, toolContext(allowedTools, process.cwd(), process.env))
  } catch (error) {
    return { code: 'unreadable', reason: `This tool call could not be checked, so it is refused: ${messageOf(error)}` }
  }
}

async function succeeds(verb: string | undefined, plan: AcpPlan): Promise<boolean> {
  if (verb === 'greet') {
    const failure = await greet(plan.command).catch(messageOf)
    if (failure) process.stdout.write(failure)
    return !failure
  }
  return driveSession({
    plan,
    prompt: await text(process.stdin),
    signal: termination(),
    refuse: (call) => refuse(call, plan),
    print: (event) => process.stdout.write(`${JSON.stringify(event)}\n`),
  })
}

export const handler: Handler = async ({ args: [verb, plan = ''] }) => {
  return { json: undefined, text: '', exitCode: (await succeeds(verb, JSON.parse(plan) as AcpPlan)) ? 0 : 1 }
}
