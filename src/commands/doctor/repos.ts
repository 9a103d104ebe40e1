import { join } from 'node:path'
import { needsFilling } from '../../adapters/git/fill.js'
import type { Repo } from '../../adapters/ports/repos.js'
import { messageOf } from '../../failure.js'
import { denialsIn } from '../../projections/digest/sandbox.js'
import { headlineOf } from '../../projections/evidence/excerpt.js'
import { commitMessageOf, textOf } from '../../projections/merge/message.js'
import { type Previewed, preview } from '../plan/preview.js'
import { type Check, type CheckGroup, check, type DoctorContext, type Outcome, ok, unless, warning } from './check.js'

/** The configured repos, and those beside the Mind that the next shift's tasks use. */
export async function reposOf({
  ports,
  mind,
  config,
  next,
}: DoctorContext): Promise<{ all: Repo[]; used: Repo[]; tasks: Previewed[] }> {
  // A plan that cannot be made is the brief's failure, and is reported there.
  const planned = next?.brief && (await preview(ports, next.ref, next.brief, config).catch(() => undefined))
  const tasks = planned?.plan.filter(({ eligible, source }) => eligible || source === 'named') ?? []
  const used = tasks.flatMap(({ repos }) => repos)
  const names = new Set([...config.repos.map(({ name }) => name), ...used])
  const found = await Promise.all([...names].map((name) => ports.worktrees.find(config, mind.root, name)))
  const all = found.flatMap((repo) => repo ?? [])
  return { all, used: all.filter(({ name }) => used.includes(name)), tasks }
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
  const output = ports.mask(ran.output)
  const headline = headlineOf(output) || 'no output'
  const denials = repo.sandbox ? denialsIn(output, headline) : []
  return warning([`the base is red: ${headline}`, ...denials, mend].join('\n'))
}

const sampleTask = { id: 'empty-list', title: 'Handle an empty list', type: 'bug' }

/** A hook may want something of a title, such as a ticket's number, so one of the night's own is tried if there is any. */
async function checkHooks({ ports, signal }: DoctorContext, repo: Repo, tasks: Previewed[]): Promise<Check[]> {
  const document = tasks.find(({ repos }) => repos.includes(repo.name))?.task ?? sampleTask
  const message = textOf(commitMessageOf({ document, summary: 'What the worker says it did.' }, repo.message))
  const { found, problem } = await ports.worktrees
    .diagnoseHooks(repo, message, signal)
    .catch((error) => ({ found: true, problem: messageOf(error) }))
  return found
    ? [{ name: `hooks ${repo.name}`, ...unless(problem, 'they accept the base, and our kind of message') }]
    : []
}

async function checkRepo(context: DoctorContext, repo: Repo, tasks: Previewed[]): Promise<Check[]> {
  const { ports } = context
  const reached = await check(`repo ${repo.name}`, async () =>
    unless(await ports.worktrees.diagnose(repo), `${repo.path} can be worked in and published from`),
  )
  if (reached.status === 'failed') return [reached]
  const forge = async (): Promise<Outcome> =>
    unless(await ports.forge(repo).diagnose(repo), `${repo.forge} accepts its changes`)
  const needsPreparing = repo.setup || repo.check || repo.copy.length > 0 || needsFilling(repo.path)
  const checks = await Promise.all([
    reached,
    ...(repo.forge === 'git' ? [] : [check(`forge ${repo.name}`, forge)]),
    ...(needsPreparing ? [check(`setup ${repo.name}`, () => rehearse(context, repo))] : []),
    checkHooks(context, repo, tasks),
  ])
  return checks.flat()
}

export const checkRepos: CheckGroup = async (context) => {
  const { all, tasks } = await reposOf(context)
  return (await Promise.all(all.map((repo) => checkRepo(context, repo, tasks)))).flat()
}
