import { listTasks } from '../../commands/plan/list-tasks.js'
import { oneLine } from '../../text/printable.js'
import type { Handler } from '../command.js'
import { mindRef } from '../find/mind.js'
import { columns } from '../views/layout.js'
import { standingView } from '../views/status.js'

export const handler: Handler = async (call) => {
  const all = await listTasks(await call.ports(), await mindRef(call))
  const tasks = call.options.open
    ? all.filter(({ standing }) => !['merged', 'done', 'dropped'].includes(standing))
    : all
  const rows = tasks.map(({ id, title, standing, slot, reason }) => [
    standingView(standing),
    oneLine(id),
    oneLine(`${title}: ${reason}${slot === null ? '' : ` (${slot})`}`),
  ])
  const none = 'There is no task to do. Write one with `shiftledger task new`.'
  return { json: { ok: true, tasks }, text: columns(rows, process.stdout.columns).join('\n') || none }
}
