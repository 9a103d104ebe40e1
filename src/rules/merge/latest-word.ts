// What the person has said or done since a task was leased. It can hold a merge back, and never lets one through.
import { isDeepStrictEqual } from 'node:util'
import type { Reading } from '../../events/merge.js'
import { type Refusal, refusal } from '../../events/refusals.js'
import { type Task, taskIdOf } from '../../events/task.js'
import type { NewEvent } from '../../events/vocabulary.js'
import type { Change, Shift, TaskRecord } from '../../projections/shift/state.js'
import { isComplete } from '../../projections/shift/task-status.js'
import { clip } from '../../text/printable.js'
import { shellWord } from '../../text/shell.js'
import { capital, shortCommit } from '../../text/wording.js'
import { refuseScope, refuseStatus } from '../plan/eligibility.js'
import { refuseWindow } from '../shift/grant.js'

/** The evidence was gathered for these as they were. */
const premises = ['witness', 'type', 'repos'] as const

function isClosed(shift: Shift, blocker: string): boolean {
  const task = shift.tasks.get(taskIdOf(blocker))
  return task ? isComplete(task) : shift.blockers.get(blocker)?.closed === true
}

function whyStricter(shift: Shift, leased: Task, now: Task): string | undefined {
  const changed = premises.find((key) => !isDeepStrictEqual(now[key], leased[key]))
  const blocker = now.blockedBy.find((it) => !leased.blockedBy.includes(it) && !isClosed(shift, it))
  const refused = refuseStatus(now.status) ?? refuseScope(shift.brief, now)
  if (refused) return refused.reason
  if (now.tier === 'judge') return 'its tier is judge'
  if (changed) return `its ${capital(changed)} is now "${now[changed] ?? 'none'}"`
  return blocker && `it is blocked by ${blocker}`
}

/** What the last reading of the Mind has against the task itself. */
export function refuseEdited(shift: Shift, { document, result }: TaskRecord): Refusal | undefined {
  const { edits = [], briefs = [], problems = [] } = result?.reading ?? {}
  const reason = [
    ...problems,
    ...edits.map(({ where, task }) => {
      const why = whyStricter(shift, document, task)
      return why && `${task.path} was edited ${where}: ${why}`
    }),
    ...briefs.map(({ where, brief }) => {
      const why = brief.shadow ? 'it is a shadow shift' : refuseScope(brief, document)?.reason
      return why && `the brief was edited ${where}: ${why}`
    }),
  ].find(Boolean)
  return reason ? refusal('edited', clip(reason, 400)) : undefined
}

export function lowestMergeCap({ brief }: Shift, { result }: TaskRecord): number {
  return Math.min(brief.mergeCap, ...(result?.reading?.briefs.map((it) => it.brief.mergeCap) ?? []))
}

export function refusePushedWindow({ result }: TaskRecord, now: number): Refusal | undefined {
  return result?.reading?.briefs.map(({ brief }) => refuseWindow(brief, now)).find(Boolean)
}

export function refuseUndone({ policy }: Shift, { undone }: TaskRecord): Refusal | undefined {
  return policy >= 2 && undone ? refusal('undone', `${undone}, so only a person may merge it again`) : undefined
}

/** A merge takes the published head, and would leave behind what was committed only here. */
export function refuseUnpushed({ branch, remote, seen }: Change): Refusal | undefined {
  if (!seen?.unpushed) return undefined
  const push = `git push ${shellWord(remote ?? 'origin')} ${shellWord(branch)}`
  return refusal(
    'unpushed',
    `the local branch ${branch} has the commit ${shortCommit(seen.unpushed)}, which was never pushed. ` +
      `Run \`${push}\`, after a pull if git asks for one, or drop that commit`,
  )
}

/** A merge has each of its readings on record. Between merges, only one that is news. */
export function recordReading(shift: Shift, task: string, reading: Reading, isForMerge: boolean): NewEvent[] {
  const isNews = !isDeepStrictEqual(reading, shift.tasks.get(task)?.result?.reading)
  return isForMerge || isNews ? [{ type: 'task.reread', data: { task, ...reading } }] : []
}
