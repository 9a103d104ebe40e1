import * as acp from '@agentclientprotocol/sdk/unstable'
import type { Refusal } from '../../events/refusals.js'
import { messageOf } from '../../failure.js'
import { limits } from '../../limits.js'
import type { AcpCall } from '../../rules/tools/acp.js'
import type { AcpPlan } from './acp.js'
import { type Peer, withAgent } from './acp-connection.js'
import { type AcpEvent, callSchema, updatedCall } from './acp-events.js'
import { remember } from './transcript.js'

interface Session {
  plan: AcpPlan
  prompt: string
  signal: AbortSignal
  refuse(call: AcpCall): Refusal | undefined
  print(event: { type: string; [field: string]: unknown }): void
}

interface Progress {
  /** False while a loaded session replays its past. */
  isPrompted: boolean
  calls: Map<string, AcpCall>
  /** Why the latest call was refused, until the agent makes another. */
  refusal?: string | undefined
}

const { session: methods } = acp.methods.agent
const authRequired = acp.RequestError.authRequired().code

/** A `model` or an `effort` that the agent will not take. */
class UnknownChoice extends Error {}

function track(progress: Progress, update: acp.ToolCallUpdate): AcpCall {
  const known = progress.calls.get(update.toolCallId)
  if (!known) progress.refusal = undefined
  const call = updatedCall(known, callSchema.parse(update))
  remember(progress.calls, update.toolCallId, call)
  return call
}

function answer(
  session: Session,
  progress: Progress,
  request: acp.RequestPermissionRequest,
): acp.RequestPermissionOutcome {
  const { toolCall, options } = request
  if (session.signal.aborted) return { outcome: 'cancelled' }
  const once = (kind: acp.PermissionOptionKind) => options.find((option) => option.kind === kind)
  // An answer for always would outlast the session, and would let later calls pass unjudged.
  const reason =
    session.refuse(track(progress, toolCall))?.reason ??
    (once('allow_once') ? undefined : 'This call could only be allowed for good, which a person must do.')
  session.print({ ...toolCall, type: 'permission' })
  if (reason) session.print({ type: 'refused', toolCallId: toolCall.toolCallId, reason })
  progress.refusal = reason ?? progress.refusal
  const option = once(reason ? 'reject_once' : 'allow_once')
  return option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' }
}

function clientFor(session: Session, progress: Progress): acp.ClientApp {
  return acp
    .client({ name: 'shiftledger' })
    .onRequest(acp.methods.client.session.requestPermission, ({ params }) => ({
      outcome: answer(session, progress, params),
    }))
    .onNotification(acp.methods.client.session.update, ({ params: { update } }) => {
      if (!progress.isPrompted) return
      if (update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update') track(progress, update)
      const { sessionUpdate: type, ...fields } = update
      session.print({ ...fields, type })
    })
}

async function open(
  { agent, capabilities }: Peer,
  { session: sessionId, writable }: AcpPlan,
): Promise<acp.NewSessionResponse> {
  const { resume, additionalDirectories } = capabilities.sessionCapabilities ?? {}
  const place = {
    cwd: process.cwd(),
    mcpServers: [],
    ...(additionalDirectories && { additionalDirectories: writable }),
  }
  if (sessionId === undefined) return agent.request(methods.new, place)
  try {
    const request = { ...place, sessionId }
    return {
      ...(await (resume ? agent.request(methods.resume, request) : agent.request(methods.load, request))),
      sessionId,
    }
  } catch (error) {
    // A session that is gone is no fault of the agent's service, and must not pause it.
    throw isLoggedOut(error) ? error : new Error(`its session could not be resumed: ${messageOf(error)}`)
  }
}

async function configure(
  { agent }: Peer,
  { sessionId, configOptions }: acp.NewSessionResponse,
  plan: AcpPlan,
): Promise<void> {
  let options = configOptions ?? []
  // The efforts on offer depend on the model.
  for (const [key, category] of [
    ['model', 'model'],
    ['effort', 'thought_level'],
  ] as const) {
    const value = plan[key]
    if (value === undefined) continue
    const option = options.find((it) => it.category === category)
    if (!option) throw new UnknownChoice(`It offers no choice of ${key}. Remove that key, and give it in its command.`)
    const changed = await agent
      .request(methods.setConfigOption, { sessionId, configId: option.id, value })
      .catch((error) => {
        throw error instanceof acp.RequestError && !isLoggedOut(error) ? new UnknownChoice(error.message) : error
      })
    options = changed.configOptions
  }
}

/** A refusal carries no reason, and some agents end their turn at one to wait for a person. They are told, and go on. */
async function converse({ agent }: Peer, sessionId: string, session: Session, progress: Progress): Promise<boolean> {
  const { signal, print } = session
  signal.addEventListener('abort', () => void agent.notify(methods.cancel, { sessionId }).catch(() => undefined))
  progress.isPrompted = true
  let text = session.prompt
  for (let told = 0; !signal.aborted; told += 1) {
    const { stopReason, usage } = await agent.request(methods.prompt, { sessionId, prompt: [{ type: 'text', text }] })
    print({ type: 'turn_ended', stopReason, usage })
    const isWaiting = stopReason === 'end_turn' || stopReason === 'cancelled'
    if (!progress.refusal || !isWaiting || told === limits.acpRefusalsTold) return stopReason === 'end_turn'
    text = `shiftledger refused your last tool call. ${progress.refusal}\nGo on with what is left of your work.`
    progress.refusal = undefined
  }
  return false
}

function isLoggedOut(error: unknown): boolean {
  return error instanceof acp.RequestError && error.code === authRequired
}

function describe(error: unknown): Omit<AcpEvent<'error'>, 'type'> {
  if (error instanceof UnknownChoice) return { message: error.message, fault: 'unknown-model' }
  if (!(error instanceof acp.RequestError)) return { message: messageOf(error) }
  // Some agents say only "Internal error", and put what happened in the data.
  const message = error.data === undefined ? error.message : `${error.message} ${JSON.stringify(error.data)}`
  return { message, fault: isLoggedOut(error) ? 'login' : 'other' }
}

/** Takes an agent through one prompt, and says whether it got to the end. */
export async function driveSession(session: Session): Promise<boolean> {
  const { plan, print, signal } = session
  const progress: Progress = { isPrompted: false, calls: new Map() }
  try {
    return await withAgent(plan.command, clientFor(session, progress), async (peer) => {
      const opened = await open(peer, plan)
      await configure(peer, opened, plan)
      const { loadSession, sessionCapabilities } = peer.capabilities
      if (loadSession || sessionCapabilities?.resume) print({ type: 'resumable', session: opened.sessionId })
      return converse(peer, opened.sessionId, session, progress)
    })
  } catch (error) {
    if (!signal.aborted) print({ type: 'error', ...describe(error) })
    return false
  }
}
