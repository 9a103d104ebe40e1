// The real commands, as a simulated process runs them, and the agents that they start.
import { dirname } from 'node:path'
import { idle } from '../../../src/attention/commands/chains.js'
import { mindContextAt } from '../../../src/attention/commands/context.js'
import { grantApproval, propose } from '../../../src/automations/commands/approve.js'
import { runByHand } from '../../../src/automations/commands/by-hand.js'
import { learn } from '../../../src/automations/commands/edit-manifest.js'
import { killable, killRun } from '../../../src/automations/commands/kill.js'
import { setEnabled } from '../../../src/automations/commands/manage.js'
import { findAutomation } from '../../../src/automations/commands/manifests.js'
import { superviseNext } from '../../../src/automations/commands/supervise.js'
import { registerMind } from '../../../src/commands/registry.js'
import { dispatch } from '../../../src/commands/shift/timer.js'
import { hour } from '../../../src/limits.js'
import { folderAt } from '../ports/home.js'
import { portsOf } from '../ports/index.js'
import { mindRoot } from '../ports/mind.js'

const never = new AbortController().signal
const onMind =
  (act) =>
  (ports, [slug]) =>
    act(ports, ports.mind(mindRoot, null), slug)

export const programs = {
  init: (ports) => registerMind(ports, mindRoot, null),
  dispatch,
  idle: async (ports) => idle(await mindContextAt(ports, mindRoot, null), {}),
  'supervise-run': (ports) => superviseNext(ports, never),
  approve: onMind(async (ports, mind, slug) =>
    grantApproval(ports, await propose(ports, await findAutomation(ports, mind, slug))),
  ),
  run: onMind((ports, mind, slug) => runByHand(ports, mind, slug, { signal: never })),
  kill: onMind(async (ports, mind, slug) => killRun(ports, mind, await killable(ports, mind, slug))),
  enable: onMind((ports, mind, slug) => setEnabled(ports, mind, slug, true)),
  disable: onMind((ports, mind, slug) => setEnabled(ports, mind, slug, false)),
  learn: onMind((ports, mind, slug) => learn(ports, mind, slug, { lesson: `Lesson ${ports.newId()}` })),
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

export const timerWorldOf = (sim, proc) => ({ ...portsOf(sim, proc), automationFiles: () => simulatedFiles(sim, proc) })

export async function runAgent(sim, self, launch) {
  const { SHIFTLEDGER_AUTOMATION: slug, SHIFTLEDGER_OUTBOX: outbox } = launch.env
  const { behaviour } = sim.jobs.find((job) => job.slug === slug)
  sim.referee.agentRuns(self.machine, launch)
  if (behaviour === 'learns') sim.start(self.machine, ['learn', slug])
  await self.sleep(behaviour === 'hangs' ? 100 * hour : sim.dice.below(3000))
  folderAt(self.machine, dirname(outbox)).stdout.push('All is well.')
  return behaviour === 'fails' ? 1 : 0
}
