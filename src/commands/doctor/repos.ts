import { join } from 'node:path'
import type { Repo } from '../../adapters/ports/repos.js'
import { headlineOf } from '../../projections/evidence/excerpt.js'
import { preview } from '../plan/preview.js'
import { type Check, type CheckGroup, check, type DoctorContext, type Outcome, ok, unless, warning } from './check.js'

/** The configured repos, and those beside the Mind that the next shift's tasks use. */
export async function reposOf({ ports, mind, config, next }: DoctorContext): Promise<{ all: Repo[]; used: Repo[] }> {
  // A plan that cannot be made is the brief's failure, and is reported there.
  const planned = next?.brief && (await preview(ports, next.ref, next.brief, config).catch(() => undefined))
  const tasks = planned?.plan.filter(({ eligible, source }) => eligible || source === 'named') ?? []
  const used = tasks.flatMap(({ repos }) => repos)
  const names = new Set([...config.repos.map(({ name }) => name), ...used])
  const found = await Promise.all([...names].map((name) => ports.worktrees.find(config, mind.root, name)))
  const all = found.flatMap((repo) => repo ?? [])
  return { all, used: all.filter(({ name }) => used.includes(name)) }
}

async function rehearse({ ports, signal }: DoctorContext, repo: Repo): Promise<Outcome> {
  const folder = join(ports.home.path, '_work', `doctor-${ports.newId()}`)
  await ports.home.prepare()
  const { problem, check: ran } = await ports.worktrees.rehearse(folder, repo, signal)
  const prepared = 'a fresh checkout was prepared'
  if (!ran) return unless(problem, prepared)
  if (ran.passed) return ok(`${prepared}, and its check passes`)
  if (ran.passed === null) return warning(`its check gave no verdict on the base: ${ran.output}\nRun it yourself.`)
  const mend = 'Unless a task is to mend that, mend it first: only a change that turns it green can merge.'
  return warning(`the base is red: ${headlineOf(ports.mask(ran.output)) || 'no output'}\n${mend}`)
}

async function checkRepo(context: DoctorContext, repo: Repo): Promise<Check[]> {
  const { ports } = context
  const reached = await check(`repo ${repo.name}`, async () =>
    unless(await ports.worktrees.diagnose(repo), `${repo.path} can be worked in and published from`),
  )
  if (reached.status === 'failed') return [reached]
  const forge = async (): Promise<Outcome> =>
    unless(await ports.forge(repo).diagnose(repo), `${repo.forge} accepts its changes`)
  const needsPreparing = repo.setup || repo.check || repo.copy.length > 0
  return Promise.all([
    reached,
    ...(repo.forge === 'git' ? [] : [check(`forge ${repo.name}`, forge)]),
    ...(needsPreparing ? [check(`setup ${repo.name}`, () => rehearse(context, repo))] : []),
  ])
}

export const checkRepos: CheckGroup = async (context) =>
  (await Promise.all((await reposOf(context)).all.map((repo) => checkRepo(context, repo)))).flat()
