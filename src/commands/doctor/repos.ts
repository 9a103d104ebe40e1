import { join } from 'node:path'
import type { Repo } from '../../adapters/ports/repos.js'
import { preview } from '../shift/preview.js'
import { type Check, check, type Family, type Night, type Outcome, unless } from './check.js'

/** The configured repos, and those beside the Mind that the next shift's tasks use. */
export async function reposOf({ world, mind, config, next }: Night): Promise<{ all: Repo[]; used: Repo[] }> {
  // A plan that cannot be made is the brief's failure, and is reported there.
  const planned = next?.brief && (await preview(world, next.ref, next.brief, config).catch(() => undefined))
  const tasks = planned?.plan.filter(({ eligible, source }) => eligible || source === 'named') ?? []
  const used = tasks.flatMap(({ repos }) => repos)
  const names = new Set([...config.repos.map(({ name }) => name), ...used])
  const found = await Promise.all([...names].map((name) => world.worktrees.find(config, mind.root, name)))
  const all = found.flatMap((repo) => repo ?? [])
  return { all, used: all.filter(({ name }) => used.includes(name)) }
}

async function rehearse({ world, signal }: Night, repo: Repo): Promise<Outcome> {
  const folder = join(world.home.path, '_work', `doctor-${world.newId()}`)
  await world.home.prepare()
  return unless(await world.worktrees.rehearse(folder, repo, signal), 'a fresh checkout was prepared')
}

async function checkRepo(night: Night, repo: Repo): Promise<Check[]> {
  const { world } = night
  const reached = await check(`repo ${repo.name}`, async () =>
    unless(await world.worktrees.diagnose(repo), `${repo.path} can be worked in and published from`),
  )
  if (reached.status === 'failed') return [reached]
  const forge = async (): Promise<Outcome> =>
    unless(await world.forge(repo).diagnose(repo), `${repo.forge} accepts its changes`)
  const needsPreparing = repo.setup || repo.check || repo.copy.length > 0
  return Promise.all([
    reached,
    ...(repo.forge === 'git' ? [] : [check(`forge ${repo.name}`, forge)]),
    ...(needsPreparing ? [check(`setup ${repo.name}`, () => rehearse(night, repo))] : []),
  ])
}

export const checkRepos: Family = async (night) =>
  (await Promise.all((await reposOf(night)).all.map((repo) => checkRepo(night, repo)))).flat()
