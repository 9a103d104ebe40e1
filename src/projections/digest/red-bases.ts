import { commandLine } from '../../text/shell.js'
import { plural } from '../../text/wording.js'
import { failureOfBase } from '../evidence/base.js'
import { headlineOf } from '../evidence/excerpt.js'
import { checksOf } from '../evidence/lookups.js'
import type { Shift } from '../shift/state.js'
import { unmergedOf } from '../shift/task-status.js'
import type { AgendaItem } from './task-item.js'

/** One item for each red base, however many changes it holds. */
export function redBaseItems(shift: Shift): AgendaItem[] {
  const held = [...shift.tasks.values()]
    .filter(({ phase, hold, reviewed }) => phase === 'finished' && hold?.code === 'base-red' && !reviewed)
    .flatMap((task) => unmergedOf(task).flatMap((change) => (checksOf(task, change) === 'red' ? { task, change } : [])))
  const firsts = held.filter((it) => it === held.find(({ change }) => change.repo === it.change.repo))
  return firsts.map(({ task, change }) => {
    const count = held.filter((it) => it.change.repo === change.repo).length
    const failure = headlineOf(failureOfBase(shift, task, change)?.output ?? change.seen?.detail ?? '') || 'no output'
    const what = `The base ${change.base} of ${change.repo} is red, which holds ${plural(count, 'change')}: ${failure}. Mend it, then recheck each`
    return { next: 'fix', task: null, what, command: commandLine('recheck', task.id, '--shift', shift.slot) }
  })
}
