import type { ComponentChildren } from 'preact'
import { useContext } from 'preact/hooks'
import { isDoubtful, proofOf } from '../../projections/evidence/proof.js'
import { standingOf, toneOf, whyFailing } from '../../projections/shift/standing.js'
import type { TaskRecord } from '../../projections/shift/state.js'
import { unmergedOf } from '../../projections/shift/task-status.js'
import { routes } from '../../server/routes.js'
import { call } from '../data/api.js'
import { useReply } from '../data/use-reply.js'
import { useComments } from '../diff/comments.js'
import { dotted } from '../format.js'
import { Lock } from '../parts/action.js'
import { Awaited } from '../parts/awaited.js'
import { StandingBadge } from '../parts/badge.js'
import { Empty } from '../parts/panel.js'
import { type ShiftView, taskHref } from '../shift/view.js'
import { Changes } from './changes.js'
import { Claims } from './claims.js'
import { Evidence } from './evidence.js'
import { TaskActions } from './task-actions.js'
import { Verdict } from './verdict.js'

const headsOf = (task?: TaskRecord): string => task?.result?.changes.map(({ head }) => head).join() ?? ''

/** No watcher looks at a closed shift's branches, and each merge may have put this one in conflict. */
function useIsRefreshing({ slot, shift }: ShiftView, task: TaskRecord): boolean {
  const isDue = useContext(Lock) === undefined && task.phase === 'finished' && unmergedOf(task).length > 0
  const merges = shift.merges.length
  const { value, error } = useReply(async () => {
    if (isDue) await call(routes.refresh, { slot, task: task.id })
    return isDue && merges
  }, [isDue, merges])
  return isDue && value !== merges && !error
}

interface CardProps {
  shiftView: ShiftView
  task: TaskRecord
  /** Goes at the start of the bar of actions. */
  children?: ComponentChildren
}

/** All that a decision on a task needs, with the worker's word apart from what others found. One component, one task. */
export function TaskCard({ shiftView, task, children }: CardProps) {
  const { slot, shift, status, history } = shiftView
  const [proof, standing, heads] = [proofOf(shift, task), standingOf(shift, task), headsOf(task)]
  const comments = useComments(slot, task.id)
  const canComment = useContext(Lock) === undefined
  // The service has only the diff of a branch's latest commit.
  const hasDiff = heads !== '' && heads === headsOf(history.latest.tasks.get(task.id))
  const diff = useReply(
    async () => (hasDiff ? (await call(routes.diff, { slot, task: task.id })).diffs : null),
    [heads, hasDiff],
  )
  const isRefreshing = useIsRefreshing(shiftView, task)
  const reason = (standing === 'failing' && whyFailing(task)) || status.tasks.find(({ id }) => id === task.id)?.reason
  return (
    <article class="panel task-card" aria-label={task.id}>
      <header>
        <div>
          <h2>{task.document.title || task.id}</h2>
          <p class="soft">
            <a href={taskHref(shiftView, task.id)}>{task.id}</a> ·{' '}
            {dotted([`tier ${task.document.tier}`, slot, task.reviewed && `you ${task.reviewed} it`])}
          </p>
        </div>
        <StandingBadge standing={standing} />
      </header>
      <footer>
        {children}
        <TaskActions
          shiftView={shiftView}
          task={task}
          comments={comments}
          shown={diff.value ?? undefined}
          isRefreshing={isRefreshing}
        />
      </footer>
      <Verdict
        task={task}
        proof={proof}
        tone={standing === 'held' && isDoubtful(proof) ? 'bad' : toneOf[standing]}
        reason={reason ?? ''}
      />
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
      {hasDiff ? (
        <Awaited reply={diff}>
          {(diffs) => diffs && <Changes diffs={diffs} proof={proof} comments={canComment ? comments : undefined} />}
        </Awaited>
      ) : (
        heads && <Empty>The branch has moved since this moment. End the replay to see its diff.</Empty>
      )}
    </article>
  )
}
