import type { Config } from '../../documents/config.js'
import { parseTaskFile } from '../../documents/task.js'
import { type Task, taskIdOf } from '../../events/task.js'
import { Failure } from '../../failure.js'
import { limits } from '../../limits.js'
import { grouped, plural } from '../../text/wording.js'
import { git } from '../git/run.js'
import type { TaskCatalog } from '../ports/mind.js'
import { lastKnownTips } from './branch.js'
import { markdownUnder, readText } from './files.js'

export async function readCatalog(root: string, config: Config): Promise<TaskCatalog> {
  const paths = [...markdownUnder(root, 'active'), ...markdownUnder(root, 'draft')].sort()
  if (paths.length > limits.tasksPerMind) {
    const found = `${root} has ${plural(paths.length, 'task')} in draft/ and active/`
    const limit = grouped(limits.tasksPerMind)
    throw new Failure('too-many-tasks', `${found}, and the limit is ${limit}. Move old ones to another folder.`)
  }
  const known = [...paths, ...markdownUnder(root, 'complete'), ...(await movedOnBranch(root, config))]
  const catalog: TaskCatalog = {
    tasks: [],
    unreadable: [],
    active: idsUnder('active', known),
    complete: idsUnder('complete', known),
  }
  for (const path of paths) {
    try {
      catalog.tasks.push(taskAt(root, path))
    } catch (error) {
      if (!(error instanceof Failure)) throw error
      catalog.unreadable.push({ id: taskIdOf(path), path, reason: error.message.replace(`${path}:1: `, '') })
    }
  }
  return { ...catalog, tasks: withFullBlockers(catalog.tasks, known.map(taskIdOf)) }
}

/** Backlog.md names a file `task-4 - Its-title.md`, and a dependency on it `task-4` or `TASK-4`. */
function withFullBlockers(tasks: Task[], ids: string[]): Task[] {
  const titled = new Map(ids.filter((id) => id.includes(' - ')).map((id) => [id.split(' - ')[0]?.toLowerCase(), id]))
  if (titled.size === 0) return tasks
  const exact = new Set(ids)
  const fullId = (blocker: string): string =>
    exact.has(blocker) ? blocker : (titled.get(blocker.toLowerCase()) ?? blocker)
  return tasks.map((task) => ({ ...task, blockedBy: task.blockedBy.map(fullId) }))
}

/** What earlier shifts moved, which a checkout that was never pulled does not show. */
async function movedOnBranch(root: string, config: Config): Promise<string[]> {
  const tips = await lastKnownTips(root, config)
  const listings = tips.map((tip) => git(root, ['ls-tree', '-r', '-z', '--name-only', tip, '--', 'active', 'complete']))
  return (await Promise.all(listings)).flatMap((listing) => listing.split('\0')).filter((path) => /\.md$/i.test(path))
}

function taskAt(root: string, path: string): Task {
  if (isReadme(path)) throw new Failure('bad-task', 'not a task')
  return parseTaskFile(path, readText(root, path, limits.taskBytes))
}

function isReadme(path: string): boolean {
  return /\/readme\.md$/i.test(path)
}

function idsUnder(folder: string, paths: string[]): Set<string> {
  return new Set(paths.filter((path) => path.startsWith(`${folder}/`) && !isReadme(path)).map(taskIdOf))
}
