import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { Readable, Writable } from 'node:stream'
import { setTimeout as delay } from 'node:timers/promises'
import { stripVTControlCharacters } from 'node:util'
import * as acp from '@agentclientprotocol/sdk/unstable'
import { messageOf } from '../../failure.js'
import { limits } from '../../limits.js'
import { askingEnv } from './acp-programs.js'

/** Characters of an agent's standard error, to say why it crashed. */
const stderrChars = 500

export interface Peer {
  agent: acp.ClientContext
  capabilities: acp.AgentCapabilities
}

/** Starts an agent, greets it, and ends it once `use` is over. It is offered no files and no terminal: it has its own. */
export async function withAgent<Result>(
  [program = '', ...args]: string[],
  client: acp.ClientApp,
  use: (peer: Peer) => Promise<Result>,
): Promise<Result> {
  const child = spawn(program, args, { env: { ...process.env, ...askingEnv } })
  await once(child, 'spawn')
  let lastWords = ''
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    process.stderr.write(text)
    lastWords += text
    // It is cut between words, since half a secret would not be masked.
    if (lastWords.length > stderrChars) lastWords = lastWords.slice(-stderrChars).replace(/^\S*/, '')
  })
  const exited = once(child, 'close')
  const windDown = () => Promise.race([exited, delay(limits.acpExitMs, undefined, { ref: false })])
  const stream = acp.ndJsonStream(
    Writable.toWeb(child.stdin),
    Readable.toWeb(child.stdout) as ReadableStream<Uint8Array>,
  )
  const { agent, signal: hungUp } = client.connect(stream)
  try {
    const { protocolVersion, agentCapabilities = {} } = await agent.request(acp.methods.agent.initialize, {
      protocolVersion: acp.PROTOCOL_VERSION,
    })
    if (protocolVersion !== acp.PROTOCOL_VERSION)
      throw new Error(`${program} speaks version ${protocolVersion} of the protocol, not ${acp.PROTOCOL_VERSION}`)
    return await use({ agent, capabilities: agentCapabilities })
  } catch (error) {
    if (!hungUp.aborted || error instanceof acp.RequestError) throw error
    await windDown()
    const status = child.signalCode ?? child.exitCode
    throw new Error(
      `${program} ${status ? `ended with ${status}` : 'could not go on'}: ${stripVTControlCharacters(lastWords).trim() || messageOf(error)}`,
    )
  } finally {
    // The end of its input is its cue to save the session and go.
    child.stdin.destroy()
    await windDown()
    child.kill('SIGKILL')
    for (const output of [child.stdout, child.stderr]) output.destroy()
  }
}

/** Throws unless the program speaks the protocol and, where it can say so, is logged in. It starts no session. */
export async function greet(command: string[]): Promise<void> {
  await withAgent(command, acp.client({ name: 'shiftledger' }), async ({ agent, capabilities }) => {
    const status = capabilities.auth?.status && (await agent.request(acp.methods.agent.auth.status, {}))
    if (status?.state === 'unauthenticated') throw acp.RequestError.authRequired()
  })
}
