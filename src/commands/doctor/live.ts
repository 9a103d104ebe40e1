import type { Repo } from '../../adapters/ports/repos.js'
import type { AgentConfig } from '../../documents/config.js'
import { capital } from '../../projections/text.js'
import { agentFor } from '../sessions/agents.js'
import { agentsOf, wishesOf } from './agents.js'
import { type Check, check, failed, type Night, type Outcome, warning } from './check.js'
import { reposOf } from './repos.js'
import { runTrial } from './trial.js'
import { judgeTrial } from './trial-verdict.js'

/** Each trial costs a session, so of the repos with no check one stands for all. */
async function reposToTry(night: Night): Promise<(Repo | undefined)[]> {
  const { all, used } = await reposOf(night)
  const repos = used.length > 0 ? used : all
  const checked = repos.filter((repo) => repo.check)
  return checked.length > 0 ? checked : [repos[0]]
}

async function tryOut(night: Night, agent: AgentConfig, repo: Repo | undefined, earlier: Check[]): Promise<Outcome> {
  const { world, config, next, signal } = night
  if (signal.aborted) return failed('It was interrupted.')
  const needed = [`repo ${repo?.name}`, `setup ${repo?.name}`, 'git', 'disk']
  const obstacle = earlier.find(({ name, status }) => status === 'failed' && needed.includes(name))
  if (obstacle) return warning(`Not tried. Mend "${obstacle.name}" first.`)
  if (await world.home.stopFile(next?.ref.slot)) return warning('Not tried: nothing starts under a STOP.')
  const wishes = wishesOf(night)
  const worker = agentFor(config, wishes, 'work')
  const onlyWitnesses = agent.name === 'witness' && ('code' in worker || worker.name !== agent.name)
  const cast = agentFor(config, { ...wishes, workerBackend: agent.name }, onlyWitnesses ? 'witness' : 'work')
  if ('code' in cast) return warning(`Not tried, since no shift would run it. ${capital(cast.reason)}.`)
  const trial = await runTrial(night, cast, repo).finally(() => world.processes.endDescendants(config.timing.kill))
  return judgeTrial(trial, !onlyWitnesses)
}

/** Tries each agent on each repo, one at a time, since two runs of a check may want the same port. */
export async function checkLive(night: Night, earlier: Check[]): Promise<Check[]> {
  const checks: Check[] = []
  const repos = await reposToTry(night)
  for (const agent of agentsOf(night)) {
    for (const repo of repos) {
      const name = `live ${agent.name}${repo ? ` in ${repo.name}` : ''}`
      checks.push(await check(name, () => tryOut(night, agent, repo, earlier)))
    }
  }
  return checks
}
