import { isDoubtful, proofOf } from '../../projections/evidence/proof.js'
import type { Change, TaskRecord } from '../../projections/shift/state.js'
import { capital, plural } from '../../text/wording.js'
import { Badge } from '../parts/badge.js'
import { Empty, Fold } from '../parts/panel.js'
import { Words } from '../parts/text.js'
import { NextBadge } from '../shift/agenda.js'
import { type ShiftView, taskHref } from '../shift/view.js'
import { Claims } from './claims.js'
import { Diff } from './diff.js'
import { Evidence } from './evidence.js'
import { ReadFirst } from './read-first.js'
import { TaskActions } from './task-actions.js'

/** The service has only the diff of a branch's latest commit. */
function headsIfLatest({ history }: ShiftView, task: string, changes: Change[]): string | null {
  const headsOf = (list: Change[] = []) => list.map(({ head }) => head).join()
  return headsOf(changes) === headsOf(history.latest.tasks.get(task)?.result?.changes) ? headsOf(changes) : null
}

function ChangeFold({ shiftView, task, changes }: { shiftView: ShiftView; task: string; changes: Change[] }) {
  const sum = (field: 'files' | 'insertions' | 'deletions') => changes.reduce((total, it) => total + it[field], 0)
  const heads = headsIfLatest(shiftView, task, changes)
  const summary = (
    <>
      Diff <span class="soft">{plural(sum('files'), 'file')}</span> <span class="good">+{sum('insertions')}</span>{' '}
      <span class="bad">−{sum('deletions')}</span>
    </>
  )
  return (
    <Fold summary={summary}>
      {heads !== null ? (
        <Diff slot={shiftView.slot} task={task} heads={heads} />
      ) : (
        <Empty>The branch has moved since this moment. End the replay to see its diff.</Empty>
      )}
    </Fold>
  )
}

/** A task's proof packet, with the worker's word apart from what others found. */
export function Packet({ shiftView, task }: { shiftView: ShiftView; task: TaskRecord }) {
  const { slot, shift, status, agenda } = shiftView
  const item = agenda.find((it) => it.task === task.id)
  const taskStatus = status.tasks.find(({ id }) => id === task.id)
  const changes = task.result?.changes ?? []
  const proof = proofOf(shift, task)
  // The agenda's words would repeat the proof.
  const standing = (proof.facts.length > 0 ? undefined : item?.what) ?? taskStatus?.reason
  return (
    <article class="panel packet" aria-label={task.id}>
      <header>
        <div>
          <h2>
            <a href={taskHref(shiftView, task.id)}>{task.document.title || task.id}</a>
          </h2>
          <p class="soft">
            {task.id} · tier {task.document.tier}
            {task.reviewed && ` · you ${task.reviewed} it`}
          </p>
        </div>
        {item && item.next !== 'done' ? (
          <NextBadge next={item.next} />
        ) : (
          taskStatus && <Badge word={taskStatus.state} />
        )}
      </header>
      {proof.facts.length > 0 && (
        <ReadFirst slot={slot} task={task.id} heads={headsIfLatest(shiftView, task.id, changes)} proof={proof} />
      )}
      <div class="sides">
        <div>
          <h3>The worker says</h3>
          <Claims slot={slot} task={task} />
        </div>
        <div>
          <h3>Checked independently</h3>
          <Evidence shift={shift} task={task} facts={proof.facts} />
        </div>
      </div>
      {changes.length > 0 && <ChangeFold shiftView={shiftView} task={task.id} changes={changes} />}
      <footer class="choice">
        <p class="soft">{!task.question && <Words text={capital(standing ?? '')} />}</p>
        <TaskActions shiftView={shiftView} task={task} isFaulty={item?.next === 'fix' || isDoubtful(proof)} />
      </footer>
    </article>
  )
}
