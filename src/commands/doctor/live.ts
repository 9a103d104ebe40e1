import type { Repo } from '../../adapters/ports/repos.js'
import type { AgentConfig } from '../../documents/config.js'
import { capital } from '../../text/wording.js'
import { agentFor } from '../lease/agents.js'
import { agentsOf, wishesOf } from './agents.js'
import { type Check, check, type DoctorContext, failed, type Outcome, warning } from './check.js'
import { reposOf } from './repos.js'
import { runTrial } from './trial.js'
import { judgeTrial } from './trial-verdict.js'

const ownRoles = new Map(Object.entries({ witness: 'witness', reviewer: 'review' } as const))

/** Each trial costs a session, so of the repos with no check one stands for all. */
async function reposToTry(context: DoctorContext): Promise<(Repo | undefined)[]> {
  const { all, used } = await reposOf(context)
  const repos = used.length > 0 ? used : all
  const checked = repos.filter((repo) => repo.check)
  return checked.length > 0 ? checked : [repos[0]]
}

async function tryOut(
  context: DoctorContext,
  agent: AgentConfig,
  repo: Repo | undefined,
  earlier: Check[],
): Promise<Outcome> {
  const { ports, config, next, signal } = context
  if (signal.aborted) return failed('It was interrupted.')
  const needed = [`repo ${repo?.name}`, `setup ${repo?.name}`, 'git', 'disk']
  const obstacle = earlier.find(({ name, status }) => status === 'failed' && needed.includes(name))
  if (obstacle) return warning(`Not tried. Mend "${obstacle.name}" first.`)
  if (await ports.home.stopFile(next?.ref.slot)) return warning('Not tried: nothing starts under a STOP.')
  const requests = wishesOf(context)
  const worker = agentFor(config, requests, 'work')
  const isWorker = !('code' in worker) && worker.name === agent.name
  const role = (!isWorker && ownRoles.get(agent.name)) || 'work'
  const cast = agentFor(config, { ...requests, workerBackend: agent.name }, role)
  if ('code' in cast) return warning(`Not tried, since no shift would run it. ${capital(cast.reason)}.`)
  const trial = await runTrial(context, cast, repo).finally(() => ports.processes.endDescendants(config.timing.kill))
  return judgeTrial(trial, role === 'work')
}

/** Tries each agent on each repo, one at a time, since two runs of a check may want the same port. */
export async function checkLive(context: DoctorContext, earlier: Check[]): Promise<Check[]> {
  const checks: Check[] = []
  const repos = await reposToTry(context)
  for (const agent of agentsOf(context)) {
    for (const repo of repos) {
      const name = `live ${agent.name}${repo ? ` in ${repo.name}` : ''}`
      checks.push(await check(name, () => tryOut(context, agent, repo, earlier)))
    }
  }
  return checks
}
