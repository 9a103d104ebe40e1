import type { RefObject } from 'preact'
import { useRef } from 'preact/hooks'
import { type Finding, findingsOf } from '../../projections/digest/findings.js'
import { capital } from '../../text/wording.js'
import { localTimes } from '../format.js'
import { Panel } from '../parts/panel.js'
import { Words } from '../parts/text.js'
import { useSome } from '../parts/use-some.js'
import { Agenda } from './agenda.js'
import { Caps } from './caps.js'
import { Running } from './running.js'
import { Timeline } from './timeline.js'
import { type ShiftView, taskHref } from './view.js'

const quoting = new Set<Finding['kind']>(['decision', 'idea', 'note'])

function wordsOf({ kind, task, text }: Finding): string {
  const local = quoting.has(kind) ? text : localTimes(text)
  return task ? local : capital(local)
}

function Findings({ shiftView }: { shiftView: ShiftView }) {
  const all = findingsOf(shiftView.shift)
  const [findings, more] = useSome(all, 6)
  if (all.length === 0) return null
  return (
    <Panel title="Worth knowing" count={all.length}>
      <ul class="rows notes">
        {findings.map((finding, index) => (
          <li key={index}>
            {finding.task && <a href={taskHref(shiftView, finding.task)}>{finding.task}</a>}{' '}
            <Words text={wordsOf(finding)} />
          </li>
        ))}
      </ul>
      {more}
    </Panel>
  )
}

/** In a replay the panels above the timeline never shrink, so that it holds still under the scrubber. */
function useSteadyHeight(isPast: boolean): { ref: RefObject<HTMLDivElement>; style: { minHeight: number } } {
  const ref = useRef<HTMLDivElement>(null)
  return { ref, style: { minHeight: (isPast && ref.current?.offsetHeight) || 0 } }
}

export function Now({ shiftView }: { shiftView: ShiftView }) {
  const isWorking = !shiftView.shift.closed || shiftView.shift.live.size > 0
  return (
    <>
      <div class={isWorking ? 'split level working' : 'split level'} {...useSteadyHeight(shiftView.isPast)}>
        <Agenda shiftView={shiftView} />
        <div class="stack">
          <Caps shiftView={shiftView} />
          {isWorking ? <Running shiftView={shiftView} /> : <Findings shiftView={shiftView} />}
        </div>
      </div>
      <Timeline shiftView={shiftView} />
      {isWorking && <Findings shiftView={shiftView} />}
    </>
  )
}
