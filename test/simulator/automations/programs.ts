// The real commands, as a simulated process runs them, and the agents that they start.
import { dirname } from 'node:path'
import { sceneAt } from '../../../src/commands/attention/desk.js'
import { idle } from '../../../src/commands/attention/idle.js'
import { grantApproval, propose } from '../../../src/commands/automations/approve.js'
import { runByHand } from '../../../src/commands/automations/by-hand.js'
import { learn } from '../../../src/commands/automations/edit-manifest.js'
import { killable, killRun } from '../../../src/commands/automations/kill.js'
import { setEnabled } from '../../../src/commands/automations/manage.js'
import { superviseNext } from '../../../src/commands/automations/next-run.js'
import { findAutomation } from '../../../src/commands/automations/survey.js'
import { dispatch } from '../../../src/commands/dispatch.js'
import { registerMind } from '../../../src/commands/registry.js'
import { hour } from '../../../src/limits.js'
import { folderAt } from '../ports/home.js'
import { mindRoot } from '../ports/mind.js'
import { worldOf } from '../world.js'

const never = new AbortController().signal
const onMind =
  (act) =>
  (world, [slug]) =>
    act(world, world.mind(mindRoot, null), slug)

export const programs = {
  init: (world) => registerMind(world, mindRoot, null),
  dispatch,
  idle: async (world) => idle(await sceneAt(world, mindRoot, null), {}),
  'supervise-run': (world) => superviseNext(world, never),
  approve: onMind(async (world, mind, slug) =>
    grantApproval(world, await propose(world, await findAutomation(world, mind, slug))),
  ),
  run: onMind((world, mind, slug) => runByHand(world, mind, slug, { signal: never })),
  kill: onMind(async (world, mind, slug) => killRun(world, mind, await killable(world, mind, slug))),
  enable: onMind((world, mind, slug) => setEnabled(world, mind, slug, true)),
  disable: onMind((world, mind, slug) => setEnabled(world, mind, slug, false)),
  learn: onMind((world, mind, slug) => learn(world, mind, slug, { lesson: `Lesson ${world.newId()}` })),
}

function simulatedFiles({ mind: { checkout } }, proc) {
  return {
    names: () =>
      proc.call('files.names', () =>
        [...checkout.keys()].flatMap((path) => /^automations\/(\w+\.md)$/.exec(path)?.[1] ?? []),
      ),
    edit: (path, change) =>
      proc.risky('files.edit', () => {
        const text = change(checkout.get(path))
        text === undefined ? checkout.delete(path) : checkout.set(path, text)
      }),
    exposures: (paths) =>
      proc.risky('files.exposures', () => paths.map((path) => ({ path, tracked: false, ignoredBy: 'a rule' }))),
  }
}

export const timerWorldOf = (sim, proc) => ({ ...worldOf(sim, proc), automationFiles: () => simulatedFiles(sim, proc) })

export async function runAgent(sim, self, launch) {
  const { SHIFTLEDGER_AUTOMATION: slug, SHIFTLEDGER_OUTBOX: outbox } = launch.env
  const { behaviour } = sim.jobs.find((job) => job.slug === slug)
  sim.referee.agentRuns(self.machine, launch)
  if (behaviour === 'learns') sim.start(self.machine, ['learn', slug])
  await self.sleep(behaviour === 'hangs' ? 100 * hour : sim.dice.below(3000))
  folderAt(self.machine, dirname(outbox)).stdout.push('All is well.')
  return behaviour === 'fails' ? 1 : 0
}
