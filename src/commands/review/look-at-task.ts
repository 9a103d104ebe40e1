import type { Config } from '../../documents/config.js'
import { look } from '../close-out/look.js'
import type { Handle } from '../handle.js'
import { reapLeases } from '../sessions/reap.js'

/** Under a STOP no tick reaps, so a worker that has ended would seem to be running still. */
export async function reapEnded(handle: Handle, id: string): Promise<void> {
  if ((await handle.journal.state()).tasks.get(id)?.lease) await reapLeases(handle)
}

/** Asks the forge about each of a finished task's changes, since the person may have been there first. */
export async function lookAtTask(handle: Handle, config: Config, id: string): Promise<void> {
  const task = await handle.journal.copy(({ tasks }) => tasks.get(id))
  if (task?.phase !== 'finished') return
  for (const { repo, publishedAt } of task.result?.changes ?? []) {
    if (publishedAt) await look(handle, config, { task: id, repo })
  }
}
