import type { Mind } from '../../adapters/ports/mind.js'
import { confineAgent, sandboxOf } from '../../commands/lease/sandbox.js'
import { type Finished, runSession } from '../../commands/lease/session.js'
import { actorOf, type Ports } from '../../commands/ports.js'
import { registeredMinds } from '../../commands/registry.js'
import type { AgentConfig } from '../../documents/config.js'
import type { ProcessId } from '../../events/values.js'
import { messageOf } from '../../failure.js'
import { minute } from '../../limits.js'
import { runPrompt } from '../documents/prompt.js'
import type { Terms } from '../events.js'
import { findRun, keyOf } from '../projections/state.js'
import { isRunnable, type Runnable } from '../rules/approval.js'
import { grantNext } from '../rules/fires.js'
import { failed, openingSentence, type Verdict } from '../rules/verdict.js'
import { type Announcement, type Closing, conclude } from './conclude.js'
import { learnHandedOver } from './lessons.js'
import { readManifests } from './manifests.js'
import { passAutomations } from './pass.js'
import { guardOutput } from './privacy.js'
import { automationsOf, runFolder } from './runs.js'

function agentOf({ agent, model, effort, permissions, learning }: Terms): AgentConfig {
  const allowedTools = [...agent.allowedTools, ...(learning ? ['Bash(shiftledger automation learn *)'] : [])]
  return { ...agent, model, effort, permissions, allowedTools, doneOnExit: true }
}

/** STOP and a kill are looked at once more before the gate opens. */
async function admit({ ports, run: { mind, slug, run }, actor }: Closing, process: ProcessId): Promise<boolean> {
  if (await ports.home.stopFile()) return false
  const spawned = await automationsOf(ports).transact(actor, ({ live }) =>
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
  const { ports, mind, run } = closing
  const folder = runFolder(ports, run.run)
  const announcement: Announcement = { notify: manifest.notify, text: openingSentence(manifest.notification) }
  await folder.create(announcement, runPrompt(slug, terms, manifest.pattern))
  // The agent itself may stage and push whatever git does not ignore.
  await guardOutput(ports, mind, slug)
  const timeout = terms.timeoutMinutes * minute
  const config = await mind.config()
  const sandbox = sandboxOf(ports, config, mind.root)
  const nowhere = sandbox && { ...sandbox, checkouts: [], folders: [] }
  const { config: agent, confinement } = confineAgent(ports, agentOf(terms), nowhere, folder.files.agentState)
  const finished = await runSession(ports, {
    folder,
    kind: terms.agent.kind,
    command: ports.agent(terms.agent.kind).command(agent, [folder.path]),
    confinement,
    cwd: mind.root,
    env: { SHIFTLEDGER_AUTOMATION: slug, SHIFTLEDGER_MIND: mind.root },
    timing: { timeout, stall: timeout, kill: config.timing.kill },
    signal,
    admit: (process) => admit(closing, process),
    observe: async () => ((await ports.home.stopFile()) ? 'stopped' : undefined),
  })
  await learnHandedOver(ports, mind, slug, folder)
  return finished ?? failed('a STOP or a kill came before it started')
}

/** Takes the run that this process was just granted to its end. */
export async function superviseRun(ports: Ports, mind: Mind, granted: Runnable, signal: AbortSignal): Promise<void> {
  const journal = automationsOf(ports)
  const run = await journal.copy(({ live }) => live)
  if (!run) return
  const closing = { ports, mind, run, actor: actorOf(ports, 'supervisor') }
  const outcome = await runAgent(closing, granted, signal).catch((error) =>
    failed(`it could not run: ${messageOf(error)}`),
  )
  try {
    // By now the run may show a kill.
    const latest = await journal.copy((automations) => findRun(automations, run))
    await conclude({ ...closing, run: latest ?? run }, outcome)
  } catch (error) {
    if ('exit' in outcome) await runFolder(ports, run.run).leaveExit(outcome.exit)
    throw error
  }
}

/**
 * Claims the fire that came due first and runs it, then passes again so that the next need not wait for the timer.
 * Of any number of these started at once, the ledger accepts one.
 */
export async function superviseNext(ports: Ports, signal: AbortSignal): Promise<void> {
  if (await ports.home.stopFile()) return
  const minds = new Map([...(await registeredMinds(ports))].map(([root, config]) => [root, ports.mind(root, config)]))
  // The pass that started this has reported a Mind that cannot be read.
  const readings = await Promise.all([...minds.values()].map((mind) => readManifests(ports, mind).catch(() => [])))
  const manifests = readings.flat().filter(isRunnable)
  const claimant = { run: ports.newId(), supervisor: await ports.processes.self() }
  const [event] = await automationsOf(ports).transact(actorOf(ports, 'supervisor'), (automations, now) =>
    grantNext(automations, manifests, claimant, now),
  )
  const granted = event?.type === 'run.granted' ? manifests.find((it) => keyOf(it) === keyOf(event.data)) : undefined
  const mind = granted && minds.get(granted.mind)
  if (!granted || !mind) return
  await superviseRun(ports, mind, granted, signal)
  if (!signal.aborted) await passAutomations(ports)
}
