import { join } from 'node:path'
import type { Mind } from '../../adapters/ports/mind.js'
import { createFile } from '../../adapters/scaffold.js'
import type { Config } from '../../documents/config.js'
import { alternatives } from '../../documents/spelling.js'
import { taskTemplate } from '../../documents/templates/task.js'
import type { Tier } from '../../events/task.js'
import { Failure } from '../../failure.js'
import { slugOf } from '../../text/names.js'

interface TaskRequest {
  title: string
  tier: Tier
  type?: string
  witness?: string
  /** Left out, the only one that is configured. */
  repos?: string[]
}

interface NewTask {
  id: string
  /** In the Mind. */
  path: string
  file: string
  repos: string[]
}

const nameFor = (text: string): string => slugOf(text.normalize('NFKC'), 'task')

function onlyRepo(config: Config): string[] {
  const names = config.repos.map((repo) => repo.name)
  if (names.length <= 1) return names
  throw new Failure('usage', `This Mind has several repos. Choose with --repo: ${alternatives([...names, 'none'])}.`)
}

/** A finished task's id is not free: a new task under it would count as done. */
async function freeId(mind: Mind, config: Config, wanted: string): Promise<string> {
  const { tasks, unreadable, active, complete } = await mind.catalog(config)
  const taken = new Set([...[...tasks, ...unreadable].map((task) => task.id), ...active, ...complete])
  let id = wanted
  for (let turn = 2; taken.has(id); turn++) id = `${wanted}_${turn}`
  return id
}

/** Writes a starting point for a task in the person's checkout. */
export async function newTask(mind: Mind, request: TaskRequest): Promise<NewTask> {
  const config = await mind.config()
  const { title, type, witness, tier, repos = onlyRepo(config) } = request
  const id = await freeId(mind, config, nameFor(title))
  const path = join('draft', type === undefined ? '' : nameFor(type), `${id}.md`)
  const file = join(mind.root, path)
  if (await createFile(file, taskTemplate({ title, type, repos, witness, tier }))) return { id, path, file, repos }
  throw new Failure('exists', `${path} exists already. Choose another title.`)
}
