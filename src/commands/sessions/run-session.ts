import type { SessionFolder } from '../../adapters/ports/home.js'
import type { Gated, Liveness } from '../../adapters/ports/processes.js'
import type { AgentConfig } from '../../documents/config.js'
import type { Ending, Usage } from '../../events/session.js'
import type { ProcessId, Timing } from '../../events/values.js'
import { messageOf } from '../../failure.js'
import { minute, second } from '../../limits.js'
import type { World } from '../world.js'
import { withSurvivors } from './end-session.js'
import { conclude, type Finished, openTranscript } from './read-session.js'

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
  command: string[]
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
  world: World,
  session: Session,
  usage: () => Promise<Usage>,
  over: AbortSignal,
): Promise<Ending | undefined> {
  const { clock } = world
  let [awake, activeAt, activity, lastLook] = [0, 0, 0, clock.now()]
  let used: Usage = { tokens: null, cacheReadTokens: null, costUsd: null }
  const warn = (error: unknown): undefined => void world.warn(messageOf(error))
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
export async function runSession(world: World, session: Session): Promise<Finished | undefined> {
  const { folder, command, cwd, timing } = session
  const { prompt: stdin, stdout, stderr, outbox, done } = folder.files
  const env = { ...session.env, SHIFTLEDGER_OUTBOX: outbox, SHIFTLEDGER_DONE: done }
  await world.processes.require(command[0] ?? '', cwd)
  const child = await world.processes.startGated({ command, cwd, env, stdin, stdout, stderr })
  const transcript = openTranscript(world, folder, session.kind)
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
    ending = await watch(world, session, async () => (await transcript(false)).usage, over)
  } finally {
    left = await child.end(timing.kill)
    await stopBounding()
  }
  if (!exited.signal.aborted) await world.clock.sleep(exitNotice, exited.signal)
  ending ??= session.signal.aborted ? 'stopped' : undefined
  const finished = await conclude(world, folder, await transcript(true), { ...status, ending: ending ?? null })
  return { ...finished, exit: withSurvivors(finished.exit, left) }
}
