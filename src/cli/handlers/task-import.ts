import { type Imported, importTasks } from '../../commands/plan/import-tasks.js'
import { listTasks } from '../../commands/plan/list-tasks.js'
import { quoted } from '../../documents/spelling.js'
import { Failure } from '../../failure.js'
import { oneLine } from '../../text/printable.js'
import { commandLine } from '../../text/shell.js'
import type { Handler } from '../command.js'
import { mindRef, mindToWriteIn, writeInSync } from '../find/mind.js'
import { listOption, textOption } from '../options.js'
import { columns } from '../views/layout.js'

const leftAlone: Partial<Record<Imported['change'], string>> = {
  closed: 'its issue is closed, so it does not run',
  complete: 'its task is complete',
}

export const handler: Handler = async (call) => {
  const [label, linearTeam, witness] = ['label', 'team', 'witness'].map((name) => textOption(call, name))
  const repos = listOption(call, 'repo')
  if (!label && (call.args.length === 0 || linearTeam))
    throw new Failure(
      'usage',
      'Name issues, as in `task import "#42"` with the quotes, or a --label. --team needs one.',
    )
  const mind = await mindToWriteIn(call)
  const [ports, ref] = [await call.ports(), await mindRef(call, mind.root)]
  const request = { references: call.args, label, repos, linearTeam, witness }
  const imported = await writeInSync(mind, () => importTasks(ports, ref, request))
  const listed = new Map((await listTasks(ports, ref)).map((task) => [task.id, task]))
  const tasks = imported.map((it) => ({
    ...listed.get(it.id),
    ...it,
    state: it.change === 'closed' ? 'skipped' : listed.get(it.id)?.state,
    ...(it.change === 'closed' && { standing: 'skipped', reason: leftAlone.closed }),
  }))
  const rows = tasks.map(({ id, change, title = '' }) => [change, oneLine(id), leftAlone[change] ?? oneLine(title)])
  const runnable = tasks.filter(({ change }) => !leftAlone[change]).map(({ id }) => id)
  const next = [
    'Others wrote these texts, so read them. They run as they are now, and only you can merge the work.',
    `Next: ${commandLine('start', ...runnable, '--until', '7am')}`,
  ]
  const text = [...columns(rows, process.stdout.columns), ...(runnable.length > 0 ? next : [])].join('\n')
  return { json: { ok: true, tasks }, text: text || `No open issue has the label ${quoted(label ?? '')}.` }
}
