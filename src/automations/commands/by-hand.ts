import { join } from 'node:path'
import type { Mind } from '../../adapters/ports/mind.js'
import { actorOf, type Ports } from '../../commands/ports.js'
import { Failure } from '../../failure.js'
import { automationCommand } from '../../text/shell.js'
import { liveRunOf, type Run } from '../projections/state.js'
import { isRunnable } from '../rules/approval.js'
import { grantByHand } from '../rules/fires.js'
import { findAutomation } from './manifests.js'
import { keepPrivate } from './privacy.js'
import { recoverRun } from './recover.js'
import { automationsOf, type RunDetail, showRun } from './runs.js'
import { superviseRun } from './supervise.js'

interface ByHand {
  /** Ends the wait, or the run. */
  signal: AbortSignal
  /** Called as the run starts, and once for each run that it has to wait for. */
  onProgress?(live: Run): void
}

const pollEvery = 250

async function requireNoStop({ home }: Ports): Promise<void> {
  if (!(await home.stopFile())) return
  throw new Failure('stopped', `${join(home.path, 'STOP')} stops every run. \`shiftledger resume --all\` lifts it.`)
}

/** Runs an automation now, with this process as its supervisor, once no other runs. A blocked one is recorded as such. */
export async function runByHand(
  ports: Ports,
  mind: Mind,
  slug: string,
  { signal, onProgress }: ByHand,
): Promise<RunDetail> {
  const journal = automationsOf(ports)
  const claimant = { run: ports.newId(), supervisor: await ports.processes.self() }
  for (let awaited: string | undefined; !signal.aborted; await ports.clock.sleep(pollEvery, signal)) {
    await requireNoStop(ports)
    await recoverRun(ports)
    const found = await findAutomation(ports, mind, slug)
    const [decided] = await journal.transact(actorOf(ports, 'person'), (automations) =>
      grantByHand(automations, found, claimant),
    )
    if (decided?.type === 'run.skipped') {
      await keepPrivate(ports, found)
      return showRun(ports, mind, slug, claimant.run)
    }
    const automations = await journal.state()
    if (!decided && liveRunOf(automations, found)) {
      const mend = `\`${automationCommand('logs', slug)}\` shows how far it is.`
      throw new Failure('running', `${slug} is running already. ${mend}`)
    }
    const { live } = automations
    if (live && live.run !== awaited) onProgress?.(live)
    awaited = live?.run
    if (!decided || !isRunnable(found)) continue
    await superviseRun(ports, mind, found, signal)
    return showRun(ports, mind, slug, claimant.run)
  }
  throw new Failure('interrupted', `${slug} was not started.`)
}
