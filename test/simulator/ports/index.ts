import { clone } from '../../../src/store/clone.js'
import { openJournal } from '../../../src/store/journal.js'
import { watchHeldState } from '../held-state.js'
import { simulatedAgent } from './agent.js'
import { simulatedClock } from './clock.js'
import { simulatedForge, simulatedWithdraw } from './forge.js'
import { simulatedHome } from './home.js'
import { ledgerFile, simulatedLog } from './log.js'
import { simulatedMind } from './mind.js'
import { simulatedProcesses } from './processes.js'
import { simulatedCluster, simulatedHeart, simulatedIssues, simulatedNotify } from './services.js'
import { simulatedWorktrees } from './worktrees.js'

/** The real journal. Whatever state it hands out may be acted on, so no power cut may take that back. */
function journalOn(sim, proc, ledger, projection) {
  const open = (folded) => openJournal(simulatedLog(sim, proc, ledger), folded)
  const onChanged = (name) => sim.fail('held-state', `${name} changed while it was held\n${new Error().stack}`)
  const journal = sim.scenario.watchesState ? watchHeldState(open, projection, onChanged) : open(projection)
  const file = ledgerFile(sim, ledger)
  const promise = (state) => {
    file.promised = Math.max(file.promised, state.head?.seq ?? 0)
    return state
  }
  return {
    ...journal,
    state: () => journal.state().then(promise),
    copy: (pick) => journal.copy((state) => pick(promise(state))),
  }
}

/** The `World` of one simulated process. As in a real one, its journals are its own. */
export function portsOf(sim, proc) {
  const journals = new Map()
  const { cache } = proc.machine
  const mind = simulatedMind(sim, proc)
  return {
    host: proc.machine.host,
    clock: simulatedClock(sim, proc),
    newId: sim.newId,
    mask: (text) => text,
    warn: (message) => sim.trace(proc, `warns: ${message}`),
    home: simulatedHome(sim, proc),
    journal(ledger, projection) {
      const key = `${projection.name} ${ledger}`
      if (!journals.has(key)) journals.set(key, journalOn(sim, proc, ledger, projection))
      return journals.get(key)
    },
    store: undefined,
    mind: () => mind,
    processes: simulatedProcesses(sim, proc),
    agent: () => simulatedAgent,
    worktrees: simulatedWorktrees(sim, proc),
    forge: (repo) => simulatedForge(sim, proc, repo),
    withdraw: simulatedWithdraw(sim, proc),
    issues: simulatedIssues(sim, proc),
    notify: simulatedNotify(sim, proc),
    readHeart: simulatedHeart(sim, proc),
    cluster: simulatedCluster(sim, proc),
    // With no stamp, everything is read each time.
    files: {
      markdownUnder: (_root, folder) => [...sim.mind.checkout.keys()].filter((path) => path.startsWith(`${folder}/`)),
      stamp: () => undefined,
    },
    cache: { get: (name) => cache.get(name), set: async (name, value) => void cache.set(name, clone(value)) },
  }
}
