import { useMemo } from 'preact/hooks'
import { isKnown } from '../../events/vocabulary.js'
import { explainTask } from '../../projections/explain/explain.js'
import type { Step } from '../../projections/explain/trace.js'
import { standingsOf } from '../../projections/shift/standing.js'
import type { Lease } from '../../projections/shift/state.js'
import { routes } from '../../server/routes.js'
import { capital } from '../../text/wording.js'
import { call } from '../data/api.js'
import { useReply } from '../data/use-reply.js'
import { exactClock, localTimes } from '../format.js'
import { Awaited } from '../parts/awaited.js'
import { Badge, StandingBadge } from '../parts/badge.js'
import { Empty, Fold, Panel } from '../parts/panel.js'
import { Session } from '../parts/session.js'
import { Output, Words } from '../parts/text.js'
import { useSome } from '../parts/use-some.js'
import { leaseFacts, outputEveryMs } from '../shift/running.js'
import { momentOf, type ShiftView } from '../shift/view.js'
import { TaskCard } from './task-card.js'

/** Told once from the whole ledger, and cut at the scrubber, so that scrubbing folds nothing more. */
function useSteps({ history, shift }: ShiftView, task: string): Step[] {
  const { events, latest } = history
  const steps = useMemo(() => explainTask(events.filter(isKnown), task)?.steps ?? [], [events, task, latest.news])
  return steps.filter(({ seq }) => seq <= shift.head.seq)
}

function Story({ shiftView, task }: { shiftView: ShiftView; task: string }) {
  const [steps, more] = useSome(useSteps(shiftView, task), 50)
  return (
    <Panel title="What happened, and why">
      {steps.length === 0 && <Empty>Nothing had happened to it by then.</Empty>}
      <ol class="steps">
        {steps.map(({ seq, at, text }) => (
          <li key={seq}>
            <button type="button" title={`Replay to event ${seq}`} onClick={() => shiftView.seek(seq)}>
              <time dateTime={at}>{exactClock(at)}</time>
            </button>
            <p>
              <Words text={localTimes(text)} />
            </p>
          </li>
        ))}
      </ol>
      {more}
    </Panel>
  )
}

function LeaseSession({ slot, lease: { task, lease, end } }: { slot: string; lease: Lease }) {
  const ask = () => call(routes.session, { slot, task }, { query: { lease } })
  const reply = useReply(ask, [slot, lease, end?.seq], end ? undefined : outputEveryMs)
  return <Awaited reply={reply}>{(session) => <Session session={session} />}</Awaited>
}

function Sessions({ shiftView, task }: { shiftView: ShiftView; task: string }) {
  const { slot, shift } = shiftView
  const leases = [...shift.leases.values()].filter((lease) => lease.task === task)
  const prompt = shift.tasks.get(task)?.document.text
  return (
    <Panel title="Sessions" count={leases.length}>
      {leases.length === 0 && <Empty>It has not been started.</Empty>}
      {leases.map((lease) => (
        <Fold
          key={lease.lease}
          summary={
            <>
              {capital(leaseFacts(lease, momentOf(shiftView)))}{' '}
              <Badge word={lease.end?.outcome ?? (lease.exit ? 'ended' : 'running')} />
            </>
          }
        >
          <LeaseSession slot={slot} lease={lease} />
        </Fold>
      ))}
      {prompt && (
        <Fold summary="The task, as its worker read it">
          <Output label="The task" text={prompt} />
        </Fold>
      )}
    </Panel>
  )
}

export function TaskPage({ shiftView, id }: { shiftView: ShiftView; id: string }) {
  const task = shiftView.shift.tasks.get(id)
  const taskStatus = standingsOf(shiftView.shift).find((it) => it.id === id)
  return (
    <>
      {task ? (
        <TaskCard shiftView={shiftView} task={task} />
      ) : (
        <Panel title={id} aside={taskStatus && <StandingBadge standing={taskStatus.standing} />}>
          <Empty>
            {taskStatus ? capital(localTimes(taskStatus.reason)) : 'No plan of this shift holds such a task.'}
          </Empty>
        </Panel>
      )}
      <div class="split">
        <Story shiftView={shiftView} task={id} />
        <Sessions shiftView={shiftView} task={id} />
      </div>
    </>
  )
}
