import type { Transcript, TranscriptReader } from '../../adapters/ports/agents.js'
import type { SessionFolder } from '../../adapters/ports/home.js'
import type { Gated, Liveness } from '../../adapters/ports/processes.js'
import type { Confinement } from '../../adapters/ports/sandbox.js'
import { confined } from '../../adapters/sandbox/confined.js'
import type { AgentConfig } from '../../documents/config.js'
import type { Ending, Exit, Usage } from '../../events/session.js'
import type { ProcessId, Timing } from '../../events/values.js'
import { Failure, messageOf } from '../../failure.js'
import { limits, minute, second } from '../../limits.js'
import { clip, clipStart } from '../../text/printable.js'
import { withShortStacks } from '../../text/stack-trace.js'
import type { Ports } from '../ports.js'

export interface Finished {
  exit: Exit
  transcript: Transcript
}

type Status = Pick<Exit, 'code' | 'signal' | 'ending'>

const deniedShown = 20

export function openTranscript(
  ports: Ports,
  folder: SessionFolder,
  kind: AgentConfig['kind'],
  counted?: Usage,
): (final: boolean) => Promise<Transcript> {
  const reader: TranscriptReader = ports.agent(kind).reader(ports.mask, counted, folder.files.agentState)
  const readOn = reader.read && folder.follow((line) => reader.read?.(line))
  return async (final) => {
    await readOn?.(final)
    await reader.consult?.()
    return reader.transcript()
  }
}

export async function conclude(
  ports: Ports,
  folder: SessionFolder,
  transcript: Transcript,
  status: Status,
): Promise<Finished> {
  // Masked before it is cut, since half a secret would no longer be recognised.
  const words = ports.mask(transcript.result ?? (await folder.tail(4 * limits.outputChars)) ?? '')
  const denials = transcript.denials.slice(0, deniedShown).map((denial) => clip(ports.mask(denial), 200))
  const output = clipStart(withShortStacks(words).trim(), limits.outputChars)
  const blocked = await folder.blocked()
  const { trouble, tooLong, session } = transcript
  return {
    exit: {
      ...status,
      trouble,
      ...(session && { session }),
      ...(tooLong && { tooLong }),
      denials,
      ...(blocked && { blocked }),
      output,
    },
    transcript,
  }
}

/** What a session left in its folder, for one that nobody watched to its end. An exit that its supervisor left stands. */
export async function readSession(
  ports: Ports,
  folder: SessionFolder,
  kind: AgentConfig['kind'],
  ending: Ending | null,
  counted?: Usage,
): Promise<Finished> {
  const transcript = await openTranscript(ports, folder, kind, counted)(true)
  await folder.boundOutput((work) => work())()
  const found = await conclude(ports, folder, transcript, { code: null, signal: null, ending })
  return { transcript, exit: (await folder.leftExit()) ?? found.exit }
}

export interface Progress {
  usage: Usage
  /** Milliseconds since the start, less the time that the machine slept. */
  awake: number
  /** Set on the first look after a sleep. */
  slept: { from: number; to: number } | undefined
}

interface Session {
  folder: SessionFolder
  kind: AgentConfig['kind']
  /** What a resumed session used in its earlier runs. */
  counted?: Usage | undefined
  command: string[]
  confinement?: Confinement | undefined
  cwd: string
  env: Record<string, string>
  timing: Pick<Timing, 'timeout' | 'stall' | 'kill'>
  /** Aborts when the supervisor is told to stop. */
  signal: AbortSignal
  /** Records the process, and says whether it may run. It has not run yet. */
  admit(process: ProcessId): Promise<boolean>
  /** Called about once a second. It may ask for the session to be ended. */
  observe(progress: Progress): Promise<Ending | undefined>
}

/** A look that comes this late means that the machine slept, or that its clock was set. */
const sleepGap = minute
/** How long the status of a program that was ended is waited for. One that could not be ended has none. */
const exitNotice = 5 * second

