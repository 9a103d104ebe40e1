import { standingsOf } from '../../projections/shift/standing.js'
import type { Lane, Mark, Span } from '../../projections/shift/timeline.js'
import { duration, exactClock, localTimes, percent } from '../format.js'
import { StandingBadge } from '../parts/badge.js'
import { Panel } from '../parts/panel.js'
import { useSome } from '../parts/use-some.js'
import { type Scale, scaleOf } from './scale.js'
import { TokenChart } from './token-chart.js'
import { type ShiftView, taskHref } from './view.js'

const marks: Record<Mark['kind'], { glyph: string; word: string }> = {
  merge: { glyph: 'M3.5 7.2 6 9.7l4.5-5.2', word: 'merged' },
  death: { glyph: 'm4.5 4.5 5 5m0-5-5 5', word: 'crashed' },
  question: { glyph: 'M5.5 4.5v5m3-5v5', word: 'asked' },
  revert: { glyph: 'M10.5 7H4m2.5-2.7L3.8 7l2.7 2.7', word: 'reverted' },
  push: { glyph: 'M7 3.7v3.8m0 2.7v.1', word: 'alert' },
  stop: { glyph: 'M5.2 5.2h3.6v3.6H5.2zM7 6v2', word: 'stop' },
  resume: { glyph: 'm5.7 4.7 3.6 2.3-3.6 2.3z', word: 'resumed' },
  close: { glyph: 'M4.5 7h5', word: 'closed' },
}

function Glyph({ kind }: Pick<Mark, 'kind'>) {
  return (
    <svg class={`glyph ${kind}`} viewBox="0 0 14 14" aria-hidden="true">
      <circle cx="7" cy="7" r="7" />
      <path d={marks[kind].glyph} />
    </svg>
  )
}

function spanWords({ role, gathers, from, to, failed }: Span): string {
  const length = to ? `${duration(Date.parse(to.at) - Date.parse(from.at))}${failed ? ', failed' : ''}` : 'running'
  return `${gathers ?? role} from ${exactClock(from.at)}, ${length}`
}

/** A press replays to that moment. The keyboard has the scrubber for that, so these stay out of the tab order. */
function Track({ shiftView, scale, lane }: { shiftView: ShiftView; scale: Scale; lane: Lane }) {
  const control = (words: string, seq: number) =>
    ({ tabIndex: -1, title: words, 'aria-label': words, onClick: () => shiftView.seek(seq) }) as const
  return (
    <div class="track">
      {[...lane.spans].map(([lease, leased]) => {
        // Under a STOP, a lease outlasts its session.
        const span = { ...leased, to: leased.to ?? shiftView.shift.leases.get(lease)?.exit ?? null }
        const left = scale.place(span.from.at)
        return (
          <button
            type="button"
            key={lease}
            class={`span ${span.gathers ? 'evidence' : span.role}${span.failed ? ' failed' : ''}${span.to ? '' : ' open'}`}
            style={{ left: percent(left), width: percent(scale.place(span.to?.at ?? shiftView.now) - left) }}
            {...control(spanWords(span), span.from.seq)}
          />
        )
      })}
      {lane.marks.map(({ kind, seq, at }) => (
        <button
          type="button"
          key={seq}
          class="mark"
          style={{ left: percent(scale.place(at)) }}
          {...control(`${marks[kind].word} at ${exactClock(at)}`, seq)}
        >
          <Glyph kind={kind} />
        </button>
      ))}
    </div>
  )
}

function Legend() {
  return (
    <ul class="legend" aria-hidden="true">
      {['work', 'witness', 'check', 'evidence', 'failed'].map((kind) => (
        <li key={kind}>
          <span class={`span ${kind}`} /> {kind}
        </li>
      ))}
      {(['merge', 'death', 'question', 'push', 'stop'] as const).map((kind) => (
        <li key={kind}>
          <Glyph kind={kind} /> {marks[kind].word}
        </li>
      ))}
    </ul>
  )
}

function Ruler({ shiftView, scale }: { shiftView: ShiftView; scale: Scale }) {
  return (
    <div class="ruler" aria-hidden="true">
      {scale.ticks.map(({ time, label }) => (
        <span key={time} class="tick" style={{ left: percent(scale.place(time)) }}>
          <span>{label}</span>
        </span>
      ))}
      {shiftView.isPast && <span class="future" style={{ left: percent(scale.place(shiftView.shift.at)) }} />}
    </div>
  )
}

/** The whole shift is always drawn. In a replay, what is still to come is veiled and the states are those of then. */
export function Timeline({ shiftView }: { shiftView: ShiftView }) {
  const { timeline } = shiftView.history
  const scale = scaleOf(shiftView)
  const statuses = new Map(standingsOf(shiftView.shift).map((task) => [task.id, task]))
  const [tasks, more] = useSome([...new Set([...timeline.lanes.keys(), ...statuses.keys()])], 20)
  return (
    <Panel title="Timeline" aside={<Legend />}>
      <div class="timeline">
        <Ruler shiftView={shiftView} scale={scale} />
        <ul>
          <li class="lane">
            <div class="name">Shift</div>
            <Track shiftView={shiftView} scale={scale} lane={{ spans: new Map(), marks: timeline.marks }} />
          </li>
          {tasks.map((task) => {
            const [lane, taskStatus] = [timeline.lanes.get(task), statuses.get(task)]
            return (
              <li key={task} class="lane">
                <div class="name">
                  <a href={taskHref(shiftView, task)}>{task}</a>
                  {taskStatus && <StandingBadge standing={taskStatus.standing} />}
                </div>
                {lane ? (
                  <Track shiftView={shiftView} scale={scale} lane={lane} />
                ) : (
                  <p class="unstarted clip">{localTimes(taskStatus?.reason ?? '')}</p>
                )}
              </li>
            )
          })}
          {timeline.tokens.length > 0 && <TokenChart shiftView={shiftView} scale={scale} />}
        </ul>
      </div>
      {more}
    </Panel>
  )
}
