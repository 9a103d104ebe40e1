import { plural } from '../../text/wording.js'
import { Empty, Panel } from '../parts/panel.js'
import { useSome } from '../parts/use-some.js'
import type { ShiftView } from '../shift/view.js'
import { Drafts, Minutes, Pushes } from './judgements.js'
import { Packet } from './packet.js'

export function Review({ shiftView }: { shiftView: ShiftView }) {
  const { shift, agenda, status } = shiftView
  const all = [...new Set(agenda.map((item) => item.task))].flatMap((id) => shift.tasks.get(id ?? '') ?? [])
  const [tasks, more] = useSome(all, 10)
  const taken = shift.reviewMinutes ?? shift.brief.reviewMinutesActual
  return (
    <>
      {all.length === 0 && (
        <Panel title="Proof packets">
          <Empty>No task is ready for review{shift.closed ? '.' : ' yet.'}</Empty>
        </Panel>
      )}
      {tasks.map((task) => (
        <Packet key={task.id} shiftView={shiftView} task={task} />
      ))}
      {more}
      <Drafts shiftView={shiftView} />
      <Pushes shiftView={shiftView} />
      {shift.closed && (
        <Panel title="Your minutes">
          <div class="choice body">
            <p>
              {plural(status.counters.reviewMinutesPlanned, 'minute')} planned,{' '}
              {taken === null ? 'and none recorded. The next brief waits for this.' : `${taken} taken.`}
            </p>
            <Minutes shiftView={shiftView} />
          </div>
        </Panel>
      )}
    </>
  )
}