/** Watches until `over` aborts or the session must be ended. Only time awake counts towards its limits. */
async function watch(
  ports: Ports,
  session: Session,
  usage: () => Promise<Usage>,
  over: AbortSignal,
): Promise<Ending | undefined> {
  const { clock } = ports
  let [awake, activeAt, activity, lastLook] = [0, 0, 0, clock.now()]
  let used: Usage = { tokens: null, cacheReadTokens: null, costUsd: null }
  const warn = (error: unknown): undefined => void ports.warn(messageOf(error))
  for (;;) {
    const interval = Math.min(Math.max(awake / 10, 50), second)
    await clock.sleep(interval, over)
    if (over.aborted) return undefined
    const [from, to] = [lastLook, clock.now()]
    const slept = to - from > sleepGap ? { from, to } : undefined
    awake += slept || to < from ? interval : to - from
    lastLook = to
    // No failure to look may lift a limit.
    const latest = (await session.folder.activity().catch(warn)) ?? activity
    if (latest !== activity) [activity, activeAt] = [latest, awake]
    used = (await usage().catch(warn)) ?? used
    const asked = await session.observe({ usage: used, awake, slept }).catch(warn)
    if (asked) return asked
    if (awake >= session.timing.timeout) return 'timeout'
    if (awake - activeAt >= session.timing.stall) return 'stall'
  }
}

/**
 * Runs one agent or command to its end, under its limits, and leaves none of its descendants behind.
 * Undefined when it was not admitted.
 */
export async function runSession(ports: Ports, session: Session): Promise<Finished | undefined> {
  const { folder, confinement, cwd, timing } = session
  const { prompt: stdin, stdout, stderr, outbox, done } = folder.files
  const env = { ...session.env, SHIFTLEDGER_OUTBOX: outbox, SHIFTLEDGER_DONE: done }
  await ports.processes.require(session.command[0] ?? '', cwd)
  const obstacle = confinement && (await ports.processes.diagnoseSandbox())
  if (obstacle) throw new Failure('no-program', obstacle)
  const command = confined(session.command, confinement && { ...confinement, session: folder.path })
  const child = await ports.processes.startGated({ command, cwd, env, stdin, stdout, stderr })
  const transcript = openTranscript(ports, folder, session.kind, session.counted)
  const exited = new AbortController()
  let status: Awaited<Gated['exited']> = { code: null, signal: null }
  void child.exited.then((seen) => {
    status = seen
    exited.abort()
  })
  const stopBounding = folder.boundOutput(child.suspend)
  let ending: Ending | undefined
  let left: Liveness
  try {
    if (!(await session.admit(child.id))) return undefined
    child.open()
    const over = AbortSignal.any([exited.signal, session.signal])
    ending = await watch(ports, session, async () => (await transcript(false)).usage, over)
  } finally {
    left = await child.end(timing.kill)
    await stopBounding()
  }
  if (!exited.signal.aborted) await ports.clock.sleep(exitNotice, exited.signal)
  ending ??= session.signal.aborted ? 'stopped' : undefined
  const finished = await conclude(ports, folder, await transcript(true), { ...status, ending: ending ?? null })
  return { ...finished, exit: withSurvivors(finished.exit, left) }
}

/** Time for a supervisor to record its session's end, once the agent is gone. */
const windDown = 10 * second

/**
 * Ends a supervised session from outside, with no lock. The supervisor is told first, so that it knows the cause. Its
 * own family holds the `setup`, and what that left running.
 */
export async function endSession(
  { processes }: Ports,
  { supervisor, process }: { supervisor: ProcessId | null; process: ProcessId | null },
  killAfter: number,
): Promise<Liveness> {
  if (supervisor) await processes.terminate(supervisor)
  const agent = process ? await processes.endFamily(process, killAfter) : 'gone'
  const rest = supervisor ? await processes.endFamily(supervisor, killAfter + windDown) : 'gone'
  return agent === 'gone' ? rest : agent
}

/** An exit, with what the ending of its processes left. */
export function withSurvivors(exit: Exit, left: Liveness): Exit {
  return left === 'gone' ? exit : { ...exit, survivors: left }
}
