import type { MindCopy } from '../../adapters/ports/mind.js'
import type { Config } from '../../documents/config.js'
import { describeProblems } from '../../documents/problem.js'
import { parseTaskFile } from '../../documents/task.js'
import type { Reading } from '../../events/merge.js'
import { type Task, taskIdOf } from '../../events/task.js'
import { causeOf, Failure } from '../../failure.js'
import { recordReading } from '../../rules/merge/latest-word.js'
import { readBrief, shownPath } from '../plan/read-brief.js'
import type { LockedTick } from '../shift/tick-lock.js'

/** A checkout that was never pulled has the draft, and one whose draft was never pushed may have both. */
function filesOf({ paths }: MindCopy, { id, path: leased }: Task): string[] {
  const open = paths.filter((path) => /^(draft|active)\//.test(path) && taskIdOf(path) === id)
  const own = open.filter((path) => path === leased || path.startsWith('active/'))
  return own.length > 0 ? own : open
}

async function addTask(reading: Reading, copy: MindCopy, leased: Task): Promise<void> {
  const [{ where }, files] = [copy, filesOf(copy, leased)]
  if (files.length === 0) reading.problems.push(`${leased.id}.md is no longer under draft/ or active/ ${where}`)
  for (const path of files) {
    try {
      const task = parseTaskFile(path, await copy.read(path))
      if (task.text !== leased.text) reading.edits.push({ where, task })
    } catch (error) {
      if (!(error instanceof Failure)) throw error
      reading.problems.push(`its file no longer reads ${where}: ${error.message}`)
    }
  }
}

async function addBrief(reading: Reading, copy: MindCopy, path: string, dispatched: string): Promise<void> {
  const { brief, errors } = await readBrief(copy, path, Date.parse(dispatched))
  if (brief) reading.briefs.push({ where: copy.where, brief })
  else reading.problems.push(`the brief no longer reads ${copy.where}: ${describeProblems(path, errors)}`)
}

async function readCopies({ mind, claim, journal }: LockedTick, config: Config, leased: Task): Promise<Reading> {
  const reading: Reading = { edits: [], briefs: [], problems: [] }
  const [briefPath, { dispatched }] = [shownPath(mind.root, claim.brief), (await journal.state()).brief]
  for (const copy of await mind.copies(config)) {
    if (copy.touched?.some((path) => taskIdOf(path) === leased.id) ?? true) await addTask(reading, copy, leased)
    if (copy.touched?.includes(briefPath)) await addBrief(reading, copy, briefPath, dispatched)
  }
  return reading
}

/** Records a task and its brief as they now stand in the Mind. Returns whether they could be read. */
export async function reread(locked: LockedTick, config: Config, id: string, isForMerge: boolean): Promise<boolean> {
  const leased = await locked.journal.copy(({ tasks }) => tasks.get(id)?.document)
  if (!leased) return false
  const found = await readCopies(locked, config, leased).catch(causeOf)
  await locked.decide('closeout', (shift) => {
    if ('edits' in found) return recordReading(shift, id, found, isForMerge)
    return isForMerge ? [{ type: 'reread.failed', data: { task: id, ...found } }] : []
  })
  return 'edits' in found
}
