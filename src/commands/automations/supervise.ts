import type { Mind } from '../../adapters/ports/mind.js'
import { runPrompt } from '../../documents/automations/prompt.js'
import type { AgentConfig } from '../../documents/config.js'
import type { Terms } from '../../events/home/automations.js'
import type { ProcessId } from '../../events/values.js'
import { messageOf } from '../../failure.js'
import { minute } from '../../limits.js'
import { findRun } from '../../projections/automations/state.js'
import type { Runnable } from '../../rules/automations/approval.js'
import { failed, openingSentence, type Verdict } from '../../rules/automations/verdict.js'
import type { Finished } from '../sessions/read-session.js'
import { runSession } from '../sessions/run-session.js'
import { actorOf, type World } from '../world.js'
import { type Announcement, type Closing, conclude } from './conclude.js'
import { automationsOf } from './journal.js'
import { guardOutput } from './privacy.js'
import { runFolder } from './runs.js'

function agentOf({ agent, model, effort, permissions, learning }: Terms): AgentConfig {
  const allowedTools = [...agent.allowedTools, ...(learning ? ['Bash(shiftledger automation learn *)'] : [])]
  return { ...agent, model, effort, permissions, allowedTools, doneOnExit: true }
}

/** STOP and a kill are looked at once more before the gate opens. */
async function admit({ world, run: { mind, slug, run }, actor }: Closing, process: ProcessId): Promise<boolean> {
  if (await world.home.stopFile()) return false
  const spawned = await automationsOf(world).transact(actor, ({ live }) =>
    live?.run === run && !live.killed ? [{ type: 'run.spawned', data: { mind, slug, run, process } }] : [],
  )
  return spawned.length > 0
}

/** The agent and its prompt come from the terms that were checked. Neither file is read for them again. */
async function runAgent(
  closing: Closing,
  { slug, terms, manifest }: Runnable,
  signal: AbortSignal,
): Promise<Finished | Verdict> {
  const { world, mind, run } = closing
  const folder = runFolder(world, run.run)
  const announcement: Announcement = { notify: manifest.notify, text: openingSentence(manifest.notification) }
  await folder.create(announcement, runPrompt(slug, terms, manifest.pattern))
  // The agent itself may stage and push whatever git does not ignore.
  await guardOutput(world, mind, slug)
  const timeout = terms.timeoutMinutes * minute
  const finished = await runSession(world, {
    folder,
    kind: terms.agent.kind,
    command: world.agent(terms.agent.kind).command(agentOf(terms), [folder.path]),
    cwd: mind.root,
    env: { SHIFTLEDGER_AUTOMATION: slug, SHIFTLEDGER_MIND: mind.root },
    timing: { timeout, stall: timeout, kill: (await mind.config()).timing.kill },
    signal,
    admit: (process) => admit(closing, process),
    observe: async () => ((await world.home.stopFile()) ? 'stopped' : undefined),
  })
  return finished ?? failed('a STOP or a kill came before it started')
}

/** Takes the run that this process was just granted to its end. */
export async function superviseRun(world: World, mind: Mind, granted: Runnable, signal: AbortSignal): Promise<void> {
  const journal = automationsOf(world)
  const run = await journal.copy(({ live }) => live)
  if (!run) return
  const closing = { world, mind, run, actor: actorOf(world, 'supervisor') }
  const outcome = await runAgent(closing, granted, signal).catch((error) =>
    failed(`it could not run: ${messageOf(error)}`),
  )
  try {
    // By now the run may show a kill.
    const latest = await journal.copy((automations) => findRun(automations, run))
    await conclude({ ...closing, run: latest ?? run }, outcome)
  } catch (error) {
    if ('exit' in outcome) await runFolder(world, run.run).leaveExit(outcome.exit)
    throw error
  }
}
