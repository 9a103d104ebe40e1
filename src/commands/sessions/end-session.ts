import type { Liveness } from '../../adapters/ports/processes.js'
import type { Exit } from '../../events/session.js'
import type { ProcessId } from '../../events/values.js'
import { second } from '../../limits.js'
import type { World } from '../world.js'

/** Time for a supervisor to record its session's end, once the agent is gone. */
const windDown = 10 * second

/**
 * Ends a supervised session from outside, with no lock. The supervisor is told first, so that it knows the cause. Its
 * own family holds the `setup`, and what that left running.
 */
export async function endSession(
  { processes }: World,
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
