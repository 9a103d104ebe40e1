import { join } from 'node:path'
import type { Mind, TaskCatalog } from '../../adapters/ports/mind.js'
import { createFile } from '../../adapters/scaffold.js'
import type { Config } from '../../documents/config.js'
import { plainLinesOf } from '../../documents/line-ends.js'
import { alternatives, nearest, quoted } from '../../documents/spelling.js'
import { parseTaskFile } from '../../documents/task.js'
import { taskTemplate } from '../../documents/templates/task.js'
import { type Tier, taskIdOf } from '../../events/task.js'
import { Failure } from '../../failure.js'
import { isIssue } from '../../rules/plan/blockers.js'
import { slugOf } from '../../text/names.js'
import { oneLine } from '../../text/printable.js'

interface TaskRequest {
  title: string
  tier: Tier
  type?: string
  witness?: string
  /** Left out, the only one that is configured. */
  repos?: string[]
  /** The prompt. Left out or blank, the title is the whole of it. */
  body?: string
  /** The person is about to write the prompt. Until they have, a task with no body does not run. */
  isUnwritten?: boolean
  /** Ids of tasks that exist, and issues such as `app#12`. */
  blockedBy?: string[]
}

interface NewTask {
  id: string
  /** In the Mind. */
  path: string
  file: string
  repos: string[]
}

const nameFor = (text: string): string => slugOf(text.normalize('NFKC'), 'task')

export function onlyRepo(config: Config): string[] {
  const names = config.repos.map((repo) => repo.name)
  if (names.length <= 1) return names
  throw new Failure('usage', `This Mind has several repos. Choose with --repo: ${alternatives([...names, 'none'])}.`)
}

/** A finished task's id is not free: a new task under it would count as done. */
export function idsIn({ tasks, unreadable, active, complete }: TaskCatalog): Set<string> {
  return new Set([...[...tasks, ...unreadable].map((task) => task.id), ...active, ...complete])
}

function freeId(taken: Set<string>, wanted: string): string {
  let id = wanted
  for (let turn = 2; taken.has(id); turn++) id = `${wanted}_${turn}`
  return id
}

/** A misspelt blocker would hold the task back for ever. */
function knownBlocker(ids: Set<string>, written: string): string {
  if (isIssue(written)) return written
  if (ids.has(taskIdOf(written))) return taskIdOf(written)
  const meant = nearest(taskIdOf(written), [...ids])
  const mend = meant ? `Did you mean ${meant}?` : 'Name a task that exists, or an issue as REPO#123.'
  throw new Failure('no-task', `The blocker ${quoted(written)} is no task. ${mend}`)
}

/** Writes a task in the person's checkout. */
export async function newTask(mind: Mind, request: TaskRequest): Promise<NewTask> {
  const config = await mind.config()
  const { title, type, witness, tier, repos = onlyRepo(config) } = request
  const ids = idsIn(await mind.catalog(config))
  const id = freeId(ids, nameFor(title))
  const path = join('draft', type === undefined ? '' : nameFor(type), `${id}.md`)
  const file = join(mind.root, path)
  const blockedBy = request.blockedBy?.map((blocker) => knownBlocker(ids, blocker)) ?? []
  const body = plainLinesOf(request.body ?? '')
    .join('\n')
    .replace(/^\s*\n/, '')
    .trimEnd()
  const prompt = body || (request.isUnwritten ? undefined : oneLine(title))
  const text = taskTemplate({ title, type, repos, witness, tier, blockedBy, prompt })
  // What would not read tonight is refused now.
  parseTaskFile(path, text)
  if (await createFile(file, text)) return { id, path, file, repos }
  throw new Failure('exists', `${path} exists already. Choose another title.`)
}
