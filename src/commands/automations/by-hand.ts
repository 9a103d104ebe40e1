import { join } from 'node:path'
import type { Mind } from '../../adapters/ports/mind.js'
import { Failure } from '../../failure.js'
import { liveRunOf, type Run } from '../../projections/automations/state.js'
import { automationCommand } from '../../projections/command-line.js'
import { isRunnable } from '../../rules/automations/approval.js'
import { grantByHand } from '../../rules/automations/fires.js'
import { actorOf, type World } from '../world.js'
import { automationsOf } from './journal.js'
import { keepPrivate } from './privacy.js'
import { recoverRun } from './recover.js'
import { type RunDetail, showRun } from './runs.js'
import { superviseRun } from './supervise.js'
import { findAutomation } from './survey.js'

interface ByHand {
  /** Ends the wait, or the run. */
  signal: AbortSignal
  /** Called as the run starts, and once for each run that it has to wait for. */
  onProgress?(live: Run): void
}

const lookEvery = 250

async function requireNoStop({ home }: World): Promise<void> {
  if (!(await home.stopFile())) return
  throw new Failure('stopped', `${join(home.path, 'STOP')} stops every run. \`shiftledger resume --all\` lifts it.`)
}

/** Runs an automation now, with this process as its supervisor, once no other runs. A blocked one is recorded as such. */
export async function runByHand(
  world: World,
  mind: Mind,
  slug: string,
  { signal, onProgress }: ByHand,
): Promise<RunDetail> {
  const journal = automationsOf(world)
  const claimant = { run: world.newId(), supervisor: await world.processes.self() }
  for (let awaited: string | undefined; !signal.aborted; await world.clock.sleep(lookEvery, signal)) {
    await requireNoStop(world)
    await recoverRun(world)
    const found = await findAutomation(world, mind, slug)
    const [decided] = await journal.transact(actorOf(world, 'person'), (automations) =>
      grantByHand(automations, found, claimant),
    )
    if (decided?.type === 'run.skipped') {
      await keepPrivate(world, found)
      return showRun(world, mind, slug, claimant.run)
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
    await superviseRun(world, mind, found, signal)
    return showRun(world, mind, slug, claimant.run)
  }
  throw new Failure('interrupted', `${slug} was not started.`)
}
